/* Pairs edges with moves. */
#include "tools/lts/ltl/product.h"

static bool are_all_idle(const struct product *product) {
  struct ltl_world *world = product->world;
  for (uint32_t process = 0; process < world->process_count; process++)
    if (!world->is_idle(world, walker_parts(product->walker), process))
      return false;
  return true;
}

bool product_follow(struct product *product, struct edge edge, phase_id phase) {
  move_id move;
  if (!buchi_first_move(product->buchi, phase, product->letters->of_state[edge.target], &move))
    return false;
  for (; move != NO_MOVE; move = product->buchi->moves.items[move].sibling)
    if (!effort_got_memory(product->effort, ARRAY_PUSH(&product->arcs, (struct arc){edge, move})))
      return false;
  return true;
}

bool product_visit(struct product *product, state_index state, phase_id phase) {
  const edge_array *edges = &product->walker->edges;
  product->arcs.count = 0;
  if (!effort_step(product->effort) ||
      !effort_was_supplied(product->effort, walker_visit(product->walker, state)))
    return false;
  for (size_t i = 0; i < edges->count; i++)
    __builtin_prefetch(&product->letters->of_state[edges->items[i].target]);
  /* Staying comes first, so that a lasso prefers it. */
  bool is_well = state == NO_STATE || !are_all_idle(product) ||
                 product_follow(product, (struct edge){STUTTER, state}, phase);
  for (size_t i = 0; is_well && i < edges->count; i++)
    is_well = product_follow(product, edges->items[i], phase);
  return is_well;
}
