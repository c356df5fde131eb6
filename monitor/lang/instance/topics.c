/* Finds where handlers use parts of their events as keys, and compares events by those parts. */
#include "monitor/lang/instance/topics.h"

#include "monitor/lang/compiler.h"
#include "monitor/lang/instance/step.h"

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

/* `part` may be NULL. */
static struct remnant read_part(const struct note *note, const struct binding *part) {
  if (!part)
    return (struct remnant){0};
  if (part->origin == ORIGIN_TARGET)
    return (struct remnant){.bytes = (const unsigned char *)&note->to, .size = sizeof note->to};
  return vd__note_field(note, part->origin == ORIGIN_RESULTS, part->offset, part->type);
}

/* Visits the topics of the handlers that could have taken a note's event. */
struct topic_walk {
  const struct handler *handler;
  const struct handler *arrivals; /* to go on with, after those for an emit */
  size_t next;
};

static const struct handler *handlers_for(const struct automaton *automaton, enum verb verb,
                                          const struct note *note) {
  const struct trigger *trigger = find_trigger(automaton, verb, note->message);
  return trigger ? trigger->alike : NULL;
}

static struct topic_walk begin_walk(const struct automaton *automaton, const struct note *note) {
  return (struct topic_walk){
      .handler = handlers_for(automaton, note->verb, note),
      .arrivals = note->verb == VERB_EMIT ? handlers_for(automaton, VERB_ARRIVE, note) : NULL};
}

/* NULL at the end. */
static const struct topic *next_topic(struct topic_walk *walk) {
  while (walk->handler || walk->arrivals) {
    if (!walk->handler)
      *walk = (struct topic_walk){.handler = walk->arrivals};
    if (walk->next < walk->handler->topics.count)
      return &walk->handler->topics.items[walk->next++];
    walk->handler = walk->handler->next_alike;
    walk->next = 0;
  }
  return NULL;
}

static bool encloses(struct span outer, struct span inner) {
  return outer.source == inner.source && outer.offset <= inner.offset &&
         inner.offset + inner.length <= outer.offset + outer.length;
}

struct theme vd__theme_of(const struct spec *spec, const struct failure *failure,
                          const struct note *anchor) {
  struct theme theme = {.automaton = spec->automaton};
  struct topic_walk walk = begin_walk(spec->automaton, anchor);
  for (const struct topic *topic; !theme.variable && (topic = next_topic(&walk));) {
    if (!topic->is_whole || (failure->obligation ? topic->variable != failure->obligation->variable
                                                 : !encloses(failure->span, topic->span)))
      continue;
    theme.variable = topic->variable;
    /* An obligation is an entry of the variable itself, whatever that entry holds. */
    const size_t count =
        failure->obligation ? member_type(topic->variable->type)->width : TOPIC_PARTS;
    for (size_t i = 0; i < MIN(count, TOPIC_PARTS); i++)
      theme.parts[i] = read_part(anchor, topic->parts[i]);
  }
  return theme;
}

/* They must agree in all the parts that both events give, of which there must be one. */
static bool has_same_parts(const struct theme *theme, const struct topic *topic,
                           const struct note *note) {
  bool has_common_part = false;
  for (size_t i = 0; i < TOPIC_PARTS; i++) {
    const struct remnant part = read_part(note, theme->parts[i].bytes ? topic->parts[i] : NULL);
    if (part.bytes && !vd__remnants_agree(part, theme->parts[i]))
      return false;
    has_common_part |= part.bytes != NULL;
  }
  return has_common_part;
}

bool vd__is_on_theme(const struct theme *theme, const struct note *note) {
  struct topic_walk walk = begin_walk(theme->automaton, note);
  for (const struct topic *topic; (topic = next_topic(&walk));)
    if (topic->variable == theme->variable && has_same_parts(theme, topic, note))
      return true;
  return false;
}
