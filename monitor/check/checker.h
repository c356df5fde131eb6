/* Runs a unit's specs and the actor laws over events, live or from a trace.
 *
 * The checker works out who sees each event, and steps their instances on the caller's thread. Each
 * thread has a lane. Live, the producer of events promises that:
 *   - the events of one actor's turns do not overlap, and
 *   - a slot's create, its stop, and every emit to it exclude one another, through a lock that is
 *     taken before vd__check_begin. */
#ifndef MONITOR_CHECK_CHECKER_H
#define MONITOR_CHECK_CHECKER_H

#include "monitor/lang/unit.h"
#include "monitor/note.h"
#include "vedette/report.h"

struct checker;
struct checker_lane;

/* A violation, or something that could not be checked. The strings live as long as it does. */
struct finding {
  struct finding *next;
  vd_report report;
  const char *blame; /* "component" or "environment"; NULL unless it is a violation */
  const char *path;  /* of `subject`; NULL if that is null */
  vd_ref subject;    /* the actor or component that the spec watches; null for a whole run */
  uint64_t event;    /* the number of the event at fault, or 0 */
  uint64_t since;    /* the number of the event that opened an obligation, or 0 */
};

/* `unit` must outlive the checker. With no specs it only keeps track of names. NULL if memory ran
 * out. */
struct checker *vd__checker_create(const struct unit *unit, size_t lane_count);
void vd__checker_free(struct checker *checker);

struct checker_lane *vd__checker_lane(struct checker *checker, size_t index);

/* Checks one event in two halves. The first locks all who see it, and raises its stamp to theirs.
 * The second steps them, unlocks, and returns true if the lane has findings. A recorder stamps the
 * event in between, so that the trace has the order that each instance saw. */
void vd__check_begin(struct checker_lane *lane, struct event *event);
bool vd__check_end(struct checker_lane *lane, const struct event *event);

/* Ends the run after its last event, which had the given number. Obligations that are still open
 * are violations if the run is complete, and inconclusive if it was cut. */
void vd__check_finish(struct checker_lane *lane, uint64_t last_event, bool is_complete);

/* The lane's oldest finding, which the caller frees with free(), or NULL. */
struct finding *vd__checker_take_finding(struct checker_lane *lane);

/* VD_EXIT_PASS, VD_EXIT_VIOLATION or VD_EXIT_INCONCLUSIVE, for what has been seen so far. */
vd_exit_status vd__checker_verdict(const struct checker *checker);

/* Names the actors that the checker has seen created, from any thread. */
struct namer *vd__checker_namer(struct checker *checker);

#endif
