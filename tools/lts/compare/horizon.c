/* Hashes each state's edges by the looks of their targets, one distance at a time. Both passes read
 * their edges in the order that they lie in memory. */
#include "tools/lts/compare/horizon.h"

#include <stdlib.h>

#include "base/random.h"
#include "tools/lts/cycles.h"
#include "tools/lts/refine/keys.h"

/* No silent cycle has more than one state. */
static bool list_silent_edges(struct horizon *horizon, struct effort *effort) {
  const struct lts *lts = &horizon->contest->lts;
  struct partition cycles;
  state_index *order = lts_find_cycles(lts, true, effort, &cycles)
                           ? effort_allocate(effort, lts->state_count, sizeof *order)
                           : NULL;
  bool is_well = order != NULL;
  for (state_index state = 0; is_well && state < lts->state_count; state++)
    order[cycles.classes[state]] = state;
  for (state_index i = 0; is_well && i < lts->state_count; i++) {
    const struct edge_range edges = lts_edges(lts, order[i]);
    for (const struct edge *edge = edges.first; edge < edges.end && edge->label == INTERNAL; edge++)
      if (edge->target != order[i])
        is_well &= ARRAY_PUSH(&horizon->silent_edges, (struct edge){order[i], edge->target});
  }
  free(cycles.classes);
  free(order);
  return is_well;
}

/* Adds to `look` a hash of the label with each different look of the targets. */
static bool add_run(struct horizon *horizon, label_id label, struct edge_range run,
                    const uint32_t *looks, uint32_t *look) {
  size_t count = (size_t)(run.end - run.first);
  if (!ARRAY_RESERVE(&horizon->keys, count))
    return false;
  uint64_t *keys = horizon->keys.items;
  for (size_t i = 0; i < count; i++)
    keys[i] = key_of(label, looks[run.first[i].target]);
  for (count = count > 1 ? keys_sort(keys, count) : count; count > 0; count--)
    *look += (uint32_t)(mix(0, keys[count - 1]) >> 32);
  return true;
}

static bool look_further(struct horizon *horizon, const uint32_t *nearer, uint32_t *looks,
                         struct effort *effort) {
  const struct lts *lts = &horizon->contest->lts;
  bool is_well = true;
  for (state_index state = 0; is_well && state < lts->state_count; state++) {
    is_well = effort_steps(effort, lts_degree(lts, state));
    for (struct edge_range rest = lts_edges(lts, state); rest.first < rest.end;) {
      const struct edge_range run = edges_take_run(&rest);
      if (!contest_is_silent(horizon->contest, run.first->label))
        is_well &= add_run(horizon, run.first->label, run, nearer, &looks[state]);
    }
  }
  const struct edge *silent = horizon->silent_edges.items;
  for (struct edge_range rest = {silent, silent + horizon->silent_edges.count};
       is_well && rest.first < rest.end;) {
    const struct edge_range run = edges_take_run(&rest);
    is_well = add_run(horizon, INTERNAL, run, looks, &looks[run.first->label]);
  }
  return is_well;
}

bool horizon_extend(struct horizon *horizon) {
  const struct contest *contest = horizon->contest;
  const state_index count = contest->lts.state_count;
  struct effort effort = {.allowance = contest->effort->allowance, .is_quiet = true};
  if (horizon->distance == FURTHEST_HORIZON)
    return false;
  if (horizon->distance == 0) {
    horizon->looks[0] = effort_allocate(&effort, count, sizeof(uint32_t));
    if (!horizon->looks[0] || !(contest_is_strong(contest) || list_silent_edges(horizon, &effort)))
      return false;
  }
  const uint32_t *nearer = horizon->looks[horizon->distance++];
  uint32_t *looks = horizon->looks[horizon->distance] =
      effort_allocate(&effort, count, sizeof *looks);
  return looks && look_further(horizon, nearer, looks, &effort);
}

void horizon_free(struct horizon *horizon) {
  for (size_t i = 0; i < COUNT_OF(horizon->looks); i++)
    free(horizon->looks[i]);
  free(horizon->silent_edges.items);
  free(horizon->keys.items);
}
