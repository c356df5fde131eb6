/* What states look like as far as a few steps ahead. Two that look alike so far have the same
 * traces of that length, so a search for a short one can pass them by. */
#ifndef TOOLS_LTS_COMPARE_HORIZON_H
#define TOOLS_LTS_COMPARE_HORIZON_H

#include "tools/lts/compare/contest.h"

enum { FURTHEST_HORIZON = 24 };

struct horizon {
  uint32_t distance; /* in steps that are not silent: a little beyond where the rivals differ */

  /* For each distance up to that, a hash of each state. A collision can only hide a difference. */
  uint32_t *looks[FURTHEST_HORIZON + 1];
};

/* False if the rivals differ only further on, or it would pass the allowance. That does not cut the
 * contest. Either way, horizon_free follows. */
bool horizon_find(struct horizon *horizon, const struct contest *contest);
void horizon_free(struct horizon *horizon);

#endif
