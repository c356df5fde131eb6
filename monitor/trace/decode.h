/* Turns records back into events. It must be given them in the trace's order. Not thread-safe. */
#ifndef MONITOR_TRACE_DECODE_H
#define MONITOR_TRACE_DECODE_H

#include "monitor/trace/cursor.h"
#include "monitor/trace/flights.h"

/* All zeroes but for `schema` is a new decoder. */
struct decoder {
  const struct schema *schema;
  struct flights flights;
  struct scratch scratch;
};

/* Takes a record from just after its clock, and completes `event`, which has only its stamp and
 * number so far. Its pointers last until the next call, while the cursor's bytes do. If the cursor
 * has a problem afterwards, the event is meaningless and the decoder can only be freed. */
void vd__record_decode(struct decoder *decoder, struct cursor *cursor, struct baseline *baseline,
                       struct event *event);

void vd__decoder_free(struct decoder *decoder);

#endif
