/* A `property` as it was written.
 *
 * `a.b` with no blanks is a sequence if `a` is an action, and otherwise the action `b` of the
 * target `a`. The two bind differently, and declarations may come later. So the checker has the
 * formula parsed again, once they are known. */
#ifndef MONITOR_LANG_PARSE_FORMULA_SYNTAX_H
#define MONITOR_LANG_PARSE_FORMULA_SYNTAX_H

#include "monitor/lang/formula.h"
#include "monitor/lang/parse/parser.h"

/* As struct formula. What is only a name is a FORMULA_CONDITION so far. */
struct formula_syntax {
  enum formula_kind kind;
  bool is_universal;
  struct span span;
  const struct formula_syntax *left;
  const struct formula_syntax *right;
  const struct formula_syntax *steps;
  const struct formula_syntax *last;
  struct binder binder;    /* of a quantifier or a fixpoint */
  const struct node *node; /* a condition, a domain, or a pattern: a name, a call or a string */
  const struct node *target;
};

struct property_syntax {
  struct name name;
  field_syntax_array parameters;
  struct name subject; /* with no symbol if there is none */
  struct parser start; /* at the formula */
};

struct formula_reading {
  bool prefers_sequences; /* to targets, wherever a sequence can stand */
  bool has_guessed;       /* it took a word for a target, where a sequence could stand */
  bool is_impossible;     /* what it preferred cannot be */
};

const struct formula_syntax *vd__parse_formula(struct parser *parser,
                                               struct formula_reading *reading);

/* In typing/action.c: fills in a FORMULA_PATTERN. `is_closed` if every action has been declared. */
struct typing;
void vd__check_action(struct typing *typing, const struct formula_syntax *syntax, bool is_closed,
                      struct formula *formula);

#endif
