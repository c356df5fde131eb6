/* Finds where handlers use parts of their events as keys. */
#include "monitor/lang/typing/typing.h"

struct search {
  struct compiler *compiler;
  struct handler *handler;
};

/* A topic whose first `count` parts are known. */
struct draft {
  struct topic topic;
  size_t count;
};

static void search_expression(const struct search *search, const struct expression *expression);

static const struct binding *binding_of(const struct routine *routine,
                                        const struct expression *key) {
  const bool can_compare = !is_struct(key->type) && !is_collection(key->type);
  for (size_t i = 0; can_compare && key->kind == EXPRESSION_VARIABLE && i < routine->bindings.count;
       i++)
    if (routine->bindings.items[i].variable == key->variable)
      return &routine->bindings.items[i];
  return NULL;
}

static void add_parts(const struct search *search, struct draft *draft,
                      const struct expression *key) {
  if (key->kind == EXPRESSION_HOLD || key->kind == EXPRESSION_NARROW) {
    add_parts(search, draft, key->left);
  } else if (key->kind == EXPRESSION_STRUCT) {
    for (size_t i = 0; i < key->items.count; i++)
      add_parts(search, draft, key->items.items[i]);
  } else {
    const struct binding *part = binding_of(&search->handler->routine, key);
    if (draft->count < TOPIC_PARTS)
      draft->topic.parts[draft->count] = part;
    draft->topic.is_whole &= part && draft->count < TOPIC_PARTS;
    draft->count += key->type->width;
    search_expression(search, key);
  }
}

/* Follows a collection back to the variable that holds it, through the keys that select it. */
static void add_path(const struct search *search, struct draft *draft,
                     const struct expression *collection) {
  if (collection->kind == EXPRESSION_LOOKUP) {
    add_path(search, draft, collection->left);
    add_parts(search, draft, collection->right);
  } else if (collection->kind == EXPRESSION_VARIABLE && collection->address.area == AREA_SLICE &&
             collection->variable->is_mutable) {
    draft->topic.variable = collection->variable;
  } else {
    search_expression(search, collection);
  }
}

static void add_topic(const struct search *search, const struct expression *collection,
                      const struct expression *key, struct span span) {
  struct draft draft = {.topic = {.is_whole = true, .span = span}};
  add_path(search, &draft, collection);
  add_parts(search, &draft, key);
  bool has_part = false;
  for (size_t i = 0; i < TOPIC_PARTS; i++)
    has_part |= draft.topic.parts[i] != NULL;
  if (draft.topic.variable && has_part)
    APPEND(search->compiler, &search->handler->topics, draft.topic);
}

/* Takes NULL too. */
static void search_expression(const struct search *search, const struct expression *expression) {
  if (!expression)
    return;
  if (expression->kind == EXPRESSION_LOOKUP || expression->kind == EXPRESSION_COPIES) {
    add_topic(search, expression->left, expression->right, expression->span);
  } else if (expression->kind == EXPRESSION_IN) {
    add_topic(search, expression->right, expression->left, expression->span);
  } else {
    search_expression(search, expression->condition);
    if (expression->kind != EXPRESSION_CALL) /* A function's body cannot see the pattern. */
      search_expression(search, expression->left);
    search_expression(search, expression->right);
    for (size_t i = 0; i < expression->items.count; i++)
      search_expression(search, expression->items.items[i]);
  }
}

static void search_statements(const struct search *search, const struct statement *statement) {
  for (; statement; statement = statement->next) {
    if ((statement->kind == STATEMENT_ADD || statement->kind == STATEMENT_REMOVE) &&
        statement->value) {
      add_topic(search, statement->place, statement->value, statement->span);
    } else {
      search_expression(search, statement->place);
      search_expression(search, statement->value);
    }
    search_statements(search, statement->body);
    search_statements(search, statement->alternative);
  }
}

void vd__find_topics(struct compiler *compiler, struct handler *handler) {
  const struct search search = {compiler, handler};
  for (size_t i = 0; i < handler->guards.count; i++)
    search_expression(&search, handler->guards.items[i]);
  search_statements(&search, handler->routine.body);
}
