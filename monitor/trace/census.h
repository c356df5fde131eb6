/* The actors that a flight recorder's trace may name, so that it can begin with their creation.
 *
 * It has each living actor, those that stopped after the horizon, the last few to stop before it,
 * and the creators of all these. Any thread may call it. */
#ifndef MONITOR_TRACE_CENSUS_H
#define MONITOR_TRACE_CENSUS_H

#include "base/list.h"
#include "base/spinlock.h"
#include "base/table.h"
#include "monitor/trace/output.h"

/* All zeroes is empty. */
struct census {
  struct spinlock lock;
  struct table living;
  struct list all;
  struct list recent; /* stopped after the horizon, about oldest first */
  struct list past;   /* stopped before it */
  size_t recent_size; /* in bytes */
  size_t past_count;
};

/* The creates and stops up to a horizon, which last until it is freed. */
typedef ARRAY(struct milestone) roll;

/* Takes a stamped create or stop. False if memory ran out. */
bool vd__census_note(struct census *census, const struct event *event);

/* Moves the horizon on. Returns how many bytes a later one could give back. */
size_t vd__census_advance(struct census *census, uint64_t horizon);

/* Fills an empty roll. False if memory ran out. It is freed either way. */
bool vd__census_call(struct census *census, uint64_t horizon, roll *called);

/* Writes a roll as rounds, of which the last has the horizon as its watermark. */
void vd__roll_write(roll *called, uint64_t horizon, struct output *output);

void vd__roll_free(struct census *census, roll *called);

/* After every roll. */
void vd__census_free(struct census *census);

#endif
