/* Follows silent edges. */
#include "tools/lts/compare/contest.h"

bool contest_close(struct contest *contest, state_array *states) {
  bool *is_met = contest->is_met;
  const size_t given = states->count;
  states->count = 0;
  for (size_t i = 0; i < given; i++) {
    const state_index state = states->items[i];
    if (!is_met[state])
      states->items[states->count++] = state;
    is_met[state] = true;
  }
  for (size_t i = 0; i < states->count; i++) {
    const struct edge_range edges = lts_edges(&contest->lts, states->items[i]);
    for (const struct edge *edge = edges.first;
         edge < edges.end && contest_is_silent(contest, edge->label); edge++)
      if (!is_met[edge->target])
        is_met[edge->target] = CONTEST_PUSH(contest, states, edge->target);
  }
  for (size_t i = 0; i < states->count; i++)
    is_met[states->items[i]] = false;
  return contest_is_on(contest);
}
