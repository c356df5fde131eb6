/* Bisimulations, and the smallest transition system that is equivalent to a given one. */
#ifndef TOOLS_LTS_REFINE_REFINE_H
#define TOOLS_LTS_REFINE_REFINE_H

#include "tools/lts/lts.h"

/* From the finest. */
enum equivalence {
  EQUIVALENCE_STRONG,
  EQUIVALENCE_DIVERGENT_BRANCHING, /* which tells a state that can take internal steps for ever */
  EQUIVALENCE_BRANCHING,
  EQUIVALENCE_WEAK,
};

/* By its name in `--by`. False if there is none. */
bool equivalence_named(const char *name, enum equivalence *equivalence);

/* Replaces it with its reachable classes, numbered breadth-first from 0, with no edge twice. After
 * a failure it can only be freed. */
bool lts_minimise(struct lts *lts, enum equivalence equivalence, size_t threads,
                  struct effort *effort);

#endif
