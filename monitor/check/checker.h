/* Runs a unit's specs and the actor laws over events, live or from a trace.
 *
 * The checker works out who sees each event, and steps their instances on the caller's thread. Each
 * thread has a lane. Live, the producer of events promises that:
 *   - one actor's own events do not overlap, in or out of a turn, unless it is the host or builtin;
 *   - a slot's create, its stop, and every emit to it exclude one another, through a lock that is
 *     taken before vd__check_begin;
 *   - an arrive counts as its target's own event. */
#ifndef MONITOR_CHECK_CHECKER_H
#define MONITOR_CHECK_CHECKER_H

#include "monitor/lang/instance/foresight.h"
#include "monitor/note.h"
#include "monitor/onlooker.h"
#include "vedette/report.h"

struct checker;
struct checker_lane;

/* One line of a finding's history. */
struct finding_event {
  uint64_t number;
  const char *text;
};

/* A violation, or something that could not be checked. All that it points to lives as long as it
 * does, and users' text in it is escaped. */
struct finding {
  struct finding *next;
  vd_report report;
  struct span span;     /* in the spec, if it is of one */
  const char *blame;    /* "component" or "environment"; NULL unless it is a violation */
  const char *path;     /* of `subject`; NULL if that is null */
  const char *key;      /* `lock = "A"`; NULL without `each` */
  const char *values;   /* `n = 90, best[i] = 110`, or NULL */
  const char *expected; /* what would have been accepted, or NULL */
  vd_ref subject;       /* the actor or component that the spec watches; null for a whole run */
  bool is_at_restart;   /* of `subject`, so that failing it again would mend nothing */
  uint64_t event;       /* the number of the event at fault, or 0 */
  uint64_t since;       /* the number of the event that opened an obligation, or 0 */
  const struct finding_event *history; /* oldest first, to the event at fault */
  size_t history_count;
};

struct checker_options {
  size_t lane_count;
  bool is_log; /* rather than a run; specs about the other get no instances */

  /* The events are those of a trace with no beginning, so the creates and stops that come first
   * are from a past with gaps. About those actors and the run, only specs with no memory are
   * checked. */
  bool lacks_beginning;

  /* The most bytes that one spec may hold; 0 for a quarter of what there is. */
  uint64_t spec_memory;

  /* Wording a failure takes a hundred times as long as checking an event. So unless this is 0, only
   * so many of one kind at one place get words on each lane, and later ones only their `report`,
   * with an empty message and text. */
  unsigned worded_repeats;
  bool omits_texts;     /* a failure's `report.text` is empty */
  bool omits_histories; /* its `history` is */

  /* At most one of these is set, for a check of several nodes: see centre.h. */
  struct namer *central_namer; /* it is the centre */
  struct checker *centre;      /* it is a node's; the centre must outlive it */
};

/* `unit` must outlive the checker. With no specs it only keeps track of names. NULL if memory ran
 * out. */
struct checker *vd__checker_create(const struct unit *unit, struct checker_options options);

/* Takes NULL too. */
void vd__checker_free(struct checker *checker);

struct checker_lane *vd__checker_lane(struct checker *checker, size_t index);

/* Checks one event in two halves. The first locks all who see it, and raises its stamp to theirs.
 * The second steps them, unlocks, and returns true if the lane has findings. A recorder stamps the
 * event in between, so that the trace has the order that each instance saw. An event that only its
 * actor's unshared specs see is stepped in the first half. */
void vd__check_begin(struct checker_lane *lane, struct event *event);
bool vd__check_end(struct checker_lane *lane, const struct event *event);

/* The first half, while no other lane is at work. It calls the onlooker's `scope` and `name`. */
void vd__check_begin_for(struct checker_lane *lane, struct event *event, struct onlooker *onlooker);

/* Both halves, for an event that is not being recorded. */
bool vd__check_event(struct checker_lane *lane, struct event *event);

/* The verbs that some spec or law looks at, of the events that involve an actor that cannot stop
 * meanwhile. A live run may leave out its react, done and resume if they are not among them; its
 * reply too, if that carries no name; and its emit, if the target has no arrive or drop either. */
uint32_t vd__checker_interest(const struct checker *checker, vd_ref actor);

/* Whether a spec that can see the mail of such an actor has a handler for arrive or drop. If not, a
 * live run may leave out the arrives of held emits to it. The laws need none. */
bool vd__checker_watches_arrivals(const struct checker *checker, vd_ref actor);

/* Moves a run's clock, while no other lane is at work: every event so far came before `now`, and
 * every later one after it. An obligation's time runs from the first tick after it was opened, so
 * a deadline can fire late, but never early. What fires is blamed on event number `last_event`.
 * True if the lane has findings. */
bool vd__check_tick(struct checker_lane *lane, instant now, uint64_t last_event);

/* When a tick next has something to do: in the past if an obligation awaits its first, and NEVER if
 * no deadline is open. It is asked while no lane is at work. */
instant vd__checker_next_due(const struct checker *checker);

/* Checks a VERB_LOG event, on the only lane. Its `time` first moves the clock, if that is later,
 * and what it opens dates from the clock exactly. True if the lane has findings. */
bool vd__check_record(struct checker_lane *lane, const struct event *record);

/* Whether the specs or the actors have outgrown the cache, which is worth asking every CHECK_REVIEW
 * events. If so it is quicker, though it changes nothing, to show each event to vd__check_foresee
 * before its turn: about CHECK_LOOKAHEAD records before in a log, and CHECK_RUN_LOOKAHEAD in a run.
 * Both are only for a checker with one lane. */
bool vd__check_wants_foresight(struct checker_lane *lane);
void vd__check_foresee(struct checker_lane *lane, const struct event *event);

enum {
  CHECK_REVIEW = 1021, /* a prime, so that it falls on every part of a pattern that repeats */
  CHECK_LOOKAHEAD = FORESIGHT_DISTANCE,
  CHECK_RUN_LOOKAHEAD = 2 * FORESIGHT_DISTANCE,
};

/* Stops all checking, since memory ran out for the lane's next event. */
void vd__checker_give_up(struct checker_lane *lane);

struct run_end {
  uint64_t last_event; /* its number */
  bool is_complete;
  vd_duration longest; /* if the clock never moved, the most that the run took; or VD_FOREVER */
};

/* Ends the run. Obligations that are still open are violations if it is complete, and inconclusive
 * if it was cut. So are deadlines that could have passed with no clock to tell. */
void vd__check_finish(struct checker_lane *lane, struct run_end end);

/* After the end: what all the instances of `unit->specs[spec]` did. */
const struct tally *vd__checker_tally(const struct checker *checker, size_t spec);

/* After the end: appends a line for each spec with its tally, and one for each of its handlers
 * that never ran. */
void vd__checker_summarise(const struct checker *checker, struct text *out);

/* The lane's oldest finding, which the caller frees with free(), or NULL. */
struct finding *vd__checker_take_finding(struct checker_lane *lane);

/* VD_EXIT_PASS, VD_EXIT_VIOLATION or VD_EXIT_INCONCLUSIVE, for what has been seen so far. */
vd_exit_status vd__checker_verdict(const struct checker *checker);

#endif
