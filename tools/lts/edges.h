/* The edges that leave a state, and the order by which they can be searched. */
#ifndef TOOLS_LTS_EDGES_H
#define TOOLS_LTS_EDGES_H

#include "tools/lts/space.h"
#include "tools/lts/store.h"

struct edge {
  label_id label;
  state_index target;
};

typedef ARRAY(struct edge) edge_array;

struct edge_range {
  const struct edge *first;
  const struct edge *end;
};

/* Takes off the first of some edges, and those straight after it that have its label. */
static inline struct edge_range edges_take_run(struct edge_range *edges) {
  const struct edge *first = edges->first;
  while (edges->first < edges->end && edges->first->label == first->label)
    edges->first++;
  return (struct edge_range){first, edges->first};
}

/* By label, and then by target. */
void edges_put_in_order(struct edge *edges, size_t count);

/* These take edges that are in order. */
const struct edge *edges_first_from(struct edge_range edges, struct edge least);
struct edge_range edges_labelled(struct edge_range edges, label_id label);
bool edges_include(struct edge_range edges, struct edge edge);

#endif
