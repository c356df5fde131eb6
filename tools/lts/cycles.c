/* Tarjan's search, which closes each component after all that it leads to. */
#include "tools/lts/cycles.h"

#include <stdlib.h>

/* A mark is 0, then the least place on the stack that its state is known to reach, from 1, and at
 * last this plus its cycle. */
#define CLOSED (MOST_STATES + 1)

struct frame {
  state_index place; /* of its state on the stack */
  edge_index next;
};

struct search {
  const struct lts *lts;
  bool are_internal;
  state_index *marks;
  state_index *stack;
  state_index height;
  struct frame *path;
  state_index depth;
  state_index cycle_count;
};

static void enter(struct search *search, state_index state) {
  search->path[search->depth++] = (struct frame){search->height, search->lts->first_edge[state]};
  search->stack[search->height++] = state;
  search->marks[state] = search->height;
}

/* Goes on from the end of the path, until that is longer or shorter. */
static void advance(struct search *search) {
  const struct lts *lts = search->lts;
  struct frame *frame = &search->path[search->depth - 1];
  const state_index state = search->stack[frame->place];
  for (; frame->next < lts->first_edge[state + 1]; frame->next++) {
    const struct edge edge = lts->edges[frame->next];
    if (edge.label != INTERNAL && search->are_internal)
      continue;
    if (search->marks[edge.target] == 0) {
      enter(search, edge.target);
      return;
    }
    search->marks[state] = MIN(search->marks[state], search->marks[edge.target]);
  }
  search->depth--;
  if (search->marks[state] > frame->place) {
    while (search->height > frame->place)
      search->marks[search->stack[--search->height]] = CLOSED + search->cycle_count;
    search->cycle_count++;
  }
}

bool lts_find_cycles(const struct lts *lts, bool are_internal, struct effort *effort,
                     struct partition *cycles) {
  const state_index count = lts->state_count;
  struct search search = {lts, are_internal,
                          .marks = effort_allocate(effort, count, sizeof(state_index)),
                          .stack = effort_allocate(effort, count, sizeof(state_index)),
                          .path = effort_allocate(effort, count, sizeof(struct frame))};
  bool is_well = search.marks && search.stack && search.path;
  for (state_index state = 0; is_well && state < count; state++) {
    if (search.marks[state] == 0)
      enter(&search, state);
    while (is_well && search.depth > 0) {
      advance(&search);
      is_well = effort_steps(effort, 1);
    }
  }
  for (state_index state = 0; is_well && state < count; state++)
    search.marks[state] -= CLOSED;
  free(search.stack);
  free(search.path);
  *cycles = (struct partition){search.marks, search.cycle_count};
  return is_well;
}
