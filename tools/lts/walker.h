/* Follows the edges of a graph that has been explored, on one thread. */
#ifndef TOOLS_LTS_WALKER_H
#define TOOLS_LTS_WALKER_H

#include "tools/lts/edges.h"
#include "tools/lts/expansion.h"
#include "tools/lts/graph.h"

struct walker {
  const struct graph *graph;
  struct expansion expansion;

  /* Of the state that was last visited, in the supplier's order. In a graph that is not whole,
   * those to states beyond it are left out, as are all of a state that it could not expand. */
  edge_array edges;
};

/* Those that return false ran out of memory, or the supplier gave up, or the graph could not
 * grow. */

/* For a graph that can be walked. Either way, walker_close follows. */
bool walker_open(struct walker *walker, const struct graph *graph);
void walker_close(struct walker *walker);

/* From NO_STATE, the edges lead to the initial states. */
bool walker_visit(struct walker *walker, state_index state);

/* Of the state that was last visited. */
static inline const part_value *walker_parts(const struct walker *walker) {
  return walker->expansion.parts;
}

/* A run of a graph. Its first edge leads to an initial state. All zeroes is empty, and its owner
 * frees the edges' items. */
struct path {
  edge_array edges;
  size_t loop_length; /* the last so many edges repeat for ever; 0 if it is finite */
};

/* For a check that has failed: of the shortest paths to a state in which it does, the first in the
 * supplier's order. It is empty if that was in making the initial states. */
bool walker_find_failure(struct walker *walker, check_id check, struct path *path);

#endif
