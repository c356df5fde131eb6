/* Reads a guard for the values that it can accept, by arithmetic on intervals. It may accept fewer,
 * so it is still evaluated for each.
 *
 * A value at which the guard fails is a violation, and must not be left out for what the guard says
 * further on. */
#include "tools/network/assembly.h"

/* Wide enough that no sum or product of two words overflows. It is empty if `low` is greater. */
struct bounds {
  __int128_t low;
  __int128_t high;
};

#define ANY_WORD ((struct bounds){INT64_MIN, INT64_MAX})

struct reading {
  const struct locals *locals;
  const struct handler *handler;
  const struct variable *variable;
  const struct domain *domain; /* of that */
  bool is_defining; /* it has no domain, so its values are just those that the guard bounds */
};

static struct bounds meet(struct bounds a, struct bounds b) {
  return (struct bounds){MAX(a.low, b.low), MIN(a.high, b.high)};
}

/* A meet would leave the ends of what always overflows too large to multiply. */
static struct bounds saturate(struct bounds a) {
  return (struct bounds){MIN(MAX(a.low, INT64_MIN), INT64_MAX),
                         MIN(MAX(a.high, INT64_MIN), INT64_MAX)};
}

static struct bounds hull(struct bounds a, struct bounds b) {
  return a.low > a.high   ? b
         : b.low > b.high ? a
                          : (struct bounds){MIN(a.low, b.low), MAX(a.high, b.high)};
}

static struct bounds add(struct bounds a, struct bounds b) {
  return (struct bounds){a.low + b.low, a.high + b.high};
}

static struct bounds subtract(struct bounds a, struct bounds b) {
  return add(a, (struct bounds){-b.high, -b.low});
}

static struct bounds between(__int128_t a, __int128_t b) {
  return (struct bounds){MIN(a, b), MAX(a, b)};
}

static bool is_plain_word(const struct type *type) {
  return type->is_plain && type->width == 1 && type->kind != TYPE_FLOAT && !is_struct(type);
}

/* False unless it has the same value in every state. */
static bool fixed_value(const struct reading *reading, const struct expression *expression,
                        union word *value) {
  if (expression->kind == EXPRESSION_CONSTANT && expression->type->width == 1) {
    *value = *expression->constant;
    return true;
  }
  return (areas_read(expression) & ~(1U << AREA_CREATION)) == 0 &&
         (is_plain_word(expression->type) ||
          (is_at_hand(expression) && is_text(expression->type))) &&
         reading->locals->states.count > 0 &&
         vd__instance_peek(reading->locals->states.items[0].instance, reading->handler, expression,
                           value);
}

static struct bounds bounds_of_domain(const struct domain *domain) {
  if (!domain->items)
    return domain->count > 0
               ? (struct bounds){domain->low, (__int128_t)domain->low + domain->count - 1}
               : ANY_WORD;
  struct bounds bounds = {1, 0};
  for (uint64_t i = 0; i < domain->count; i++)
    bounds = hull(bounds, between(domain->items[i].integer, domain->items[i].integer));
  return bounds;
}

static struct bounds bounds_of_variable(const struct reading *reading,
                                        const struct variable *variable) {
  if (variable == reading->variable)
    return bounds_of_domain(reading->domain);
  for (size_t i = 0; i < reading->locals->confinements.count; i++) {
    const struct confinement *confinement = &reading->locals->confinements.items[i];
    if (variable->address.area == AREA_SLICE && confinement->offset == variable->address.offset &&
        (!confinement->state || confinement->state == reading->handler->state))
      return bounds_of_domain(&confinement->domain);
  }
  return ANY_WORD;
}

static struct bounds bounds_of(const struct reading *reading, const struct expression *expression);

/* Those of the true result, which may not fit in a word. */
static struct bounds bounds_of_arithmetic(const struct reading *reading,
                                          const struct expression *expression) {
  const struct bounds a = bounds_of(reading, expression->left);
  const struct bounds b = bounds_of(reading, expression->right);
  switch (expression->operation) {
  case OPERATOR_ADD:
    return add(a, b);
  case OPERATOR_SUBTRACT:
    return subtract(a, b);
  case OPERATOR_MULTIPLY:
    return hull(between(a.low * b.low, a.high * b.high), between(a.low * b.high, a.high * b.low));
  case OPERATOR_DIVIDE:
    return b.low > 0 ? hull(a, between(0, 0)) : ANY_WORD;
  case OPERATOR_REMAINDER:
    return b.low > 0 ? (struct bounds){a.low < 0 ? 1 - b.high : 0, b.high - 1} : ANY_WORD;
  case OPERATOR_MINIMUM:
    return (struct bounds){MIN(a.low, b.low), MIN(a.high, b.high)};
  case OPERATOR_MAXIMUM:
    return (struct bounds){MAX(a.low, b.low), MAX(a.high, b.high)};
  case OPERATOR_DISTANCE:
    return (struct bounds){0, MAX(a.high - b.low, b.high - a.low)};
  default:
    return ANY_WORD;
  }
}

