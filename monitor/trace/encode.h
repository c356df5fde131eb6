/* Turns events into records. */
#ifndef MONITOR_TRACE_ENCODE_H
#define MONITOR_TRACE_ENCODE_H

#include "monitor/trace/format.h"

/* The most bytes that the record of `event` can take. */
size_t vd__record_size_bound(const struct event *event);

/* Writes the record of a stamped event at `at`, advances `baseline`, and returns its end. */
uint8_t *vd__record_encode(uint8_t *at, struct baseline *baseline, const struct event *event);

#endif
