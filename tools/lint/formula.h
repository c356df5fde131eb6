/* A handler's guards as logic, which can be compared with another's. */
#ifndef TOOLS_LINT_FORMULA_H
#define TOOLS_LINT_FORMULA_H

#include "tools/lint/linter.h"

/* A set of the ways in which one value can stand to another. */
enum order { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_ANY = 7 };

/* Seen from the other value. */
static inline unsigned reversed(unsigned orders) {
  return (orders & ORDER_EQUAL) | (orders & ORDER_LESS ? ORDER_GREATER : 0) |
         (orders & ORDER_GREATER ? ORDER_LESS : 0);
}

/* That a string is, starts with, ends with or contains a constant. */
struct text_claim {
  enum operation operation; /* OPERATOR_NONE if there is no claim */
  uint64_t whole;           /* a hash, as a subject is */
  const struct string *part;
};

/* `subject` stands to `object` in one of `orders`. Both are hashes of expressions, in which two
 * patterns' names for the same field are alike. Any other condition is a subject that equals 1. */
struct atom {
  uint64_t subject;
  uint64_t object;
  unsigned orders;
  enum { OBJECT_UNKNOWN, OBJECT_NUMBER, OBJECT_OTHER_CONSTANT } object_kind;
  long double number;      /* which holds any int or float exactly */
  const struct type *type; /* of the subject */
  struct text_claim claim; /* holds just when the subject equals the object */
  bool is_obscure;         /* it rests on a call, which may rule out anything else */
};

struct formula {
  enum { FORMULA_TRUE, FORMULA_ATOM, FORMULA_NOT, FORMULA_AND } kind;
  const struct formula *left;
  const struct formula *right;
  struct atom atom;
};

/* formula.c */

const struct formula *formula_of(struct linter *linter, const struct handler *handler);

/* text_claim.c */

/* Whether the first claim, if it holds, keeps the second from holding, or from failing. */
bool rules_out(const struct text_claim *first, const struct text_claim *second, bool second_holds);

/* satisfy.c */

/* A list of formulas that must each be true, or each false as it says. */
struct demand {
  const struct formula *formula;
  bool is_true;
  const struct demand *next;
};

enum answer { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN };

/* Whether some event and state meet all the demands. It knows nothing of how different subjects
 * relate, so a yes may be wrong. A no is right, but for NaN. */
enum answer can_satisfy(struct linter *linter, const struct demand *demands);

#endif
