/* Turns records back into events. It must be given them in the trace's order. Not thread-safe. */
#ifndef MONITOR_TRACE_DECODE_H
#define MONITOR_TRACE_DECODE_H

#include "monitor/trace/cursor.h"
#include "monitor/trace/flights.h"

/* All zeroes but for the first three is a new decoder. Its owner frees the flights. */
struct decoder {
  const struct schema *schema;
  uint32_t version;
  struct scratch *scratch;
  instant time;      /* of the last tick */
  uint64_t referred; /* the stamp of the last emit that a record referred to */
  struct flights flights;
};

/* Takes a record from just after its clock, and completes `event`, which has only its stamp so far.
 * It points into the scratch and the cursor's bytes. If the cursor has a problem afterwards, the
 * event is meaningless and nothing more can be decoded. */
void vd__record_decode(struct decoder *decoder, struct cursor *cursor, struct baseline *baseline,
                       struct event *event);

#endif
