/* Sorts edges, and finds them by bisection. */
#include "tools/lts/edges.h"

#include <stdlib.h>

#include "base/compare.h"

static uint64_t rank_of(struct edge edge) {
  return (uint64_t)edge.label << 32 | edge.target;
}

static int compare_edges(const void *left, const void *right) {
  const uint64_t a = rank_of(*(const struct edge *)left);
  const uint64_t b = rank_of(*(const struct edge *)right);
  return COMPARE(a, b);
}

void edges_put_in_order(struct edge *edges, size_t count) {
  size_t in_order = 1;
  while (in_order < count && rank_of(edges[in_order - 1]) <= rank_of(edges[in_order]))
    in_order++;
  if (in_order < count)
    qsort(edges, count, sizeof *edges, compare_edges);
}

const struct edge *edges_first_from(struct edge_range edges, struct edge least) {
  while (edges.first < edges.end) {
    const struct edge *middle = edges.first + (edges.end - edges.first) / 2;
    if (rank_of(*middle) < rank_of(least))
      edges.first = middle + 1;
    else
      edges.end = middle;
  }
  return edges.first;
}

struct edge_range edges_labelled(struct edge_range edges, label_id label) {
  edges.first = edges_first_from(edges, (struct edge){label, 0});
  edges.end = edges_first_from(edges, (struct edge){label, NO_STATE});
  return edges;
}

bool edges_include(struct edge_range edges, struct edge edge) {
  const struct edge *found = edges_first_from(edges, edge);
  return found < edges.end && rank_of(*found) == rank_of(edge);
}
