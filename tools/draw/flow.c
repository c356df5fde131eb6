/* Pictures a spec with no states, as what flows between its handlers and its variables: an arrow
 * leads into a variable from what fills or sets it, and out to what empties or only reads it. */
#include "tools/draw/drawing.h"

enum use { USE_FILLS = 1, USE_EMPTIES = 2, USE_READS = 4 };

static bool reads(const struct expression *expression, const struct variable *variable) {
  if (!expression)
    return false;
  if (expression->kind == EXPRESSION_VARIABLE)
    return expression->variable == variable;
  for (size_t i = 0; i < expression->items.count; i++)
    if (reads(expression->items.items[i], variable))
      return true;
  return reads(expression->left, variable) || reads(expression->right, variable) ||
         reads(expression->condition, variable);
}

static unsigned change_made(const struct statement *statement) {
  switch (statement->kind) {
  case STATEMENT_UPDATE:
    return statement->operation == OPERATOR_SUBTRACT ? USE_EMPTIES : USE_FILLS;
  case STATEMENT_ASSIGN:
  case STATEMENT_ADD:
  case STATEMENT_ADD_ALL:
    return USE_FILLS;
  case STATEMENT_REMOVE:
  case STATEMENT_REMOVE_ALL:
    return USE_EMPTIES;
  default:
    return 0;
  }
}

/* A set of enum use. */
static unsigned uses_in(const struct statement *first, const struct variable *variable) {
  unsigned uses = 0;
  for (const struct statement *statement = first; statement; statement = statement->next) {
    if (statement->variable == variable)
      uses |= change_made(statement);
    else if (reads(statement->place, variable))
      uses |= USE_READS;
    uses |= reads(statement->value, variable) ? USE_READS : 0;
    uses |= uses_in(statement->body, variable) | uses_in(statement->alternative, variable);
  }
  return uses;
}

static struct dot_arrow arrow_of(dot_id user, dot_id variable, unsigned uses) {
  if (uses & USE_FILLS)
    return (struct dot_arrow){user, variable,
                              .stroke = uses & USE_EMPTIES ? DOT_TWO_WAY : DOT_SOLID};
  return (struct dot_arrow){variable, user, .stroke = uses & USE_EMPTIES ? DOT_SOLID : DOT_DASHED};
}

/* Draws a handler or an invariant, and its arrows. The variables have ids from `variable`. */
static void draw_user(const struct drawing *drawing, dot_id variable, struct dot_label *label,
                      expression_array guards, const struct statement *body) {
  const dot_id user = dot_reserve(drawing->dot, 1);
  dot_node(drawing->dot, user, DOT_BOX, label);
  for (const struct statement *each = drawing->automaton->start.body; each; each = each->next) {
    if (!declares_variable(each))
      continue;
    unsigned uses = uses_in(body, each->variable);
    for (size_t i = 0; i < guards.count; i++)
      uses |= reads(guards.items[i], each->variable) ? USE_READS : 0;
    if (uses != 0)
      dot_edge(drawing->dot, arrow_of(user, variable, uses), NULL);
    variable++;
  }
}

static void draw_handler(const struct drawing *drawing, dot_id first_variable,
                         const struct handler *handler) {
  struct dot_label label = {0};
  label_handler(&label, drawing, handler, NULL);
  draw_user(drawing, first_variable, &label, handler->guards, handler->routine.body);
}

/* Returns the id of the first, which the others follow. */
static dot_id draw_variables(const struct drawing *drawing) {
  const dot_id first = dot_reserve(drawing->dot, 0);
  for (const struct statement *each = drawing->automaton->start.body; each; each = each->next) {
    if (!declares_variable(each))
      continue;
    struct dot_label label = {0};
    label_source(&label, DOT_STRONG, 0, "", each->span);
    label_obligation(&label, each->variable->obligation);
    dot_node(drawing->dot, dot_reserve(drawing->dot, 1),
             each->variable->obligation ? DOT_ROUND_OWED : DOT_ROUND, &label);
  }
  return first;
}

void draw_flow(const struct drawing *drawing) {
  const struct automaton *automaton = drawing->automaton;
  const struct otherwise *otherwise = &automaton->states.items[0].otherwise;
  const dot_id first_variable = draw_variables(drawing);
  struct dot_label label = {0};
  for (size_t i = 0; i < automaton->handlers.count; i++)
    draw_handler(drawing, first_variable, automaton->handlers.items[i]);
  if (otherwise->handler)
    draw_handler(drawing, first_variable, otherwise->handler);
  for (size_t i = 0; invariant_at(automaton, i); i++) {
    label_statement(&label, 0, invariant_at(automaton, i));
    draw_user(drawing, first_variable, &label, (expression_array){0}, invariant_at(automaton, i));
  }
  label_otherwise(&label, otherwise);
  if (dot_reserve(drawing->dot, 0) == first_variable && label.rows.length == 0)
    dot_label_add(&label, DOT_FAINT, 0, "empty"); /* Graphviz leaves out a frame with no node. */
  if (label.rows.length > 0 || label.rows.failed)
    dot_node(drawing->dot, dot_reserve(drawing->dot, 1), DOT_NOTE, &label);
}