static struct bounds bounds_of(const struct reading *reading, const struct expression *expression) {
  const struct type *type = expression->type;
  union word value;
  if (fixed_value(reading, expression, &value))
    return between(value.integer, value.integer);
  if (!is_integer(type))
    return ANY_WORD;
  struct bounds bounds = ANY_WORD;
  if (expression->kind == EXPRESSION_VARIABLE)
    bounds = bounds_of_variable(reading, expression->variable);
  else if (expression->kind == EXPRESSION_ARITHMETIC)
    bounds = saturate(bounds_of_arithmetic(reading, expression));
  else if (expression->kind == EXPRESSION_CHOICE)
    bounds = hull(bounds_of(reading, expression->left), bounds_of(reading, expression->right));
  return meet(bounds, (struct bounds){type->low, type->high});
}

static bool exceeds_word(struct bounds bounds) {
  return bounds.low < INT64_MIN || bounds.high > INT64_MAX;
}

static bool may_fail_itself(const struct reading *reading, const struct expression *expression) {
  const enum operation operation = expression->operation;
  switch (expression->kind) {
  case EXPRESSION_LOOKUP:
    return !expression->left->type->fallback && !is_collection(expression->type);
  case EXPRESSION_ELEMENT:
  case EXPRESSION_FIRST:
  case EXPRESSION_LAST:
  case EXPRESSION_NARROW:
    return true;
  case EXPRESSION_QUANTIFIER:
    return operation != OPERATOR_FORALL && operation != OPERATOR_EXISTS;
  case EXPRESSION_ARITHMETIC:
    if (operation == OPERATOR_DIVIDE || operation == OPERATOR_REMAINDER)
      return !is_integer(expression->type) || bounds_of(reading, expression->right).low <= 0;
    return operation == OPERATOR_SHIFT_LEFT || operation == OPERATOR_SHIFT_RIGHT ||
           (is_integer(expression->type) &&
            exceeds_word(bounds_of_arithmetic(reading, expression)));
  default:
    return false;
  }
}

static bool may_fail(const struct reading *reading, const struct expression *expression) {
  union word value;
  if (!expression || reading->is_defining || fixed_value(reading, expression, &value))
    return false;
  for (size_t i = 0; i < expression->items.count; i++)
    if (may_fail(reading, expression->items.items[i]))
      return true;
  return may_fail_itself(reading, expression) || may_fail(reading, expression->left) ||
         may_fail(reading, expression->right) || may_fail(reading, expression->condition);
}

static bool is_variable(const struct reading *reading, const struct expression *expression) {
  return expression->kind == EXPRESSION_VARIABLE && expression->variable == reading->variable;
}

/* What the variable must be for the expression to lie in `wanted`. */
static struct bounds solve_for(const struct reading *reading, const struct expression *expression,
                               struct bounds wanted) {
  wanted = meet(wanted, ANY_WORD);
  const bool is_sum = expression->operation == OPERATOR_ADD;
  if (is_variable(reading, expression))
    return wanted;
  if (expression->kind != EXPRESSION_ARITHMETIC || !is_integer(expression->type) ||
      (!is_sum && expression->operation != OPERATOR_SUBTRACT))
    return ANY_WORD;
  const struct bounds left = bounds_of(reading, expression->left);
  const struct bounds right = bounds_of(reading, expression->right);
  return meet(
      solve_for(reading, expression->left, is_sum ? subtract(wanted, right) : add(wanted, right)),
      solve_for(reading, expression->right,
                is_sum ? subtract(wanted, left) : subtract(left, wanted)));
}

/* The values that stand in one of these orders to some value of `other`. */
static struct bounds in_order(bool may_be_less, bool may_be_equal, bool may_be_greater,
                              struct bounds other) {
  return (struct bounds){may_be_less ? INT64_MIN : other.low + !may_be_equal,
                         may_be_greater ? INT64_MAX : other.high - !may_be_equal};
}

static struct bounds bounds_of_members(const struct reading *reading,
                                       const struct expression *collection) {
  if (collection->kind == EXPRESSION_INTERVAL)
    return (struct bounds){bounds_of(reading, collection->left).low,
                           bounds_of(reading, collection->right).high};
  const struct type *type = member_type(collection->type);
  if (collection->kind != EXPRESSION_COLLECTION)
    return is_integer(type) ? (struct bounds){type->low, type->high} : ANY_WORD;
  struct bounds bounds = {1, 0};
  for (size_t i = 0; i < collection->items.count; i++)
    bounds = hull(bounds, bounds_of(reading, collection->items.items[i]));
  return bounds;
}

