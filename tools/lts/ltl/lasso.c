/* Builds a lasso in legs, each found breadth-first: to the nearest accepting component, within that
 * to the nearest arc that pays a debt until none is left, and back. */
#include "tools/lts/ltl/lasso.h"

#include <stdlib.h>
#include <string.h>

#include "tools/lts/ltl/components.h"
#include "tools/lts/ltl/debts.h"

enum aim { AIM_COMPONENT, AIM_PAYMENT, AIM_RETURN };

struct step {
  struct arc arc;
  uint32_t parent; /* its place in the queue */
};

struct builder {
  struct product *product;
  struct grid *marks;
  struct path *lasso;
  struct arc last;      /* of the lasso so far */
  const uint32_t *knot; /* the mark of the node at which the loop begins */
  uint64_t *debts;
  part_value *parts;
  uint32_t leg;
  struct grid seen; /* the last leg that reached each node */
  ARRAY(struct step) queue;
};

static bool pay_by_target(struct builder *builder, struct arc arc) {
  const struct state_store *store = &builder->product->walker->graph->store;
  key_unpack(store_key(store, arc.edge.target), &store->packing, builder->parts);
  return debts_pay_by_state(builder->product, builder->debts, builder->parts);
}

/* No earlier arc of a leg can pay anything, so only its last need be counted. */
static bool ends_leg(struct builder *builder, enum aim aim, struct arc arc, const uint32_t *mark,
                     bool is_new) {
  if (aim != AIM_PAYMENT)
    return aim == AIM_COMPONENT ? *mark >= FIRST_ACCEPTING : mark == builder->knot;
  const bool has_paid = debts_pay_by_arc(builder->product, builder->debts, arc);
  return (is_new && pay_by_target(builder, arc)) || has_paid;
}

/* Appends the steps that lead to the last in the queue. */
static bool append_leg(struct builder *builder) {
  const struct step *steps = builder->queue.items;
  const size_t last = builder->queue.count - 1;
  edge_array *edges = &builder->lasso->edges;
  size_t length = 0;
  for (size_t i = last; i > 0; i = steps[i].parent)
    length++;
  if (!effort_got_memory(builder->product->effort, ARRAY_RESERVE(edges, length)))
    return false;
  edges->count += length;
  for (size_t i = last, place = edges->count; i > 0; i = steps[i].parent)
    edges->items[--place] = steps[i].arc.edge;
  builder->last = steps[last].arc;
  return true;
}

static bool enqueue(struct builder *builder, struct step step) {
  struct effort *effort = builder->product->effort;
  return effort_needs(effort, builder->queue.count < UINT32_MAX, CUT_SIZE) &&
         effort_got_memory(effort, ARRAY_PUSH(&builder->queue, step));
}

static bool add_leg(struct builder *builder, enum aim aim) {
  struct product *product = builder->product;
  builder->leg++;
  builder->queue.count = 0;
  if (!enqueue(builder, (struct step){builder->last, 0}))
    return false;
  for (uint32_t head = 0; head < builder->queue.count; head++) {
    const struct arc from = builder->queue.items[head].arc;
    const phase_id phase =
        from.move == NO_MOVE ? product->buchi->start : product_move(product, from)->target;
    if (!product_visit(product, from.edge.target, phase))
      return false;
    for (size_t i = 0; i < product->arcs.count; i++) {
      const struct arc arc = product->arcs.items[i];
      const uint32_t *mark = product_cell(product, builder->marks, arc);
      uint32_t *seen = product_cell(product, &builder->seen, arc);
      if (!mark || !seen)
        return false;
      if (aim != AIM_COMPONENT && *mark != *builder->knot)
        continue;
      const bool is_new = *seen != builder->leg;
      const bool is_end = ends_leg(builder, aim, arc, mark, is_new);
      *seen = builder->leg;
      if ((is_new || is_end) && !enqueue(builder, (struct step){arc, head}))
        return false;
      if (is_end)
        return append_leg(builder);
    }
  }
  /* Only a supplier whose answers change can bring it here, and then nothing is known. */
  return effort_needs(product->effort, false, CUT_SIZE);
}

static bool add_loop(struct builder *builder) {
  struct product *product = builder->product;
  const size_t stem_length = builder->lasso->edges.count;
  builder->knot = product_cell(product, builder->marks, builder->last);
  debts_begin(product, builder->debts);
  (void)pay_by_target(builder, builder->last);
  bool is_well = builder->knot != NULL;
  while (is_well && !debts_are_paid(product, builder->debts))
    is_well = add_leg(builder, AIM_PAYMENT);
  if (is_well && product_cell(product, builder->marks, builder->last) != builder->knot)
    is_well = add_leg(builder, AIM_RETURN);
  builder->lasso->loop_length = builder->lasso->edges.count - stem_length;
  return is_well;
}

/* The automaton may go round the graph's loop more than once, or settle only part of the way round.
 * This writes the same run without those repeats. */
static void tighten(struct path *lasso) {
  const struct edge *edges = lasso->edges.items;
  size_t stem_length = lasso->edges.count - lasso->loop_length;
  const struct edge *loop = edges + stem_length;
  size_t period = 1;
  while (lasso->loop_length % period != 0 ||
         memcmp(loop, loop + period, (lasso->loop_length - period) * sizeof *loop) != 0)
    period++;
  while (stem_length > 1 && edges[stem_length - 1].label == edges[stem_length + period - 1].label &&
         edges[stem_length - 2].target == edges[stem_length + period - 2].target)
    stem_length--;
  lasso->loop_length = period;
  lasso->edges.count = stem_length + period;
}

bool lasso_find(struct product *product, struct grid *marks, struct path *lasso) {
  struct effort *effort = product->effort;
  const size_t part_count = product->walker->graph->store.packing.part_count;
  struct builder builder = {product,
                            marks,
                            lasso,
                            .last = {{STUTTER, NO_STATE}, NO_MOVE},
                            .debts =
                                effort_allocate(effort, debts_width(product), sizeof(uint64_t)),
                            .parts = effort_allocate(effort, part_count, sizeof(part_value)),
                            .seen = grid_make(marks->column_count, effort)};
  *lasso = (struct path){0};
  const bool is_well =
      builder.debts && builder.parts && add_leg(&builder, AIM_COMPONENT) && add_loop(&builder);
  if (is_well)
    tighten(lasso);
  free(builder.debts);
  free(builder.parts);
  grid_free(&builder.seen);
  free(builder.queue.items);
  return is_well;
}
