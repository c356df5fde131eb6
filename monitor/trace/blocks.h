/* The blocks of a trace that have records left, in the order of their next records. */
#ifndef MONITOR_TRACE_BLOCKS_H
#define MONITOR_TRACE_BLOCKS_H

#include <stdlib.h>

#include "monitor/trace/cursor.h"

struct block {
  uint64_t stamp;       /* of its next record */
  struct cursor cursor; /* just after that record's clock */
  bool has_precedents;  /* its version has */
  uint8_t *records;
  size_t size;
  uint64_t offset; /* in the file */
  struct block *next_spent;
  struct baseline baseline;
};

static inline void block_free(struct block *block) {
  free(block->records);
  free(block);
}

/* In a heap, each block has a lower stamp than its two children. */

static inline void sift_up(struct block **heap, size_t index) {
  struct block *moving = heap[index];
  for (; index > 0 && moving->stamp < heap[(index - 1) / 2]->stamp; index = (index - 1) / 2)
    heap[index] = heap[(index - 1) / 2];
  heap[index] = moving;
}

static inline void sift_down(struct block **heap, size_t count) {
  struct block *moving = heap[0];
  size_t index = 0;
  for (size_t child; (child = 2 * index + 1) < count; index = child) {
    child += child + 1 < count && heap[child + 1]->stamp < heap[child]->stamp;
    if (moving->stamp < heap[child]->stamp)
      break;
    heap[index] = heap[child];
  }
  heap[index] = moving;
}

/* `cursor` is the block's, or a copy that takes its place. */
static inline void take_clock(struct block *block, struct cursor *cursor) {
  const char *problem = "has a clock out of range";
  const bool is_implicit =
      block->has_precedents && cursor->at < cursor->end && *cursor->at < EXPLICIT_CLOCK;
  const uint64_t clock =
      block->baseline.clock + (is_implicit ? 1 : cursor_at_most(cursor, CLOCK_MAX, problem));
  if (UNLIKELY(clock > CLOCK_MAX)) {
    cursor_fail(cursor, problem);
    return;
  }
  block->baseline.clock = clock;
  block->stamp = stamp_make(clock, stamp_lane(block->stamp));
}

#endif
