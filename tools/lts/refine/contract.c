/* Makes one state of each cycle of internal edges. */
#include "tools/lts/refine/stages.h"

/* Counts the edges of each cycle while there is no room for them, and otherwise places them. */
static inline void contract_edges(const struct lts *lts, const state_index *cycle_of,
                                  bool marks_divergence, struct lts *contracted) {
  for (state_index state = lts->state_count; state-- > 0;) {
    const state_index source = cycle_of[state];
    LTS_FOR_EACH_EDGE (edge, lts, state) {
      const bool is_loop = edge->label == INTERNAL && cycle_of[edge->target] == source;
      if (is_loop && !marks_divergence)
        continue;
      if (contracted->edges)
        contracted->edges[--contracted->first_edge[source]] =
            (struct edge){is_loop ? lts->label_count : edge->label, cycle_of[edge->target]};
      else
        contracted->first_edge[source]++;
    }
  }
}

bool contract_cycles(const struct lts *lts, bool marks_divergence, struct effort *effort,
                     struct lts *contracted, state_index **cycle_of) {
  struct partition cycles;
  const bool is_found = lts_find_cycles(lts, true, effort, &cycles);
  *cycle_of = cycles.classes;
  *contracted = (struct lts){0};
  if (!is_found)
    return false;
  *contracted = (struct lts){
      cycles.count, cycles.classes[lts->initial], lts->label_count + marks_divergence,
      .first_edge = effort_allocate(effort, (size_t)cycles.count + 1, sizeof(edge_index))};
  if (!contracted->first_edge)
    return false;
  contract_edges(lts, cycles.classes, marks_divergence, contracted);
  lts_sum_degrees(contracted);
  contracted->edges = effort_allocate(effort, lts_edge_count(contracted), sizeof(struct edge));
  if (contracted->edges)
    contract_edges(lts, cycles.classes, marks_divergence, contracted);
  return contracted->edges != NULL;
}
