/* The latest rounds of a recording, in memory. */
#include "monitor/trace/window.h"

#include <stdlib.h>

/* The event that a snapshot is taken for is in one of the last two rounds, and the horizon may lie
 * anywhere in the first that is kept. */
enum { FEWEST_ROUNDS = 3 };

struct kept_round {
  struct link link;
  _Atomic(size_t) holds; /* by the window, and by snapshots */
  uint64_t highest;
  size_t size;
  uint8_t frames[];
};

static void release(struct kept_round *round) {
  /* Acquire and release: pairs with the other releases, so that the last comes after every use. */
  if (atomic_fetch_sub_explicit(&round->holds, 1, memory_order_acq_rel) == 1)
    free(round);
}

static void drop_oldest(struct window *window) {
  struct kept_round *round = CONTAINER_OF(window->rounds.first, struct kept_round, link);
  list_remove(&window->rounds, &round->link);
  window->round_count--;
  window->size -= sizeof *round + round->size;
  window->horizon = MAX(window->horizon, round->highest);
  release(round);
}

void vd__window_keep(struct window *window, struct output *output, uint64_t highest) {
  const size_t size = output->staged.count;
  struct kept_round *round = output->ending ? NULL : malloc(sizeof *round + size);
  if (!round) {
    vd__output_fail(output, ENDING_NO_MEMORY);
    return;
  }
  *round = (struct kept_round){.holds = 1, .highest = highest, .size = size};
  memcpy(round->frames, output->staged.items, size);
  vd__output_unstage(output);
  list_append(&window->rounds, &round->link);
  window->round_count++;
  window->size += sizeof *round + size;
  while (window->size + vd__census_advance(&window->census, window->horizon) > window->size_limit &&
         window->round_count > FEWEST_ROUNDS)
    drop_oldest(window);
}

struct snapshot *vd__window_snapshot(struct window *window) {
  struct snapshot *snapshot =
      malloc(sizeof *snapshot + window->round_count * sizeof(struct kept_round *));
  if (!snapshot)
    return NULL;
  *snapshot = (struct snapshot){.census = &window->census, .horizon = window->horizon};
  for (struct link *link = window->rounds.first; link; link = link->next) {
    struct kept_round *round = CONTAINER_OF(link, struct kept_round, link);
    /* Relaxed: the window has it in hand. */
    atomic_fetch_add_explicit(&round->holds, 1, memory_order_relaxed);
    snapshot->rounds[snapshot->round_count++] = round;
  }
  if (window->horizon == 0 || vd__census_call(&window->census, window->horizon, &snapshot->called))
    return snapshot;
  vd__snapshot_free(snapshot);
  return NULL;
}

void vd__snapshot_write(struct snapshot *snapshot, struct output *output) {
  if (snapshot->horizon > 0) {
    vd__roll_write(&snapshot->called, snapshot->horizon, output);
    vd__output_mark_horizon(output);
  }
  for (size_t i = 0; i < snapshot->round_count && output->ending == ENDING_COMPLETE; i++)
    vd__output_copy(output, snapshot->rounds[i]->frames, snapshot->rounds[i]->size);
}

void vd__snapshot_free(struct snapshot *snapshot) {
  for (size_t i = 0; i < snapshot->round_count; i++)
    release(snapshot->rounds[i]);
  vd__roll_free(snapshot->census, &snapshot->called);
  free(snapshot);
}

void vd__window_free(struct window *window) {
  LIST_FOR_EACH_REMOVING (struct kept_round, kept, &window->rounds, link)
    release(kept);
  vd__census_free(&window->census);
}
