/* Works an expression out for all that its operands may be. A variable may be whatever is assigned
 * to it anywhere, and what cannot be followed may be any value of its type. */
#include "tools/rebeca/values.h"

#include <stdlib.h>

#include "monitor/lang/machine/machine.h"

/* For one argument. They end cycles of assignments too. */
enum { MOST_NODES = 1 << 10, MOST_VARIABLES = 32 };

struct inquiry {
  const struct system *system;
  const struct send_route *route;
  const struct type *parameter; /* a scalar */
  unsigned node_count;
  unsigned variable_count;
  bool lacks_memory;
};

/* This and those below are false if the values are too many, or if they cannot tell. */
static bool add(struct inquiry *inquiry, value_set *values, union word value) {
  size_t place = values->count;
  while (place > 0 && values->items[place - 1].integer > value.integer)
    place--;
  if (place > 0 && values->items[place - 1].bits == value.bits)
    return true;
  if (values->count == MOST_VALUES)
    return false;
  if (!ARRAY_PUSH(values, value)) {
    inquiry->lacks_memory = true;
    return false;
  }
  memmove(values->items + place + 1, values->items + place,
          (values->count - 1 - place) * sizeof value);
  values->items[place] = value;
  return true;
}

static bool add_range(struct inquiry *inquiry, value_set *values, int64_t low, int64_t high) {
  bool fits = high - low < MOST_VALUES;
  for (int64_t value = low; fits && value <= high; value++)
    fits = add(inquiry, values, (union word){value});
  return fits;
}

static bool add_type(struct inquiry *inquiry, value_set *values, const struct type *type) {
  if (type->kind == TYPE_BOOL)
    return add_range(inquiry, values, false, true);
  if (type->kind == TYPE_RANGE || type->kind == TYPE_ENUM)
    return add_range(inquiry, values, type->low, type->high);
  bool fits = type->kind == TYPE_REFERENCE && add(inquiry, values, (union word){0});
  for (rebec_slot slot = 1; fits && slot <= inquiry->system->rebec_count; slot++) {
    const struct resident *rebec = inquiry->system->residents[slot];
    if (may_refer_to(inquiry->parameter, rebec))
      fits = add(inquiry, values, (union word){.bits = rebec->ref.id});
  }
  return fits;
}

/* `user` is the statement that has the expression. */
static bool add_expression(struct inquiry *inquiry, value_set *values,
                           const struct expression *expression, const struct statement *user);

/* A fault sends nothing. */
static bool add_result(struct inquiry *inquiry, value_set *values, struct expression node,
                       union word left, union word right) {
  struct expression operands[] = {
      {.kind = EXPRESSION_CONSTANT, .type = node.left->type, .constant = &left},
      {.kind = EXPRESSION_CONSTANT, .type = (node.right ?: node.left)->type, .constant = &right}};
  struct machine machine = {0};
  node.left = &operands[0];
  node.right = node.right ? &operands[1] : NULL;
  node.is_specialised = false;
  vd__specialise_expression(&node);
  const union word result = evaluate(&machine, &node);
  return machine.fault || add(inquiry, values, result);
}

/* For `& N` and `% N`, whatever is on the left. */
static bool add_residues(struct inquiry *inquiry, value_set *values,
                         const struct expression *expression, value_set right) {
  if (expression->kind != EXPRESSION_ARITHMETIC || right.count == 0 || right.items[0].integer < 0)
    return false;
  const int64_t most = right.items[right.count - 1].integer;
  if (expression->operation == OPERATOR_BIT_AND)
    return add_range(inquiry, values, 0, most);
  return expression->operation == OPERATOR_REMAINDER &&
         add_range(inquiry, values, 1 - most, most - 1);
}

static bool add_operation(struct inquiry *inquiry, value_set *values,
                          const struct expression *expression, const struct statement *user) {
  value_set left = {0};
  value_set right = {0};
  bool fits = expression->right ? add_expression(inquiry, &right, expression->right, user)
                                : add(inquiry, &right, (union word){0});
  if (fits && add_expression(inquiry, &left, expression->left, user) &&
      left.count * right.count <= MOST_VALUES) {
    for (size_t i = 0; fits && i < left.count * right.count; i++)
      fits = add_result(inquiry, values, *expression, left.items[i / right.count],
                        right.items[i % right.count]);
  } else {
    fits = fits && add_residues(inquiry, values, expression, right);
  }
  free(left.items);
  free(right.items);
  return fits;
}

static bool contains(const struct statement *block, const struct statement *statement) {
  for (const struct statement *each = block; each; each = each->next)
    if (each == statement || contains(each->body, statement) ||
        contains(each->alternative, statement))
      return true;
  return false;
}

/* A state variable starts as the constructor left it. A temporary is assigned before it is read. A
 * local must be seen to be: a parameter is not, and a `case` can skip a declaration. */
static bool add_variable(struct inquiry *inquiry, value_set *values,
                         const struct variable *variable, const struct statement *user) {
  const struct send_route *route = inquiry->route;
  const bool is_state = variable->address.area == AREA_SLICE;
  if ((is_state && route->is_at_birth) || ++inquiry->variable_count > MOST_VARIABLES)
    return false;
  bool is_set = is_state && add(inquiry, values, route->variables[variable->address.offset]);
  for (size_t i = 0; i < route->code->count; i++) {
    const struct statement *statement = route->code->items[i];
    if (!assigns(statement, variable))
      continue;
    if (statement->kind != STATEMENT_ASSIGN ||
        !add_expression(inquiry, values, statement->value, statement))
      return false;
    is_set |= !is_state && (!variable->name || contains(statement->next, user));
  }
  return is_set;
}

static bool add_by_form(struct inquiry *inquiry, value_set *values,
                        const struct expression *expression, const struct statement *user) {
  if (expression->type->kind == TYPE_ARRAY || ++inquiry->node_count > MOST_NODES)
    return false;
  if (expression->kind == EXPRESSION_CHOICE)
    return add_expression(inquiry, values, expression->left, user) &&
           add_expression(inquiry, values, expression->right, user);
  if (expression->kind == EXPRESSION_VARIABLE)
    return add_variable(inquiry, values, expression->variable, user);
  return (expression->kind == EXPRESSION_ARITHMETIC || expression->kind == EXPRESSION_CAST ||
          expression->kind == EXPRESSION_TO_FLOAT) &&
         add_operation(inquiry, values, expression, user);
}

static bool add_expression(struct inquiry *inquiry, value_set *values,
                           const struct expression *expression, const struct statement *user) {
  union word value;
  if (route_fixes(inquiry->route, expression, &value))
    return add(inquiry, values, value);
  return add_by_form(inquiry, values, expression, user) ||
         add_type(inquiry, values, scalar_of(expression->type));
}

enum listing list_argument(const struct system *system, const struct send_route *route,
                           size_t place, value_set *values) {
  const struct selector *selector = system->model->selectors.items[route->send->number];
  struct inquiry inquiry = {system, route,
                            .parameter = scalar_of(selector->parameters[place].type)};
  const bool fits = add_expression(&inquiry, values, route->send->items.items[place], route->send);
  if (inquiry.lacks_memory)
    return LISTING_LACKS_MEMORY;
  return fits ? LISTING_WHOLE : LISTING_TOO_LONG;
}