/* Where it may be true, or fail. */
static struct bounds accepted(const struct reading *reading, const struct expression *condition) {
  const struct expression *left = condition->left;
  const struct expression *right = condition->right;
  if (condition->kind == EXPRESSION_AND)
    return meet(accepted(reading, left),
                may_fail(reading, left) ? ANY_WORD : accepted(reading, right));
  if (condition->kind == EXPRESSION_OR)
    return hull(accepted(reading, left), accepted(reading, right));
  if (may_fail(reading, condition))
    return ANY_WORD;
  if (condition->kind == EXPRESSION_IN && is_plain_word(left->type))
    return solve_for(reading, left, bounds_of_members(reading, right));
  if (condition->kind != EXPRESSION_COMPARISON)
    return ANY_WORD;
  const bool less = accepts(condition, ORDER_LESS);
  const bool equal = accepts(condition, ORDER_EQUAL);
  const bool greater = accepts(condition, ORDER_GREATER);
  return meet(solve_for(reading, left, in_order(less, equal, greater, bounds_of(reading, right))),
              solve_for(reading, right, in_order(greater, equal, less, bounds_of(reading, left))));
}

/* The first thing that reads only `areas`, and that the condition makes the variable equal. */
static const struct expression *find_equal(const struct reading *reading,
                                           const struct expression *condition, unsigned areas) {
  if (condition->kind == EXPRESSION_AND) {
    const struct expression *equal = find_equal(reading, condition->left, areas);
    return equal || may_fail(reading, condition->left)
               ? equal
               : find_equal(reading, condition->right, areas);
  }
  if (condition->operation != OPERATOR_EQUAL)
    return NULL;
  const struct expression *other = is_variable(reading, condition->left)    ? condition->right
                                   : is_variable(reading, condition->right) ? condition->left
                                                                            : NULL;
  return other && (areas_read(other) & ~areas) == 0 ? other : NULL;
}

static const struct expression *find_equal_in_guards(const struct reading *reading,
                                                     unsigned areas) {
  for (size_t i = 0; i < reading->handler->guards.count; i++) {
    const struct expression *guard = reading->handler->guards.items[i];
    const struct expression *equal = find_equal(reading, guard, areas);
    if (equal || may_fail(reading, guard))
      return equal;
  }
  return NULL;
}

const struct expression *find_pivot(const struct locals *locals, const struct handler *handler,
                                    const struct variable *variable, struct domain domain) {
  const struct reading reading = {locals, handler, variable, &domain, false};
  const struct expression *equal =
      locals->spec->is_keyed || !is_plain_word(variable->type)
          ? NULL
          : find_equal_in_guards(&reading, 1U << AREA_CREATION | 1U << AREA_SLICE);
  return equal && is_plain_word(equal->type) && areas_read(equal) & 1U << AREA_SLICE ? equal : NULL;
}

/* It keeps at least one value, since a process that never takes an action still blocks it. Bounds
 * that come only from the size of a word are none. */
static struct domain restrict_to(struct assembly *assembly, struct domain domain,
                                 struct bounds bounds) {
  const struct bounds own = bounds_of_domain(&domain);
  bounds = meet(bounds, own);
  if (bounds.low > bounds.high)
    bounds.low = bounds.high = domain.count > 0 ? own.low : 0;
  if (!domain.items) {
    const bool is_open = domain.count == 0 && bounds.high - bounds.low >= INT64_MAX / 2;
    return is_open ? domain
                   : (struct domain){domain.type, (uint64_t)(bounds.high - bounds.low + 1),
                                     .low = (int64_t)bounds.low};
  }
  ARRAY(union word) kept = {0};
  for (uint64_t i = 0; i < domain.count; i++)
    if (domain.items[i].integer >= bounds.low && domain.items[i].integer <= bounds.high)
      APPEND(&assembly->compiler, &kept, domain.items[i]);
  return (struct domain){domain.type, MAX(kept.count, 1),
                         .items = kept.items ? kept.items : domain.items};
}

struct domain narrow(struct assembly *assembly, const struct locals *locals,
                     const struct handler *handler, const struct variable *variable,
                     struct domain domain) {
  const struct reading reading = {locals, handler, variable, &domain, domain.count == 0};
  union word value;
  if (!is_plain_word(domain.type)) {
    const struct expression *equal = find_equal_in_guards(&reading, 1U << AREA_CREATION);
    if (domain.count > 0 || !equal || !is_text(equal->type) ||
        !fixed_value(&reading, equal, &value))
      return domain;
    demand_memory(assembly, vd__value_detach(&assembly->result->lexicon.heap, equal->type, &value));
    return (struct domain){domain.type, 1,
                           .items = vd__compiler_copy(&assembly->compiler, &value, sizeof value)};
  }
  struct bounds bounds = ANY_WORD;
  for (size_t i = 0; i < handler->guards.count; i++) {
    bounds = meet(bounds, accepted(&reading, handler->guards.items[i]));
    if (may_fail(&reading, handler->guards.items[i]))
      break;
  }
  return restrict_to(assembly, domain, bounds);
}
