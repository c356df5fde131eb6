/* The product of a graph and an automaton. A node is a state, and the phase that follows the
 * reading of its letter. So a state that the automaton cannot read has no node. */
#ifndef TOOLS_LTS_LTL_PRODUCT_H
#define TOOLS_LTS_LTL_PRODUCT_H

#include "tools/lts/ltl/buchi.h"

/* It leads to the node of its edge's target and its move's. */
struct arc {
  struct edge edge;
  move_id move;
};

typedef ARRAY(struct arc) arc_array;

struct product {
  struct effort *effort;
  struct ltl_world *world;
  struct walker *walker;
  const struct letters *letters;
  struct buchi *buchi;
  arc_array arcs; /* its owner frees them */
};

/* Sets `arcs` to those that leave a node, in an order that is the same in every run, and leaves the
 * walker at its state. From NO_STATE, they lead to the initial states. */
bool product_visit(struct product *product, state_index state, phase_id phase);

/* Adds to `arcs` those that follow an edge from a phase. */
bool product_follow(struct product *product, struct edge edge, phase_id phase);

static inline const struct move *product_move(const struct product *product, struct arc arc) {
  return &product->buchi->moves.items[arc.move];
}

/* For a grid of phases by states, the cell of the node to which an arc leads. */
static inline uint32_t *product_cell(const struct product *product, struct grid *grid,
                                     struct arc arc) {
  return grid_cell(grid, product_move(product, arc)->target, arc.edge.target);
}

#endif
