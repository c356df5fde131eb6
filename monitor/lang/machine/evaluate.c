/* Evaluates expressions. Those whose operands are at hand make no call, and so save no register. */
#include "base/ref.h"
#include "monitor/lang/bounds.h"
#include "monitor/lang/machine/arithmetic.h"
#include "monitor/lang/machine/call.h"
#include "monitor/lang/values/entries.h"
#include "monitor/lang/values/substring.h"

static const union word zeroes[LIMIT_WIDTH];

static const union word *fault_at(struct machine *machine, enum fault fault,
                                  const struct expression *expression) {
  set_fault(machine, fault, expression);
  return zeroes;
}

static union word truth(bool value) {
  return (union word){.integer = value};
}

static ALWAYS_INLINE const union word *look_up(struct machine *machine,
                                               const struct expression *lookup, union word *spare) {
  struct collection *map = evaluate(machine, lookup->left).collection;
  const uint32_t position = collection_find(map, fetch(machine, lookup->right, spare));
  if (position != ABSENT)
    return slot_at(map, position) + map->member_width;
  if (lookup->left->type->fallback)
    return vd__view(machine, lookup->left->type->fallback, spare);
  return is_collection(lookup->type) ? zeroes : fault_at(machine, FAULT_KEY, lookup);
}

static NOINLINE const union word *view_entry(struct machine *machine,
                                             const struct expression *lookup, union word *spare) {
  return look_up(machine, lookup, spare);
}

uint32_t vd__select_position(struct machine *machine, const struct expression *selection,
                             const struct collection *sequence, int64_t index) {
  const int64_t count = entry_count(sequence);
  const int64_t position = selection->kind == EXPRESSION_LAST ? count - 1 : index;
  if (position >= 0 && position < count)
    return (uint32_t)position;
  set_fault(machine, selection->right ? FAULT_INDEX : FAULT_EMPTY, selection);
  return ABSENT;
}

static const union word *select_element(struct machine *machine,
                                        const struct expression *selection) {
  struct collection *sequence = evaluate(machine, selection->left).collection;
  const int64_t index = selection->right ? evaluate(machine, selection->right).integer : 0;
  const uint32_t position = vd__select_position(machine, selection, sequence, index);
  return position == ABSENT ? zeroes : entry_at(sequence, position);
}

/* Borrows the value. */
static inline void put(struct machine *machine, const struct expression *expression,
                       union word *words) {
  const uint32_t width = expression->type->width;
  if (LIKELY(width == 1))
    *words = evaluate(machine, expression);
  else
    copy_words(words, fetch(machine, expression, words), width);
}

static inline const union word *put_items(struct machine *machine,
                                          const struct expression *expression, union word *words) {
  union word *next = words;
  for (size_t i = 0; i < expression->items.count; i++) {
    const struct expression *item = expression->items.items[i];
    put(machine, item, next);
    next += item->type->width;
  }
  return words;
}

void vd__bind_let(struct machine *machine, const struct expression *let) {
  put(machine, let->left, words_at(machine, let->address));
}

inline union word *vd__enter_call(struct machine *machine, const struct expression *call,
                                  union word *frame) {
  const variable_array *owners = &call->function->owners;
  union word *caller = machine->areas[AREA_FRAME];
  put_items(machine, call, frame);
  machine->areas[AREA_FRAME] = frame;
  for (size_t i = 0; i < owners->count; i++)
    clear_words(words_at(machine, owners->items[i]->address), owners->items[i]->type->width);
  return caller;
}

inline void vd__leave_call(struct machine *machine, const struct expression *call,
                           union word *caller) {
  const variable_array *owners = &call->function->owners;
  for (size_t i = 0; i < owners->count; i++)
    value_release(machine->heap, owners->items[i]->type,
                  words_at(machine, owners->items[i]->address));
  machine->areas[AREA_FRAME] = caller;
}

/* A fault in the body becomes the call's, since a report cannot read a frame that has gone. */
static NOINLINE const union word *call_function(struct machine *machine,
                                                const struct expression *call) {
  union word *result = words_at(machine, call->address);
  union word *frame = FRAME_FOR(call);
  union word *caller = vd__enter_call(machine, call, frame);
  if (machine->fault) {
    vd__leave_call(machine, call, caller);
    return zeroes;
  }
  union word spare;
  const union word *value = fetch(machine, call->left, &spare);
  if (call->function->owners.count > 0)
    assign_words(machine, call->type, result, value);
  else
    copy_words(result, value, call->type->width);
  vd__leave_call(machine, call, caller);
  if (machine->fault && machine->fault != FAULT_MEMORY)
    machine->faulty_expression = call;
  return result;
}

static const union word *hold(struct machine *machine, const struct expression *expression,
                              union word *spare) {
  union word *held = words_at(machine, expression->address);
  assign_words(machine, expression->type, held, fetch(machine, expression->left, spare));
  return held;
}

