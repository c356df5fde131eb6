/* Warns of a collection, at any depth of a spec's variable, that gains entries and never loses any.
 *
 * A collection is known by a statement and a depth: it is what that many steps of the statement's
 * path lead to, whatever the keys. */
#include "tools/lint/graph.h"

struct change {
  const struct statement *statement;
  const struct change *next;
};

/* The statements that change one variable, from the last. */
struct changes {
  const struct change *losses;
  const struct change *gains;
};

static bool is_removal(const struct statement *statement) {
  return statement->kind == STATEMENT_REMOVE || statement->kind == STATEMENT_REMOVE_ALL;
}

static bool same_place(const struct expression *a, const struct expression *b) {
  a = as_written(a);
  b = as_written(b);
  if (a->kind != b->kind || a->field != b->field)
    return false;
  if (a->kind == EXPRESSION_VARIABLE)
    return a->variable == b->variable;
  return (a->kind == EXPRESSION_FIELD || a->kind == EXPRESSION_LOOKUP) &&
         same_place(a->left, b->left);
}

/* Whether the value is a union that includes the place, as in `s = s | more`. */
static bool includes(const struct expression *value, const struct expression *place) {
  value = as_written(value);
  if (value->kind == EXPRESSION_COMBINE && value->operation == OPERATOR_BIT_OR)
    return includes(value->left, place) || includes(value->right, place);
  return same_place(value, place);
}

static bool adds_to_place(const struct statement *statement) {
  if (statement->kind == STATEMENT_ASSIGN)
    return as_written(statement->value)->kind == EXPRESSION_COMBINE &&
           includes(statement->value, statement->place);
  return statement->kind == STATEMENT_ADD || statement->kind == STATEMENT_ADD_ALL;
}

/* NULL unless the statement changes a variable of the spec. */
static struct changes *changes_for(struct linter *linter, const struct statement *statement) {
  if (!statement->place || statement->variable->address.area != AREA_SLICE)
    return NULL;
  return note_on(linter, statement->variable, sizeof(struct changes));
}

static void record_loss(void *context, const struct statement *statement) {
  struct changes *changes = changes_for(context, statement);
  const bool replaces = statement->kind == STATEMENT_ASSIGN && !statement->place->type->is_plain &&
                        !adds_to_place(statement);
  if (changes && (is_removal(statement) || replaces))
    changes->losses = LINT_NEW(context, struct change, statement, changes->losses);
}

static void record_gain(void *context, const struct statement *statement) {
  struct changes *changes = changes_for(context, statement);
  if (changes && !is_removal(statement))
    changes->gains = LINT_NEW(context, struct change, statement, changes->gains);
}

/* A `final` state resets the variables, so what is gained on the way to one does not count. */
static void record_changes(void *context, const struct handler *handler) {
  struct linter *linter = context;
  const size_t state = handler->state ? handler->state->index : 0;
  if (!linter->graph->is_reached[state])
    return;
  visit_statements(handler->routine.body, record_loss, linter);
  if (!linter->graph->can_end[state])
    visit_statements(handler->routine.body, record_gain, linter);
}

/* A loss relieves the collection if it is from it, or from one around it. So does emptying what a
 * map holds, since the key then goes too. */
static bool relieves(const struct statement *loss, const struct statement *gain, size_t depth) {
  const expression_array *path = &loss->path;
  for (size_t i = 0; i < MIN(depth, path->count); i++) {
    const struct field *field = path->items[i]->field;
    if (field && field->first_word != gain->path.items[i]->field->first_word)
      return false;
  }
  for (size_t i = depth; i < path->count; i++)
    if (path->items[i]->kind != EXPRESSION_LOOKUP || !is_removal(loss))
      return false;
  return true;
}

/* `member` is what is added, or NULL if that is not known. */
static bool is_bounded(const struct statement *gain, const struct type *type,
                       const struct expression *member) {
  const bool keeps_each_copy =
      is_sequence(type) || (type->kind == TYPE_BAG && gain->variable->obligation);
  if (keeps_each_copy)
    return false;
  if (!member)
    return has_few_values(member_type(type));
  member = as_written(member);
  return has_few_values(member_type(type)) || has_few_values(member->type) ||
         member->kind == EXPRESSION_CONSTANT;
}

static bool grows_at(const struct statement *gain, size_t depth) {
  if (depth == gain->path.count)
    return adds_to_place(gain) &&
           !is_bounded(gain, gain->place->type, gain->kind == STATEMENT_ADD ? gain->value : NULL);
  const struct expression *step = gain->path.items[depth];
  return step->kind == EXPRESSION_LOOKUP && !is_bounded(gain, step->left->type, step->right);
}

static bool only_grows(struct linter *linter, const struct changes *changes,
                       const struct statement *gain, size_t depth) {
  if (!grows_at(gain, depth))
    return false;
  for (const struct change *loss = changes->losses; loss; loss = loss->next)
    if (!take_step(linter) || relieves(loss->statement, gain, depth))
      return false;
  return true;
}

/* `definition` gives the variable its first value. */
static void check_variable(struct linter *linter, const struct statement *definition) {
  const struct changes *changes = note_on(linter, definition->variable, sizeof *changes);
  const struct statement *culprit = NULL;
  size_t culprit_depth = 0;
  for (const struct change *gain = changes->gains; gain; gain = gain->next)
    for (size_t depth = gain->statement->path.count + 1; depth-- > 0;)
      if (only_grows(linter, changes, gain->statement, depth)) {
        culprit = gain->statement;
        culprit_depth = depth;
      }
  if (culprit)
    warn(linter, "growth", definition->place->span,
         "%s`%s` only grows: line %u adds to it, and nothing removes from it",
         culprit_depth > 0 ? "a collection in " : "", definition->variable->name,
         culprit->span.line);
}

void check_growth(struct linter *linter) {
  visit_handlers(linter->automaton, record_changes, linter);
  for (const struct statement *first = linter->automaton->start.body; first; first = first->next)
    check_variable(linter, first);
}
