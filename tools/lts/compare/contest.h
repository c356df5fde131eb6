/* Two states of one minimal system, and the searches that tell them apart. */
#ifndef TOOLS_LTS_COMPARE_CONTEST_H
#define TOOLS_LTS_COMPARE_CONTEST_H

#include "tools/lts/compare/compare.h"

typedef ARRAY(state_index) state_array;

struct contest {
  /* Each state's edges are in order. Unless the relation is strong, the only cycles of internal
   * steps are the loops that mark divergence. */
  struct lts lts;
  state_index rivals[2];
  struct relation relation;
  struct effort *effort;
  uint64_t last_step; /* of the effort, after which a search gives up */
  bool *is_met;       /* for contest_close; all false between calls */
};

static inline bool contest_is_strong(const struct contest *contest) {
  return contest->relation.equivalence == EQUIVALENCE_STRONG;
}

static inline bool contest_is_silent(const struct contest *contest, label_id label) {
  return label == INTERNAL && !contest_is_strong(contest);
}

static inline bool contest_is_on(const struct contest *contest) {
  return contest->effort->cut == CUT_NONE;
}

static inline bool contest_step(struct contest *contest) {
  struct effort *effort = contest->effort;
  return contest_is_on(contest) && effort_step(effort) &&
         effort_needs(effort, effort->steps <= contest->last_step, CUT_ENOUGH);
}

/* Appends an item, as one step. */
#define CONTEST_PUSH(contest, array, ...) \
  (contest_step(contest) && effort_got_memory((contest)->effort, ARRAY_PUSH(array, __VA_ARGS__)))

/* Drops repeated states, and adds all that silent steps lead to. */
bool contest_close(struct contest *contest, state_array *states);

/* Makes a copy in which states that look alike for longer have nearer numbers. Either way, the
 * caller frees its system. */
bool contest_number_by_likeness(const struct contest *contest, struct contest *copy);

/* Looks for a trace that the first rival has and the second lacks, or for a bisimulation either way
 * round. False if it could not tell. */
bool contest_find_trace(struct contest *contest, struct comparison *comparison);

/* Enough for a simulation that keeps like systems in step. */
static inline uint64_t contest_steps_to_simulate(const struct contest *contest) {
  enum { STEPS_FOR_A_MOVE = 16 };
  return (uint64_t)STEPS_FOR_A_MOVE * lts_edge_count(&contest->lts);
}

/* Whether the second rival simulates the first. False if it could not tell. */
bool contest_simulate(const struct contest *contest, bool *is_simulated);

/* For rivals that are not related. It may find none. */
void contest_find_formula(struct contest *contest, const struct alphabet *alphabet,
                          struct comparison *comparison);

#endif
