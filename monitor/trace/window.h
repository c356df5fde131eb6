/* The latest rounds of a recording, in memory, and snapshots of them. One thread keeps the window,
 * and another may have its snapshots. */
#ifndef MONITOR_TRACE_WINDOW_H
#define MONITOR_TRACE_WINDOW_H

#include "monitor/trace/census.h"

/* All zeroes but for `size_limit` is empty. */
struct window {
  uint64_t size_limit;
  struct list rounds;
  size_t round_count;
  size_t size;
  uint64_t horizon; /* every event with a higher clock is in the rounds; 0 if none was let go */
  struct census census;
};

/* The window at one moment, whose memory it shares. */
struct snapshot {
  struct census *census;
  uint64_t horizon;
  roll called;
  size_t round_count;
  struct kept_round *rounds[];
};

/* Takes the frames that `output` has staged, which are a round with no clock above `highest`, and
 * lets go of the oldest rounds to make room. Without memory, it fails the output. */
void vd__window_keep(struct window *window, struct output *output, uint64_t highest);

/* NULL if memory ran out. */
struct snapshot *vd__window_snapshot(struct window *window);

/* Writes all that goes between the declarations and the end marker. */
void vd__snapshot_write(struct snapshot *snapshot, struct output *output);

void vd__snapshot_free(struct snapshot *snapshot);

/* After every snapshot. */
void vd__window_free(struct window *window);

#endif
