/* The monitor as a running program sees it. */
#include "monitor/observer.h"

#include <stdlib.h>

#include "base/spinlock.h"
#include "monitor/check/checker.h"
#include "monitor/trace/recorder.h"

struct observer_lane {
  struct observer *observer;
  struct checker_lane *checker;   /* or NULL */
  struct recorder_lane *recorder; /* or NULL */
};

struct observer {
  struct unit *unit;
  struct checker *checker;
  struct recorder *recorder;
  struct reporter *reporter;
  vd_reaction reaction;
  struct spinlock last_word; /* taken for good by the thread that will abort */
  struct observer_lane lanes[];
};

static int open_checker(struct observer *observer, const char *path, const struct schema *schema,
                        size_t lane_count) {
  struct text error = {0};
  observer->unit = vd__unit_load(path, schema, &error);
  if (!observer->unit)
    vd__report_error(observer->reporter, "spec", vd__text_string(&error));
  vd__text_free(&error);
  if (!observer->unit)
    return VD_ESPEC;
  if (observer->unit->spec_count == 0)
    vd__report_line(observer->reporter, VD_REPORT_NOTICE, "spec",
                    "the spec file has no spec, so nothing will be checked");
  observer->checker =
      vd__checker_create(observer->unit, (struct checker_options){.lane_count = lane_count});
  return observer->checker ? 0 : VD_ENOMEM;
}

static void report_end_of_recording(const char *reason, void *data) {
  vd__report_line(data, VD_REPORT_NOTICE, "trace", reason);
}

static int open_recorder(struct observer *observer, const vd_config *config,
                         const struct schema *schema, size_t lane_count) {
  const struct recorder_options options = {
      .path = config->trace,
      .size_limit = config->trace_max,
      .schema = schema,
      .lane_count = lane_count,
      .ended = report_end_of_recording,
      .data = observer->reporter,
  };
  struct text error = {0};
  observer->recorder = vd__recorder_open(&options, &error);
  if (!observer->recorder)
    vd__report_error(observer->reporter, "trace", vd__text_string(&error));
  vd__text_free(&error);
  return observer->recorder ? 0 : VD_ETRACE;
}

static void observer_free(struct observer *observer) {
  if (observer->checker)
    vd__checker_free(observer->checker);
  vd__unit_free(observer->unit);
  free(observer);
}

int vd__observer_open(const vd_config *config, const struct schema *schema,
                      struct reporter *reporter, size_t lane_count, struct observer **opened) {
  struct observer *observer = calloc(1, sizeof *observer + lane_count * sizeof *observer->lanes);
  if (!observer)
    return VD_ENOMEM;
  observer->reporter = reporter;
  observer->reaction = config->on_violation;
  /* The spec comes first, so that a bad one leaves no trace file behind. */
  int error = config->spec ? open_checker(observer, config->spec, schema, lane_count) : 0;
  if (!error && config->trace)
    error = open_recorder(observer, config, schema, lane_count);
  if (error) {
    observer_free(observer);
    return error;
  }
  for (size_t i = 0; i < lane_count; i++)
    observer->lanes[i] = (struct observer_lane){
        .observer = observer,
        .checker = observer->checker ? vd__checker_lane(observer->checker, i) : NULL,
        .recorder = observer->recorder ? vd__recorder_lane(observer->recorder, i) : NULL,
    };
  *opened = observer;
  return 0;
}

vd_exit_status vd__observer_close(struct observer *observer) {
  struct observer_lane *lane = &observer->lanes[0];
  vd_exit_status verdict = VD_EXIT_PASS;
  /* The trace is whole before a last violation can abort. */
  if (observer->recorder)
    vd__recorder_close(observer->recorder);
  observer->recorder = NULL;
  lane->recorder = NULL;
  if (observer->checker) {
    vd__check_finish(lane->checker, (struct run_end){.is_complete = true});
    while (!vd_ref_is_null(vd__observer_settle(lane)))
      continue;
    verdict = vd__checker_verdict(observer->checker);
  }
  observer_free(observer);
  return verdict;
}

struct observer_lane *vd__observer_lane(struct observer *observer, size_t index) {
  return &observer->lanes[index];
}

bool vd__observe(struct observer_lane *lane, struct event *event) {
  if (lane->checker)
    vd__check_begin(lane->checker, event);
  if (lane->recorder) {
    vd__record(lane->recorder, event);
    /* Any thread can see that an actor exists or has gone, with no message to carry the stamp. */
    if (event->verb == VERB_CREATE || event->verb == VERB_STOP)
      vd__recorder_barrier(lane->recorder);
  }
  return (lane->checker && vd__check_end(lane->checker, event)) || lane->recorder;
}

void vd__observer_barrier(struct observer_lane *lane) {
  if (lane->recorder)
    vd__recorder_barrier(lane->recorder);
}

/* Reports the rest of the lane's findings too. No other thread reports a violation from here on, so
 * the trace has all that were reported. */
static _Noreturn void abort_after(struct observer_lane *lane, struct finding *finding) {
  struct observer *observer = lane->observer;
  spin_lock(&observer->last_word);
  for (; finding; finding = vd__checker_take_finding(lane->checker))
    vd__report(observer->reporter, &finding->report);
  if (observer->recorder)
    vd__recorder_flush(observer->recorder);
  abort();
}

vd_ref vd__observer_settle(struct observer_lane *lane) {
  const struct observer *observer = lane->observer;
  if (lane->recorder)
    vd__recorder_pace(lane->recorder);
  struct finding *finding;
  while (lane->checker && (finding = vd__checker_take_finding(lane->checker))) {
    const bool is_violation = finding->report.level == VD_REPORT_VIOLATION;
    if (is_violation && observer->reaction == VD_ON_VIOLATION_ABORT)
      abort_after(lane, finding);
    vd__report(observer->reporter, &finding->report);
    const vd_ref subject = finding->subject;
    free(finding);
    if (is_violation && observer->reaction == VD_ON_VIOLATION_FAIL && !vd_ref_is_null(subject))
      return subject;
  }
  return (vd_ref){0};
}