const union word *vd__view(struct machine *machine, const struct expression *expression,
                           union word *spare) {
  switch (expression->kind) {
  case EXPRESSION_VARIABLE:
    return words_at(machine, expression->address);
  case EXPRESSION_CONSTANT:
    return expression->constant;
  case EXPRESSION_FIELD:
    return fetch(machine, expression->left, spare) + expression->field->first_word;
  case EXPRESSION_LOOKUP:
    return view_entry(machine, expression, spare);
  case EXPRESSION_ELEMENT:
  case EXPRESSION_FIRST:
  case EXPRESSION_LAST:
    return select_element(machine, expression);
  case EXPRESSION_ITEM: {
    const union word *array = fetch(machine, expression->left, spare);
    return array + item_offset(machine, expression, evaluate(machine, expression->right).integer);
  }
  case EXPRESSION_CHOICE: {
    const bool is_left = evaluate(machine, expression->condition).integer;
    return fetch(machine, is_left ? expression->left : expression->right, spare);
  }
  case EXPRESSION_STRUCT:
    return put_items(machine, expression, words_at(machine, expression->address));
  case EXPRESSION_LET:
    vd__bind_let(machine, expression);
    return fetch(machine, expression->right, spare);
  case EXPRESSION_CALL:
    return call_function(machine, expression);
  default:
    return hold(machine, expression, spare);
  }
}

static ALWAYS_INLINE union word operate(struct machine *machine,
                                        const struct expression *expression, union word result,
                                        union word right) {
  const enum fault fault = calculate(expression->type, expression->operation, &result, right);
  return UNLIKELY(fault) ? *fault_at(machine, fault, expression) : result;
}

static union word do_arithmetic(struct machine *machine, const struct expression *expression) {
  const union word left = evaluate(machine, expression->left);
  return operate(machine, expression, left, evaluate(machine, expression->right));
}

static union word do_arithmetic_at_hand(struct machine *machine,
                                        const struct expression *expression) {
  return operate(machine, expression, *value_at_hand(machine, expression->left),
                 *value_at_hand(machine, expression->right));
}

uint8_t vd__orders_accepted(enum operation comparison) {
  enum { LESS = 1 << ORDER_LESS, EQUAL = 1 << ORDER_EQUAL, GREATER = 1 << ORDER_GREATER };
  static const uint8_t accepted[] = {
      [OPERATOR_EQUAL] = EQUAL,     [OPERATOR_UNEQUAL] = LESS | GREATER | 1 << ORDER_NONE,
      [OPERATOR_LESS] = LESS,       [OPERATOR_AT_MOST] = LESS | EQUAL,
      [OPERATOR_GREATER] = GREATER, [OPERATOR_AT_LEAST] = GREATER | EQUAL,
  };
  return accepted[comparison];
}

static union word compare(struct machine *machine, const struct expression *comparison) {
  const int64_t left = evaluate(machine, comparison->left).integer;
  return truth(accepts_words(comparison, left, evaluate(machine, comparison->right).integer));
}

static union word compare_at_hand(struct machine *machine, const struct expression *comparison) {
  return truth(holds_at_hand(machine, comparison));
}

static union word compare_floats(struct machine *machine, const struct expression *comparison) {
  const double left = evaluate(machine, comparison->left).real;
  const double right = evaluate(machine, comparison->right).real;
  if (isunordered(left, right))
    return truth(accepts(comparison, ORDER_NONE));
  return truth(accepts_words(comparison, left > right, left < right));
}

static union word order_texts(struct machine *machine, const struct expression *comparison) {
  const struct string *left = evaluate(machine, comparison->left).string;
  const struct string *right = evaluate(machine, comparison->right).string;
  return truth(accepts_words(comparison, vd__string_compare(left, right), 0));
}

static union word equate_texts(struct machine *machine, const struct expression *comparison) {
  const struct string *left = evaluate(machine, comparison->left).string;
  const struct string *right = evaluate(machine, comparison->right).string;
  return truth(accepts(comparison, strings_equal(left, right) ? ORDER_EQUAL : ORDER_NONE));
}

static union word equate(struct machine *machine, const struct expression *comparison) {
  union word spares[2];
  const union word *left = fetch(machine, comparison->left, &spares[0]);
  const union word *right = fetch(machine, comparison->right, &spares[1]);
  const bool is_equal = vd__value_equal(comparison->left->type, left, right);
  return truth(accepts(comparison, is_equal ? ORDER_EQUAL : ORDER_NONE));
}

static evaluator *choose_deep_comparison(const struct expression *comparison) {
  const struct type *type = comparison->left->type;
  const enum operation operation = comparison->operation;
  if (type->kind == TYPE_FLOAT)
    return compare_floats;
  if (!is_text(type))
    return equate;
  return operation == OPERATOR_EQUAL || operation == OPERATOR_UNEQUAL ? equate_texts : order_texts;
}

