/* Partial-order reduction, by stubborn sets of rebecs.
 *
 * Steps of two rebecs commute unless both send to the same one. So take a set that has, with each
 * member, all who might ever send to a target of its next step, and all who might wake it. Nothing
 * outside the set can affect those steps before one of them is taken, and if no property sees them,
 * they may go first. */
#ifndef TOOLS_REBECA_REDUCTION_H
#define TOOLS_REBECA_REDUCTION_H

#include "tools/rebeca/system.h"

enum { MOST_REDUCED = 64 }; /* rebecs */

/* What the rebecs are about to do in one state. */
struct outlook {
  rebec_set ready;
  rebec_set visible;              /* whose steps may change what a property reads */
  rebec_set rivals[MOST_REDUCED]; /* by slot less 1: those that a set must have with it */
};

static inline rebec_set only_rebec(rebec_slot slot) {
  return (rebec_set)1 << (slot - 1);
}

/* For a system that has just been opened. False after appending a diagnostic to `error`. */
bool system_reduce(struct system *system, struct text *error);

/* The fewest ready rebecs whose steps suffice. */
rebec_set choose_stubborn(const struct outlook *outlook);

#endif
