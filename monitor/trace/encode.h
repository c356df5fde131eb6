/* Turns events into records. */
#ifndef MONITOR_TRACE_ENCODE_H
#define MONITOR_TRACE_ENCODE_H

#include "monitor/trace/format.h"

/* A record apart from its payload and its name: a tag, two references and five more numbers. */
enum { ENVELOPE_SIZE_BOUND = 1 + 7 * VARINT_SIZE_LIMIT };

/* The most bytes that the record of `event` can take. */
size_t vd__record_size_bound(const struct event *event);

/* Writes the record of a stamped event at `at`, advances `baseline`, and returns its end. */
uint8_t *vd__record_encode(uint8_t *at, struct baseline *baseline, const struct event *event);

/* The same for a create that was encoded before, from a baseline with its own clock and the slot of
 * its parent. It grows by less than ENVELOPE_SIZE_BOUND. */
uint8_t *vd__record_rebase(uint8_t *at, struct baseline *baseline, uint64_t stamp, vd_ref parent,
                           const uint8_t *create, size_t size);

#endif