static union word test_text(struct machine *machine, const struct expression *test) {
  const struct string *whole = evaluate(machine, test->left).string;
  const struct string *part = evaluate(machine, test->right).string;
  return truth(has_part(test->operation, whole, part));
}

static union word test_membership(struct machine *machine, const struct expression *test) {
  union word spare;
  const union word *member = fetch(machine, test->left, &spare);
  const struct expression *domain = test->right;
  if (domain->kind == EXPRESSION_INTERVAL)
    return truth(member->integer >= evaluate(machine, domain->left).integer &&
                 member->integer <= evaluate(machine, domain->right).integer);
  return truth(vd__collection_find(evaluate(machine, domain).collection, member) != ABSENT);
}

static union word test_membership_at_hand(struct machine *machine, const struct expression *test) {
  return truth(collection_find(value_at_hand(machine, test->right)->collection,
                               value_at_hand(machine, test->left)) != ABSENT);
}

static union word count_copies(struct machine *machine, const struct expression *count) {
  union word spare;
  struct collection *bag = evaluate(machine, count->left).collection;
  return (union word){.integer = vd__collection_copies(bag, fetch(machine, count->right, &spare))};
}

static union word measure(struct machine *machine, const struct expression *size) {
  const struct expression *operand = size->left;
  const union word value = evaluate(machine, operand);
  if (is_text(operand->type))
    return (union word){.integer = (int64_t)string_length(value.string)};
  return (union word){.integer = value.collection ? value.collection->size : 0};
}

static void add_copies(struct machine *machine, const struct type *type, union word *built,
                       const union word *member, int64_t copies) {
  for (int64_t i = 0; i < copies && !machine->fault; i++) {
    if (!built->collection)
      built->collection = vd__collection_create(machine->heap, type, false);
    if (!built->collection ||
        vd__collection_add(machine->heap, &built->collection, member) == ABSENT)
      set_fault(machine, FAULT_MEMORY, NULL);
  }
}

static union word build_collection(struct machine *machine, const struct expression *literal) {
  union word *built = empty_temporary(machine, literal);
  for (size_t i = 0; i < literal->items.count; i++) {
    union word spare;
    add_copies(machine, literal->type, built, fetch(machine, literal->items.items[i], &spare), 1);
  }
  return *built;
}

/* A union is all of the left, and then the difference the other way. */
static union word combine(struct machine *machine, const struct expression *expression) {
  struct collection *left = evaluate(machine, expression->left).collection;
  struct collection *right = evaluate(machine, expression->right).collection;
  if (expression->operation == OPERATOR_BIT_AND && entry_count(right) < entry_count(left)) {
    struct collection *larger = left;
    left = right;
    right = larger;
  }
  const bool is_union = expression->operation == OPERATOR_BIT_OR;
  union word *built = empty_temporary(machine, expression);
  for (uint32_t i = 0; i < entry_count(left); i++) {
    const int64_t own = copies_at(left, i);
    const int64_t other = is_union ? 0 : vd__collection_copies(right, entry_at(left, i));
    add_copies(machine, expression->type, built, entry_at(left, i),
               expression->operation == OPERATOR_BIT_AND ? MIN(own, other) : own - other);
  }
  for (uint32_t i = 0; is_union && i < entry_count(right); i++)
    add_copies(machine, expression->type, built, entry_at(right, i),
               copies_at(right, i) - vd__collection_copies(left, entry_at(right, i)));
  return *built;
}

struct iteration vd__iteration_begin(struct machine *machine, const struct variable *variable,
                                     const struct expression *domain) {
  struct iteration iteration = {.variable = variable};
  if (domain->kind == EXPRESSION_INTERVAL) {
    iteration.next = evaluate(machine, domain->left).integer;
    iteration.last = evaluate(machine, domain->right).integer;
    iteration.is_in_interval = iteration.next <= iteration.last;
  } else {
    iteration.walk.collection = evaluate(machine, domain).collection;
  }
  return iteration;
}

static ALWAYS_INLINE bool iterate(struct machine *machine, struct iteration *iteration) {
  union word *variable = words_at(machine, iteration->variable->address);
  if (machine->fault)
    return false;
  if (iteration->is_in_interval) {
    variable->integer = iteration->next;
    iteration->is_in_interval = iteration->next < iteration->last;
    iteration->next += iteration->is_in_interval;
    return true;
  }
  const union word *member = next_member(&iteration->walk);
  if (member)
    copy_words(variable, member, iteration->variable->type->width);
  return member != NULL;
}

bool vd__iteration_next(struct machine *machine, struct iteration *iteration) {
  return iterate(machine, iteration);
}

