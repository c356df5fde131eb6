/* The ways to meet some of a goal's terms in one state, by leaving obligations for the next. */
#ifndef TOOLS_LTS_LTL_TABLEAU_H
#define TOOLS_LTS_LTL_TABLEAU_H

#include "tools/lts/ltl/letters.h"

/* A bit for each term that can be left for the next state. */
typedef __uint128_t obligations;
enum { MOST_OBLIGATIONS = 128 };

struct way {
  obligations next;
  obligations postponed; /* the "until"s among those, whose right operands it did not meet */
};

/* Some of a tableau's `ways`. */
struct ways {
  uint32_t first;
  uint32_t count;
};

struct tableau {
  const struct negation *negation;
  const struct letters *letters;
  struct term_notes *notes; /* by id */
  term_id terms[MOST_OBLIGATIONS];
  size_t term_count;

  /* Of the last unfolding. */
  uint64_t round;
  letter_id letter;
  size_t comparisons;
  ARRAY(struct way) ways;
};

/* Either way, tableau_close follows. */
bool tableau_open(struct tableau *tableau, const struct negation *negation, struct goal goal,
                  const struct letters *letters);
void tableau_close(struct tableau *tableau);

/* For the goal's whole or its core. */
obligations tableau_obligation(const struct tableau *tableau, term_id term);

/* Leaves out any way that asks all that another does. Their order depends only on the formula and
 * on what holds. They last until the next call. */
bool tableau_unfold(struct tableau *tableau, obligations due, letter_id letter, struct ways *ways);

#endif
