/* The monitor as a running program sees it. */
#include "monitor/observer.h"

#include <stdlib.h>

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
  observer->checker = vd__checker_create(observer->unit, lane_count);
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
    vd__check_finish(lane->checker, 0, true);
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
  const bool asks_for_barrier = lane->checker && vd__check_begin(lane->checker, event);
  if (lane->recorder) {
    vd__record(lane->recorder, event);
    /* Any thread can see that an actor exists or has gone, with no message to carry the stamp. */
    if (asks_for_barrier || event->verb == VERB_CREATE || event->verb == VERB_STOP)
      vd__recorder_barrier(lane->recorder);
  }
  return (lane->checker && vd__check_end(lane->checker, event)) || lane->recorder;
}

void vd__observer_barrier(struct observer_lane *lane) {
  if (lane->recorder)
    vd__recorder_barrier(lane->recorder);
}

vd_ref vd__observer_settle(struct observer_lane *lane) {
  const struct observer *observer = lane->observer;
  if (lane->recorder)
    vd__recorder_pace(lane->recorder);
  bool must_abort = false;
  for (struct finding *finding;
       lane->checker && (finding = vd__checker_take_finding(lane->checker));) {
    vd__report(observer->reporter, &finding->report);
    const bool is_violation = finding->report.level == VD_REPORT_VIOLATION;
    const vd_ref subject = finding->subject;
    free(finding);
    if (is_violation && observer->reaction == VD_ON_VIOLATION_FAIL && !vd_ref_is_null(subject))
      return subject;
    must_abort |= is_violation && observer->reaction == VD_ON_VIOLATION_ABORT;
  }
  if (must_abort) {
    if (observer->recorder)
      vd__recorder_flush(observer->recorder);
    abort();
  }
  return (vd_ref){0};
}
