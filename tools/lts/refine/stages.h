/* The stages of a minimisation.
 *
 * A system is *descending* if each internal edge leads to a lower state. An internal edge within a
 * block is *inert*, except to strong bisimulation, and a *bottom* state has no inert edge. After a
 * failure, what a stage was to fill can be freed. */
#ifndef TOOLS_LTS_REFINE_STAGES_H
#define TOOLS_LTS_REFINE_STAGES_H

#include "tools/lts/cycles.h"
#include "tools/lts/refine/refine.h"

/* Makes a descending system whose states are the cycles of internal edges, and says which each
 * state is on. If it `marks_divergence`, each cycle leaves a loop with one more label. */
bool contract_cycles(const struct lts *lts, bool marks_divergence, struct effort *effort,
                     struct lts *contracted, state_index **cycle_of);

/* A partition on its way to a bisimulation. No two equivalent states are ever apart. */
struct refinement {
  const struct lts *lts;
  bool is_branching; /* and so the system is descending */
  struct effort *effort;
  state_index *blocks; /* of each state: any number below that of the states, and at first 0 */
};

/* Splits all blocks at once, in rounds, for as long as that pays. */
bool refine_in_rounds(struct refinement *refinement, size_t threads, bool *is_stable);

/* Finishes any refinement, in a time near m log n. */
bool refine_by_halves(struct refinement *refinement);

/* From one block towards weak bisimulation, in a descending system, for as long as that pays. It
 * numbers the blocks from 0, with no gaps. */
bool refine_by_sketches(struct refinement *refinement, state_index *block_count);

/* Finishes that. */
bool refine_weakly(struct refinement *refinement, state_index block_count);

/* Drops each edge of a descending system that the others imply as a weak step. */
bool drop_implied_edges(struct lts *lts, struct effort *effort);

enum numbering {
  AS_THE_CLASSES,
  BREADTH_FIRST, /* which leaves out what cannot be reached */
};

/* Gives each class the edges of its first state, sorted and none twice. In a descending system that
 * is a bottom state, which can do all that its class can. With no `classes`, each state has its
 * own. */
bool quotient_make(const struct lts *lts, struct partition partition, enum numbering numbering,
                   struct effort *effort, struct lts *quotient);

#endif
