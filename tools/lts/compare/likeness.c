/* Numbers states in the order of their looks, the nearest first, as words are in a dictionary. */
#include <stdlib.h>

#include "tools/lts/compare/horizon.h"
#include "tools/lts/refine/keys.h"

enum { DISTANCE = 8 };

/* The keys end with states that look alike up to the distance before. */
static void sort_from(const struct horizon *horizon, uint32_t distance, uint64_t *keys,
                      size_t count) {
  if (count <= 2 || distance > horizon->distance)
    return;
  for (size_t i = 0; i < count; i++)
    keys[i] = key_of(horizon->looks[distance][key_low(keys[i])], key_low(keys[i]));
  (void)keys_sort(keys, count);
  for (size_t first = 0, end; first < count; first = end) {
    end = keys_end_of_run(keys, count, first);
    sort_from(horizon, distance + 1, keys + first, end - first);
  }
}

/* An internal edge counts like any other, so that a difference is not seen from far along them. */
static void put_in_order(const struct contest *contest, uint64_t *order) {
  struct contest strong = *contest;
  strong.relation.equivalence = EQUIVALENCE_STRONG;
  struct horizon horizon = {.contest = &strong};
  bool is_well = true;
  while (is_well && horizon.distance < DISTANCE)
    is_well = horizon_extend(&horizon);
  for (state_index state = 0; state < contest->lts.state_count; state++)
    order[state] = state;
  if (is_well)
    sort_from(&horizon, 1, order, contest->lts.state_count);
  horizon_free(&horizon);
}

static void copy_in_order(const struct contest *contest, const uint64_t *order,
                          state_index *numbers, struct contest *copy) {
  struct lts *lts = &copy->lts;
  for (state_index state = 0; state < lts->state_count; state++)
    numbers[key_low(order[state])] = state;
  edge_index next = 0;
  for (state_index state = 0; state < lts->state_count; state++) {
    LTS_FOR_EACH_EDGE (edge, &contest->lts, key_low(order[state]))
      lts->edges[next++] = (struct edge){edge->label, numbers[edge->target]};
    lts->first_edge[state + 1] = next;
  }
  lts_put_in_order(lts);
  lts->initial = numbers[lts->initial];
  for (size_t i = 0; i < COUNT_OF(copy->rivals); i++)
    copy->rivals[i] = numbers[contest->rivals[i]];
}

bool contest_number_by_likeness(const struct contest *contest, struct contest *copy) {
  struct effort *effort = contest->effort;
  const size_t count = contest->lts.state_count;
  uint64_t *order = effort_allocate(effort, count, sizeof *order);
  if (order)
    put_in_order(contest, order);
  state_index *numbers = effort_allocate(effort, count, sizeof *numbers);
  *copy = *contest;
  copy->lts.first_edge = effort_allocate(effort, count + 1, sizeof(edge_index));
  copy->lts.edges = effort_allocate(effort, lts_edge_count(&contest->lts), sizeof(struct edge));
  const bool has_memory = order && numbers && copy->lts.first_edge && copy->lts.edges;
  if (has_memory)
    copy_in_order(contest, order, numbers, copy);
  free(order);
  free(numbers);
  return has_memory;
}
