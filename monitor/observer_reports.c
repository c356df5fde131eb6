/* Reports what the checker finds in a live run, and reacts: saves the trace, fails or aborts. */
#include <stdlib.h>

#include "monitor/lang/ir.h"
#include "monitor/observer_state.h"

uint64_t vd__observer_violations(const struct observer *observer) {
  /* Relaxed: pairs with report, and guards no data. */
  return atomic_load_explicit(&observer->violations, memory_order_relaxed);
}

vd_exit_status vd__observer_verdict(const struct observer *observer) {
  return observer->checker ? vd__checker_verdict(observer->checker) : VD_EXIT_PASS;
}

static void report(struct observer *observer, const struct finding *finding) {
  if (finding->report.level == VD_REPORT_VIOLATION) /* Relaxed: see vd__observer_violations. */
    atomic_fetch_add_explicit(&observer->violations, 1, memory_order_relaxed);
  vd__report(observer->options.reporter, &finding->report);
}

/* What is found at the end of the run is saved once, after the last of it. */
static void save_soon(struct observer *observer, enum save_cause cause) {
  if (observer->is_flight_recorder && !observer->has_run_ended)
    (void)vd__recorder_save_soon(observer->recorder, cause);
}

void vd__observer_note_failure(struct observer *observer) {
  save_soon(observer, SAVE_FOR_FAILURE);
}

int vd__observer_save(struct observer *observer, bool may_wait) {
  if (!observer->is_flight_recorder)
    return VD_ENOENT;
  if (may_wait)
    return vd__recorder_save(observer->recorder, SAVE_FOR_REQUEST) ? 0 : VD_ETRACE;
  return vd__recorder_save_soon(observer->recorder, SAVE_FOR_REQUEST) ? 0 : VD_EBUSY;
}

/* Reports the rest of the lane's findings too. No other thread reports a violation from here on, so
 * the trace has all that were reported. */
static _Noreturn void abort_after(struct observer_lane *lane, struct finding *finding) {
  struct observer *observer = lane->observer;
  spin_lock(&observer->last_word);
  for (; finding; finding = vd__checker_take_finding(lane->checker))
    report(observer, finding);
  if (observer->is_flight_recorder)
    (void)vd__recorder_save(observer->recorder, SAVE_FOR_VIOLATION);
  else if (observer->recorder)
    vd__recorder_flush(observer->recorder);
  vd__spool_close(observer->spool);
  abort();
}

vd_ref vd__observer_settle(struct observer_lane *lane) {
  struct observer *observer = lane->observer;
  if (lane->recorder)
    vd__recorder_pace(lane->recorder);
  struct finding *finding;
  while (lane->checker && (finding = vd__checker_take_finding(lane->checker))) {
    const bool is_violation = finding->report.level == VD_REPORT_VIOLATION;
    if (is_violation && observer->reaction == VD_ON_VIOLATION_ABORT)
      abort_after(lane, finding);
    if (is_violation) /* first, since other threads go on while it is reported */
      save_soon(observer, SAVE_FOR_VIOLATION);
    report(observer, finding);
    const vd_ref subject = finding->is_at_restart ? (vd_ref){0} : finding->subject;
    free(finding);
    if (is_violation && observer->reaction == VD_ON_VIOLATION_FAIL && !vd_ref_is_null(subject))
      return subject;
  }
  return (vd_ref){0};
}

static void report_summary(const struct observer *observer) {
  struct text text = {0};
  vd__checker_summarise(observer->checker, &text);
  if (text.length > 0)
    vd__report(observer->options.reporter, &(vd_report){.level = VD_REPORT_NOTICE,
                                                        .kind = "summary",
                                                        .message = "what each spec checked",
                                                        .text = vd__text_string(&text)});
  vd__text_free(&text);
}

static void report_if_unused(const struct observer *observer, size_t index) {
  const struct spec *spec = &observer->unit->specs[index];
  const struct tally *tally = vd__checker_tally(observer->checker, index);
  if (spec->automaton->handlers.count == 0 || tally->events > 0 || tally->doubts > 0)
    return;
  struct text message = {0};
  struct text text = {0};
  vd__text_printf(&message, "%s checked nothing: none of its events happened", spec->name);
  vd__text_printf(&text, "vedette: %s\n", vd__text_string(&message));
  vd__report(observer->options.reporter, &(vd_report){.level = VD_REPORT_NOTICE,
                                                      .kind = "unused",
                                                      .spec = spec->name,
                                                      .file = spec->span.source->name,
                                                      .line = spec->span.line,
                                                      .message = vd__text_string(&message),
                                                      .text = vd__text_string(&text)});
  vd__text_free(&text);
  vd__text_free(&message);
}

vd_exit_status vd__observer_conclude(struct observer *observer) {
  struct observer_lane *lane = &observer->lanes[0];
  const uint64_t earlier = vd__observer_violations(observer);
  vd__check_finish(lane->checker,
                   (struct run_end){.last_event = observer->last_event, .is_complete = true});
  while (!vd_ref_is_null(vd__observer_settle(lane)))
    continue;
  if (observer->is_flight_recorder && vd__observer_violations(observer) > earlier)
    (void)vd__recorder_save(observer->recorder, SAVE_FOR_VIOLATION);
  if (observer->wants_summary)
    report_summary(observer);
  for (size_t i = 0; i < observer->unit->spec_count; i++)
    report_if_unused(observer, i);
  return vd__checker_verdict(observer->checker);
}
