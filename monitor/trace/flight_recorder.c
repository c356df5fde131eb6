/* What a recorder does besides, when it keeps only its latest rounds. */
#include "monitor/trace/flight_recorder.h"

#include "monitor/trace/recorder_state.h"

void vd__recorder_remind(struct recorder_lane *lane, const struct event *event) {
  if (!needs_reminder(lane, event))
    return;
  vd__record(lane, &(struct event){.verb = VERB_CUE,
                                   .cue = CUE_REMINDER,
                                   .from = event->from,
                                   .to = event->to,
                                   .message = event->message,
                                   .arguments = event->arguments,
                                   .argument = event->passage->stamp,
                                   .value = event->mode,
                                   .stamp = MAX(event->stamp, event->passage->stamp)});
}

void vd__recorder_enrol(struct recorder_lane *lane, const struct event *event) {
  if (needs_enrolment(lane, event) && !vd__census_note(&lane->recorder->window.census, event))
    vd__recorder_give_up(lane);
}

static void ask_for_save(struct recorder *recorder, enum save_cause cause) {
  uv_mutex_lock(&recorder->mutex);
  recorder->save_order.causes |= 1U << cause;
  uv_mutex_unlock(&recorder->mutex);
  vd__recorder_demand(recorder, DEMAND_NOW);
}

bool vd__recorder_save_soon(struct recorder *recorder, enum save_cause cause) {
  const bool is_admitted = vd__saver_admit(recorder->saver, cause);
  if (is_admitted)
    ask_for_save(recorder, cause);
  return is_admitted;
}

bool vd__recorder_save(struct recorder *recorder, enum save_cause cause) {
  ask_for_save(recorder, cause);
  vd__recorder_flush(recorder);
  return vd__saver_drain(recorder->saver);
}

void vd__recorder_end_run(struct recorder *recorder) {
  uv_mutex_lock(&recorder->mutex);
  recorder->save_order.has_run_ended = true;
  uv_mutex_unlock(&recorder->mutex);
}

void vd__recorder_keep_round(struct recorder *recorder, struct watermark mark, uint64_t highest) {
  vd__output_stage_watermark(&recorder->output, mark);
  vd__window_keep(&recorder->window, &recorder->output, highest);
  clock_set(&recorder->commons.aged, mark.clock);
}

void vd__recorder_queue_save(struct recorder *recorder, struct save_order order) {
  const enum ending failure = recorder->output.ending;
  const enum ending usual = order.has_run_ended ? ENDING_COMPLETE : ENDING_SAVED;
  vd__saver_queue(recorder->saver, vd__window_snapshot(&recorder->window), order.causes,
                  failure == ENDING_COMPLETE ? usual : failure);
}
