/* Turns records back into events. It takes them in the trace's order. Not thread-safe. */
#ifndef MONITOR_TRACE_DECODE_H
#define MONITOR_TRACE_DECODE_H

#include "monitor/trace/batch.h"
#include "monitor/trace/flights.h"

/* All zeroes but for the first three is a new decoder. Its owner frees the flights. */
struct decoder {
  const struct schema *schema;
  uint32_t version;
  bool keeps_cues;
  uint64_t event_count;
  uint64_t last_stamp;
  uint64_t horizon;  /* the highest stamp that the trace may lack, or 0 */
  uint64_t referred; /* the stamp of the last emit that a record referred to */
  instant time;      /* of the last tick */
  struct flights flights;
};

enum halt {
  HALT_ENOUGH,  /* the batch is full, or the watermark is reached */
  HALT_SPENT,   /* the first block has no records left */
  HALT_PROBLEM, /* it is in the first block's cursor, and nothing more can be decoded */
};

/* Adds events to `batch` from a heap of blocks that is not empty. They point into the blocks. */
enum halt vd__decode(struct decoder *decoder, struct block **heap, size_t block_count,
                     uint64_t watermark, struct batch *batch);

#endif
