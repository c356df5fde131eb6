/* A flight recorder is a recorder that keeps only the latest events, in memory, and saves them when
 * it is told to. These functions are for no other. */
#ifndef MONITOR_TRACE_FLIGHT_RECORDER_H
#define MONITOR_TRACE_FLIGHT_RECORDER_H

#include "monitor/trace/recorder_lane.h"

enum save_cause { SAVE_FOR_VIOLATION, SAVE_FOR_FAILURE, SAVE_FOR_REQUEST, SAVE_CAUSE_COUNT };

/* Each event is shown to the first just before vd__record, and to the second just after. They keep
 * what a reader will need if the event's emit, or the creation of its actors, is lost. */
void vd__recorder_remind(struct recorder_lane *lane, const struct event *event);
void vd__recorder_enrol(struct recorder_lane *lane, const struct event *event);

/* Whether those two have anything to do. These take a lane of any recorder. */

/* An emit from this round is lost only with all but the first round or two of what follows it. A
 * stale watermark only leaves out a reminder. */
static ALWAYS_INLINE bool needs_reminder(const struct recorder_lane *lane,
                                         const struct event *event) {
  return event->passage && event->verb != VERB_EMIT &&
         stamp_clock(event->passage->stamp) <= clock_read(&lane->commons->aged);
}

static ALWAYS_INLINE bool needs_enrolment(const struct recorder_lane *lane,
                                          const struct event *event) {
  return (event->verb == VERB_CREATE || event->verb == VERB_STOP) && lane->commons->keeps_census;
}

/* Has the events so far saved, and does not wait. False if that cause has come too often lately. */
bool vd__recorder_save_soon(struct recorder *recorder, enum save_cause cause);

/* Saves them however often it has, and waits. False if that failed. No lock may be held. */
bool vd__recorder_save(struct recorder *recorder, enum save_cause cause);

/* Says that no event will follow, so that a later save ends as the run did. */
void vd__recorder_end_run(struct recorder *recorder);

#endif
