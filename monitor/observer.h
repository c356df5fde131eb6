/* The monitor as a running program sees it: one place to hand events to, which checks them, records
 * them, or both. Events are checked on the thread that made them, so none is queued or lost. */
#ifndef MONITOR_OBSERVER_H
#define MONITOR_OBSERVER_H

#include "monitor/event.h"
#include "monitor/onlooker.h"
#include "monitor/reporter.h"
#include "monitor/secret.h"
#include "monitor/ticker.h"
#include "monitor/trace/flight_recorder.h"

struct observer;
struct observer_lane;

typedef bool observe_function(struct observer_lane *lane, struct event *event);

struct observer_lane {
  observe_function *observe; /* chosen once, so that no event asks how the run is observed */
  struct observer *observer;
  struct checker_lane *checker;   /* or NULL */
  struct recorder_lane *recorder; /* or NULL */
  struct ticker_lane *ticker;     /* or NULL */
};

struct observer_options {
  const struct schema *schema; /* must outlive the observer */
  struct reporter *reporter;   /* the same */
  struct unit *specs;          /* the same, or NULL to load those of the settings */
  size_t lane_count;
  bool has_virtual_time; /* so that only vd__observer_tick moves the clock, which starts at 0 */

  /* Or NULL. With one, only one thread at a time may be in the observer, a trace has the order in
   * which the events came, and neither a spec nor a trace is needed. It must outlive the observer.
   */
  struct onlooker *onlooker;

  /* Fails a component whose deadline passed while no event was being observed. It runs on a
   * background thread, with no lock held. */
  void (*fail)(vd_ref component, void *data);
  void *data;
};

/* Observes what `config` asks for. Fails with VD_ENOMEM or VD_ESYSTEM, or with VD_ESPEC or
 * VD_ETRACE and a report. */
int vd__observer_open(const vd_config *config, const struct observer_options *options,
                      struct observer **opened);

/* Ends the run, reports its open obligations, frees the observer and returns the verdict. */
vd_exit_status vd__observer_close(struct observer *observer);

/* One thread at a time may use a lane. */
struct observer_lane *vd__observer_lane(struct observer *observer, size_t index);

/* Takes an event whose stamp is the latest of its causes', and gives it its own. The caller keeps
 * the promises that check/checker.h lists, and so may hold a spinlock. False if there is nothing
 * for vd__observer_settle to do. */
static inline bool observer_take(struct observer_lane *lane, struct event *event) {
  return lane->observe(lane, event);
}

/* The verbs that a spec or a law looks at, of the events that involve an actor that cannot stop
 * meanwhile. They are the same for all its life. An onlooker looks at all. */
uint32_t vd__observer_interest(const struct observer_lane *lane, vd_ref actor);

/* Whether the order in which mail arrives at such an actor matters to some spec. */
bool vd__observer_watches_arrivals(const struct observer_lane *lane, vd_ref actor);

/* In a run that is recorded, a quick way for an event or a cue that is of no such interest. It
 * makes no barrier, and leaves nothing to settle. If it is false it has done nothing. */
static ALWAYS_INLINE bool observer_try_record(struct recorder_lane *lane, struct event *event) {
  const struct fields *fields = record_fields(event);
  return LIKELY(!(fields && needs_sealing(fields, lane->commons->hides_addresses)) &&
                !needs_reminder(lane, event) && !needs_enrolment(lane, event)) &&
         lane_try_record(lane, event);
}

/* With virtual time, while no other lane is in use: moves the clock to `now`, or dates by it what
 * was opened since the last tick. Returns when the next deadline falls due, which is later, or
 * NEVER. vd__observer_settle follows it. */
instant vd__observer_tick(struct observer_lane *lane, instant now);

/* From any thread: how many violations have been reported. */
uint64_t vd__observer_violations(const struct observer *observer);

/* For the events so far. It stands even if there was no memory for a report. */
vd_exit_status vd__observer_verdict(const struct observer *observer);

/* Orders the lane's events so far before all that follow, for a cause that is no event. Another
 * thread may be using the lane. */
void vd__observer_barrier(struct observer_lane *lane);

/* The same for one event, on whichever lane it was. */
void vd__observer_barrier_after(struct observer_lane *lane, uint64_t stamp);

/* Has a flight recorder save its events for an actor's failure, and does not wait. */
void vd__observer_note_failure(struct observer *observer);

/* What vd_save_trace does and returns, with no lock held. */
int vd__observer_save(struct observer *observer, bool may_wait);

/* As observer_take, for a cue in a run that is recorded. vd__recorder_pace follows it. */
void vd__observe_cue(struct observer_lane *lane, struct event *cue);

/* Follows observer_take once no lock is held: reports what was found, and reacts to it. Returns a
 * component that must fail, and is then to be called again, or else the null reference. */
vd_ref vd__observer_settle(struct observer_lane *lane);

#endif
