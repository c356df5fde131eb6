/* Relates two claims about the contents of one string. */
#include "monitor/lang/values/substring.h"
#include "tools/lint/formula.h"

/* Whether the first, if it holds, makes the second hold. */
static bool implies(const struct text_claim *first, const struct text_claim *second) {
  if (first->operation != OPERATOR_EQUAL && first->operation != second->operation &&
      second->operation != OPERATOR_CONTAINS)
    return false;
  return second->operation == OPERATOR_EQUAL
             ? strings_equal(first->part, second->part)
             : has_part(second->operation, first->part, second->part);
}

bool rules_out(const struct text_claim *first, const struct text_claim *second, bool second_holds) {
  if (first->operation == OPERATOR_NONE || second->operation == OPERATOR_NONE ||
      first->whole != second->whole)
    return false;
  if (!second_holds)
    return implies(first, second);
  if (first->operation == OPERATOR_EQUAL)
    return !implies(first, second);
  return first->operation == second->operation && first->operation != OPERATOR_CONTAINS &&
         !implies(first, second) && !implies(second, first);
}
