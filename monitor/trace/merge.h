/* Turns the frames of a trace into batches of its events, in order. Not thread-safe. */
#ifndef MONITOR_TRACE_MERGE_H
#define MONITOR_TRACE_MERGE_H

#include "monitor/trace/decode.h"
#include "monitor/trace/input.h"

/* All zeroes but for `input` and `decoder` is a merger at the first block. */
struct merger {
  struct input input;
  struct decoder decoder;
  ARRAY(struct block *) heap;
  size_t open_size;
  uint64_t watermark;
  vd_duration longest; /* the time of the last watermark */
  const char *why_cut;
  bool lacks_beginning;

  /* Unless it is NULL, a batch stays empty rather than wait for a frame, and the merger stalls. */
  bool (*is_ready)(int descriptor);
  bool has_stalled;
};

/* Fills an empty batch, and waits for input only before its first event. No batch follows one whose
 * status is not READER_EVENT. */
void vd__merger_fill(struct merger *merger, struct batch *batch);

void vd__merger_free(struct merger *merger);

#endif
