/* Searches for a way to make formulas true together, one case at a time. */
#include "tools/lint/formula.h"

/* Bounds the depth of the stack too. */
enum { STEPS_FOR_A_SEARCH = 4096 };

/* An atom that the current case takes for true, with those taken before it. */
struct fact {
  const struct atom *atom;
  unsigned orders;
  const struct fact *earlier;
};

struct search {
  struct linter *linter;
  unsigned steps_left;
};

static unsigned order_of(long double a, long double b) {
  return a < b ? ORDER_LESS : a > b ? ORDER_GREATER : ORDER_EQUAL;
}

static bool bounds_same_number(const struct fact *a, const struct fact *b) {
  return a->atom->subject == b->atom->subject && b->atom->object_kind == OBJECT_NUMBER;
}

/* The least value of the type that is above `number`, or with `or_equal` not below it. */
static long double next_value(const struct type *type, long double number, bool or_equal) {
  if (type->kind == TYPE_FLOAT)
    return or_equal ? number : nextafterl(number, INFINITY);
  return or_equal ? ceill(number) : floorl(number) + 1;
}

/* Raises a candidate from the type's lowest value until no fact objects, or one rules out all that
 * are left. */
static bool has_number(struct search *search, const struct fact *facts) {
  const struct type *type = facts->atom->type;
  const bool is_float = type->kind == TYPE_FLOAT;
  const long double highest = is_float                  ? INFINITY
                              : type->kind == TYPE_BOOL ? 1
                                                        : (long double)type->high;
  long double candidate = is_float ? -INFINITY : (long double)type->low;
  for (const struct fact *fact = facts; fact && take_step(search->linter);) {
    const unsigned order = order_of(candidate, fact->atom->number);
    if (!bounds_same_number(facts, fact) || (fact->orders & order)) {
      fact = fact->earlier;
      continue;
    }
    if (fact->orders < order)
      return false;
    const long double next =
        next_value(type, fact->atom->number, order == ORDER_LESS && (fact->orders & ORDER_EQUAL));
    if (next > highest || next <= candidate)
      return false;
    candidate = next;
    fact = facts;
  }
  return true;
}

/* Whether the first is a claim that holds, and leaves no room for the second. */
static bool contradicts(const struct fact *first, const struct fact *second) {
  const bool second_holds = second->orders == ORDER_EQUAL;
  return first->orders == ORDER_EQUAL && (second_holds || !(second->orders & ORDER_EQUAL)) &&
         rules_out(&first->atom->claim, &second->atom->claim, second_holds);
}

static bool claims_agree(struct search *search, const struct fact *latest) {
  for (const struct fact *fact = latest->earlier; fact && take_step(search->linter);
       fact = fact->earlier)
    if (contradicts(fact, latest) || contradicts(latest, fact))
      return false;
  return true;
}

/* Whether the latest fact agrees with the earlier ones. */
static bool is_consistent(struct search *search, const struct fact *latest) {
  const struct atom *atom = latest->atom;
  if (atom->claim.operation != OPERATOR_NONE && !claims_agree(search, latest))
    return false;
  if (atom->object_kind == OBJECT_NUMBER)
    return has_number(search, latest);
  unsigned orders = latest->orders;
  for (const struct fact *fact = latest->earlier; fact && take_step(search->linter);
       fact = fact->earlier) {
    if (fact->atom->subject != atom->subject)
      continue;
    if (fact->atom->object == atom->object)
      orders &= fact->orders;
    else if (fact->orders == ORDER_EQUAL && atom->object_kind == OBJECT_OTHER_CONSTANT &&
             fact->atom->object_kind == OBJECT_OTHER_CONSTANT)
      orders &= ORDER_LESS | ORDER_GREATER;
  }
  return orders != 0;
}

/* Whether an obscure fact stands beside one about something else, which it may contradict. */
static bool is_doubtful(const struct fact *facts) {
  bool has_obscure = false;
  bool has_other_subject = false;
  for (const struct fact *fact = facts; fact; fact = fact->earlier) {
    has_obscure |= fact->atom->is_obscure;
    has_other_subject |= fact->atom->subject != facts->atom->subject;
  }
  return has_obscure && has_other_subject;
}

static enum answer explore(struct search *search, const struct demand *demands,
                           const struct fact *facts) {
  if (search->steps_left == 0 || !take_step(search->linter))
    return ANSWER_UNKNOWN;
  if (!demands)
    return is_doubtful(facts) ? ANSWER_UNKNOWN : ANSWER_YES;
  search->steps_left--;
  const struct formula *formula = demands->formula;
  const struct demand *rest = demands->next;
  const bool is_true = demands->is_true;
  if (formula->kind == FORMULA_TRUE)
    return is_true ? explore(search, rest, facts) : ANSWER_NO;
  if (formula->kind == FORMULA_NOT)
    return explore(search, &(struct demand){formula->left, !is_true, rest}, facts);
  if (formula->kind == FORMULA_ATOM) {
    const unsigned orders = formula->atom.orders;
    const struct fact fact = {&formula->atom, is_true ? orders : ORDER_ANY & ~orders, facts};
    return is_consistent(search, &fact) ? explore(search, rest, &fact) : ANSWER_NO;
  }
  const struct demand right = {formula->right, is_true, rest};
  const struct demand left = {formula->left, is_true, is_true ? &right : rest};
  const enum answer answer = explore(search, &left, facts);
  return is_true || answer != ANSWER_NO ? answer : explore(search, &right, facts);
}

enum answer can_satisfy(struct linter *linter, const struct demand *demands) {
  return explore(&(struct search){linter, STEPS_FOR_A_SEARCH}, demands, NULL);
}
