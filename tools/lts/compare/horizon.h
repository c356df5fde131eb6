/* What states look like as far as a few steps ahead. Two that look alike so far have the same
 * traces of that length, so a search for a short one can pass them by. */
#ifndef TOOLS_LTS_COMPARE_HORIZON_H
#define TOOLS_LTS_COMPARE_HORIZON_H

#include "tools/lts/compare/contest.h"

enum { FURTHEST_HORIZON = 24 };

/* All zeroes but for the contest is ready to be extended. */
struct horizon {
  const struct contest *contest;
  uint32_t distance; /* in steps that are not silent */

  /* For each distance up to that, a hash of each state. A collision can only hide a difference. */
  uint32_t *looks[FURTHEST_HORIZON + 1];

  /* Each has its source for a label, and comes after those of its target. */
  edge_array silent_edges;
  ARRAY(uint64_t) keys;
};

/* By one step. False at the furthest, or if it would pass the allowance. That does not cut the
 * contest, but only horizon_free may follow. */
bool horizon_extend(struct horizon *horizon);
void horizon_free(struct horizon *horizon);

#endif
