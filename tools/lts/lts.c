/* Sorts edges by their sources. */
#include "tools/lts/lts.h"

#include <stdlib.h>

void lts_free(struct lts *lts) {
  free(lts->first_edge);
  free(lts->edges);
  *lts = (struct lts){0};
}

void lts_put_in_order(struct lts *lts) {
  for (state_index state = 0; state < lts->state_count; state++)
    edges_put_in_order(lts->edges + lts->first_edge[state], lts_degree(lts, state));
}

bool lts_builder_grow(struct lts_builder *builder, struct effort *effort) {
  enum { FIRST_CAPACITY = 64 };
  const size_t count = builder->edges.count;
  const size_t more = MIN(count / 4 + FIRST_CAPACITY, MOST_EDGES - count);
  if (!effort_needs(effort, more > 0, CUT_SIZE) ||
      (count >= UINT16_MAX &&
       !effort_may_take(effort, more * (sizeof(struct edge) + sizeof(state_index)))) ||
      !effort_got_memory(effort, ARRAY_RESERVE(&builder->sources, more) &&
                                     ARRAY_RESERVE(&builder->edges, more)))
    return false;
  prefer_huge_pages(builder->edges.items, count * sizeof(struct edge));
  /* So that it asks again before it uses more than it has asked for. */
  builder->edges.capacity = count + more;
  return true;
}

void lts_builder_free(struct lts_builder *builder) {
  free(builder->edges.items);
  free(builder->sources.items);
  *builder = (struct lts_builder){0};
}

void lts_sum_degrees(struct lts *lts) {
  for (state_index state = 0; state < lts->state_count; state++)
    lts->first_edge[state + 1] += lts->first_edge[state];
}

static bool place_edges(struct lts *lts, struct lts_builder *builder, struct effort *effort) {
  const state_index *sources = builder->sources.items;
  const size_t count = builder->edges.count;
  bool is_sorted = count > 0;
  for (size_t i = 1; is_sorted && i < count; i++)
    is_sorted = sources[i - 1] <= sources[i];
  for (size_t i = 0; i < count; i++)
    lts->first_edge[sources[i] + is_sorted]++;
  lts_sum_degrees(lts);
  if (is_sorted) {
    lts->edges = builder->edges.items;
    builder->edges.items = NULL;
    return true;
  }
  lts->edges = effort_allocate(effort, count, sizeof *lts->edges);
  for (size_t i = count; lts->edges && i-- > 0;)
    lts->edges[--lts->first_edge[sources[i]]] = builder->edges.items[i];
  return lts->edges != NULL;
}

bool lts_build(struct lts *lts, struct lts_builder *builder, struct effort *effort) {
  lts->edges = NULL;
  lts->first_edge = effort_allocate(effort, (size_t)lts->state_count + 1, sizeof *lts->first_edge);
  const bool is_built = lts->first_edge && place_edges(lts, builder, effort);
  lts_builder_free(builder);
  return is_built;
}

bool lts_reverse(const struct lts *lts, struct effort *effort, struct lts *reverse) {
  struct lts_builder builder = {0};
  bool is_well = true;
  *reverse = (struct lts){lts->state_count, lts->initial, .label_count = lts->label_count};
  for (state_index state = 0; is_well && state < lts->state_count; state++)
    LTS_FOR_EACH_EDGE (edge, lts, state)
      is_well = is_well &&
                lts_builder_add(&builder, edge->target, (struct edge){edge->label, state}, effort);
  is_well = is_well && lts_build(reverse, &builder, effort);
  lts_builder_free(&builder);
  return is_well;
}
