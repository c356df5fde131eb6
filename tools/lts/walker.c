/* Makes edges again, and finds shortest paths with no record of parents: a path is shortest if each
 * edge leads to the next level. */
#include "tools/lts/walker.h"

#include <stdlib.h>

bool walker_open(struct walker *walker, const struct graph *graph) {
  *walker = (struct walker){.graph = graph};
  return expansion_open(&walker->expansion, graph->space, &graph->store);
}

void walker_close(struct walker *walker) {
  expansion_close(&walker->expansion);
  free(walker->edges.items);
}

bool walker_visit(struct walker *walker, state_index state) {
  const struct graph *graph = walker->graph;
  struct successors *out = &walker->expansion.successors;
  out->count = out->failures.count = walker->edges.count = 0;
  out->is_cramped = false;
  if (!graph->growing)
    expansion_add(&walker->expansion, state, graph->level_ends.items[graph_level_of(graph, state)]);
  else if (!graph_extend(graph->growing, &walker->expansion, state))
    return false;
  const size_t width = graph->store.packing.width;
  if (out->has_given_up || !ARRAY_RESERVE(&walker->edges, out->count))
    return false;
  for (size_t i = 0; !graph->growing && i < out->count; i++)
    store_prefetch(&graph->store, out->keys + i * width);
  for (size_t i = 0; !out->is_cramped && i < out->count; i++) {
    const state_index target = store_find(&graph->store, out->keys + i * width);
    if (target != NO_STATE)
      walker->edges.items[walker->edges.count++] = (struct edge){out->labels[i], target};
  }
  return true;
}

static bool walker_has_failed(const struct walker *walker, check_id check) {
  const struct successors *out = &walker->expansion.successors;
  for (size_t i = 0; i < out->failures.count; i++)
    if (out->failures.items[i] == check)
      return true;
  return false;
}

/* A depth-first search. */
struct descent {
  struct walker *walker;
  edge_array untried; /* the last goes first */
  uint8_t *seen;      /* a bit for each state */
};

static bool push_edges_onwards(struct descent *descent, level_number level) {
  const struct walker *walker = descent->walker;
  bool has_memory = true;
  for (size_t i = walker->edges.count; i-- > 0;)
    if (walker->edges.items[i].target >= walker->graph->level_ends.items[level])
      has_memory &= ARRAY_PUSH(&descent->untried, walker->edges.items[i]);
  return has_memory;
}

/* False if there is none. */
static bool pop_unseen(struct descent *descent, struct edge *edge) {
  while (descent->untried.count > 0) {
    *edge = descent->untried.items[--descent->untried.count];
    uint8_t *byte = &descent->seen[edge->target / 8];
    const uint8_t bit = (uint8_t)(1U << edge->target % 8);
    if (!(*byte & bit)) {
      *byte |= bit;
      return true;
    }
  }
  return false;
}

bool walker_find_failure(struct walker *walker, check_id check, struct path *path) {
  const struct graph *graph = walker->graph;
  const level_number goal = graph->failed_at[check];
  struct descent descent = {walker, .seen = calloc(graph_state_count(graph) / 8 + 1, 1)};
  *path = (struct path){0};
  bool is_well =
      descent.seen && ARRAY_RESERVE(&path->edges, goal) && walker_visit(walker, NO_STATE);
  for (level_number level = 0; is_well && !(level == goal && walker_has_failed(walker, check));) {
    struct edge edge;
    is_well = (level == goal || push_edges_onwards(&descent, level)) &&
              pop_unseen(&descent, &edge) && walker_visit(walker, edge.target);
    if (is_well) {
      path->edges.count = level = graph_level_of(graph, edge.target);
      path->edges.items[level - 1] = edge;
    }
  }
  free(descent.untried.items);
  free(descent.seen);
  return is_well;
}
