/* The negation of a formula, in negation normal form, and split into goals: a run breaks the
 * formula if it meets any of them. */
#ifndef TOOLS_LTS_LTL_NEGATION_H
#define TOOLS_LTS_LTL_NEGATION_H

#include "tools/lts/effort.h"
#include "tools/lts/ltl/ltl.h"

/* Equal terms have one id, which is greater than those of their operands. */
typedef uint32_t term_id;
#define NO_TERM NO_RECORD

enum term_kind {
  TERM_ATOM,
  TERM_NOT_ATOM,
  TERM_AND,
  TERM_OR,
  TERM_NEXT,    /* has only a right operand */
  TERM_UNTIL,   /* with no left operand, "eventually" */
  TERM_RELEASE, /* with no left operand, "always" */
};

struct term {
  enum term_kind kind;
  uint32_t atom; /* its number in `atoms` */
  term_id left;
  term_id right;
  bool is_temporal;
};

struct goal {
  term_id whole;
  term_id core; /* the whole is this, or "eventually" this */
};

struct negation {
  struct effort *effort;
  struct interner atoms; /* the formula's numbers for them */
  struct interner terms;
  ARRAY(struct goal) goals;
  size_t size; /* of the formula, as a tree */
};

/* Either way, negation_free follows. */
bool negation_make(struct negation *negation, const struct ltl *formula, struct effort *effort);
void negation_free(struct negation *negation);

static inline const struct term *negation_term(const struct negation *negation, term_id id) {
  return interner_get(&negation->terms, id);
}

#endif
