/* The reachable part of a state space. Only its states are kept, and walker.h makes the edges
 * again.
 *
 * The search is breadth-first, so each level's states have consecutive indexes. Their order within
 * it varies from run to run, and nothing that is reported may depend on that. */
#ifndef TOOLS_LTS_GRAPH_H
#define TOOLS_LTS_GRAPH_H

#include "tools/lts/allowance.h"
#include "tools/lts/expansion.h"

/* Level 0 is the making of the initial states, which are level 1. */
typedef uint32_t level_number;
#define NO_LEVEL UINT32_MAX

struct graph {
  struct state_store store;
  struct space *space;
  ARRAY(state_index) level_ends; /* by number */
  uint64_t transition_count;
  level_number *failed_at; /* for each check, the first level at which it does, or NO_LEVEL */
  enum cut cut;
  size_t threads;     /* that explored it, and so may walk it at once; or 0 */
  unsigned widenings; /* of the packing, since the store last got more slots */

  /* Only from graph_begin. */
  struct graph *growing; /* itself, for its walker to change */
  const struct allowance *allowance;
  ARRAY(bool) was_visited; /* for each state, so that its transitions count once */
};

struct graph_options {
  size_t threads;
  const struct allowance *allowance;

  /* Once one of the first so many checks has failed, the search ends with the level at which it has
   * `ample_states`, and twice as many as it had then. */
  size_t decisive_checks;
  state_index ample_states;
  bool is_decided; /* as if one had failed at the start */
};

/* Fills a graph, whose `cut` says whether it is whole. Shows its progress on a terminal. */
void graph_explore(struct graph *graph, struct space *space, struct graph_options options);

/* Starts one that has no levels, and grows as one walker visits it. If that fails, `cut` says why.
 * A check that fails in a state that has been visited does so at level 0. */
void graph_begin(struct graph *graph, struct space *space, const struct allowance *allowance);

/* For that walker: makes the successors of a state, none left out, and adds those that are new. */
bool graph_extend(struct graph *graph, struct expansion *expansion, state_index state);

void graph_free(struct graph *graph);

static inline state_index graph_state_count(const struct graph *graph) {
  return store_count(&graph->store);
}

static inline bool graph_has_failed(const struct graph *graph, check_id check) {
  return graph->failed_at && graph->failed_at[check] != NO_LEVEL;
}

/* After some failures for lack of memory, only the counts are left. */
static inline bool graph_can_be_walked(const struct graph *graph) {
  return graph->store.slots && graph->failed_at;
}

/* The level of a state that has been expanded, or 0 for NO_STATE. */
level_number graph_level_of(const struct graph *graph, state_index state);

#endif