union word vd__quantify(struct machine *machine, const struct expression *quantifier,
                        bool *is_decided) {
  struct iteration iteration = vd__iteration_begin(machine, quantifier->variable, quantifier->left);
  union word result = truth(quantifier->operation == OPERATOR_FORALL);
  const enum operation operation = quantifier->operation;
  bool needs_term = operation == OPERATOR_MINIMUM || operation == OPERATOR_MAXIMUM;
  *is_decided = false;
  while (!*is_decided && iterate(machine, &iteration)) {
    const union word term = evaluate(machine, quantifier->right);
    if (operation == OPERATOR_FORALL || operation == OPERATOR_EXISTS) {
      *is_decided = term.integer != result.integer;
      result = term;
    } else if (needs_term) {
      needs_term = false;
      result = term;
    } else if (calculate(quantifier->type, operation == OPERATOR_SUM ? OPERATOR_ADD : operation,
                         &result, term) != FAULT_NONE) {
      set_fault(machine, FAULT_OVERFLOW, quantifier);
    }
  }
  if (needs_term)
    set_fault(machine, FAULT_EMPTY, quantifier);
  return result;
}

static union word quantify(struct machine *machine, const struct expression *quantifier) {
  bool is_decided;
  return vd__quantify(machine, quantifier, &is_decided);
}

static union word narrow(struct machine *machine, const struct expression *expression) {
  const union word value = evaluate(machine, expression->left);
  if (!is_in_range(expression->type, value.integer))
    set_fault(machine, FAULT_RANGE, expression);
  return value;
}

static union word read_stored(struct machine *machine, const struct expression *expression) {
  union word spare;
  return *vd__view(machine, expression, &spare);
}

static union word read_entry(struct machine *machine, const struct expression *lookup) {
  union word spare;
  return *look_up(machine, lookup, &spare);
}

static union word read_choice(struct machine *machine, const struct expression *choice) {
  const bool is_left = evaluate(machine, choice->condition).integer;
  return evaluate(machine, is_left ? choice->left : choice->right);
}

static union word read_call(struct machine *machine, const struct expression *call) {
  return *call_function(machine, call);
}

static union word negate(struct machine *machine, const struct expression *expression) {
  return truth(!evaluate(machine, expression->left).integer);
}

static union word connect(struct machine *machine, const struct expression *expression) {
  const union word left = evaluate(machine, expression->left);
  const bool is_decided = left.integer == (expression->kind == EXPRESSION_OR);
  return is_decided ? left : evaluate(machine, expression->right);
}

static union word to_float(struct machine *machine, const struct expression *expression) {
  return real_word((double)evaluate(machine, expression->left).integer);
}

static union word cast(struct machine *machine, const struct expression *expression) {
  return cast_number(expression->left->type, expression->type, evaluate(machine, expression->left));
}

static union word read_generation(struct machine *machine, const struct expression *expression) {
  return (union word){.bits = ref_generation((vd_ref){evaluate(machine, expression->left).bits})};
}

evaluator *vd__choose_evaluator(const struct expression *expression) {
  static evaluator *const general[] = {
      [EXPRESSION_LOOKUP] = read_entry,
      [EXPRESSION_CHOICE] = read_choice,
      [EXPRESSION_CALL] = read_call,
      [EXPRESSION_ARITHMETIC] = do_arithmetic,
      [EXPRESSION_COMPARISON] = compare,
      [EXPRESSION_TEXT_TEST] = test_text,
      [EXPRESSION_NOT] = negate,
      [EXPRESSION_AND] = connect,
      [EXPRESSION_OR] = connect,
      [EXPRESSION_IN] = test_membership,
      [EXPRESSION_COPIES] = count_copies,
      [EXPRESSION_SIZE] = measure,
      [EXPRESSION_COMBINE] = combine,
      [EXPRESSION_COLLECTION] = build_collection,
      [EXPRESSION_QUANTIFIER] = quantify,
      [EXPRESSION_TO_FLOAT] = to_float,
      [EXPRESSION_NARROW] = narrow,
      [EXPRESSION_CAST] = cast,
      [EXPRESSION_GENERATION] = read_generation,
      [EXPRESSION_INTERVAL] = NULL,
  };
  static evaluator *const at_hand[COUNT_OF(general)] = {
      [EXPRESSION_ARITHMETIC] = do_arithmetic_at_hand,
      [EXPRESSION_COMPARISON] = compare_at_hand,
      [EXPRESSION_IN] = test_membership_at_hand,
  };
  const enum expression_kind kind = expression->kind;
  if (kind == EXPRESSION_DEEP_COMPARISON)
    return choose_deep_comparison(expression);
  if (at_hand[kind] && has_operands_at_hand(expression))
    return at_hand[kind];
  return general[kind] ? general[kind] : read_stored;
}
