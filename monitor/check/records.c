/* Checks the records of a log, which only the specs of the whole run see. */
#include "monitor/check/lane.h"

bool vd__check_record(struct checker_lane *lane, const struct event *record) {
  struct scope *run = scope_of_run(lane->checker);
  if (UNLIKELY(!run))
    return false;
  const instant before = lane->witness.now;
  const instant now = lane->witness.now = MAX(before, record->time);
  if (UNLIKELY((before == UNTIMED || now >= run->due) && now > before))
    vd__check_tick(lane, now, record->number);
  lane->event = record;
  lane->event_number = record->number;
  step_scope(lane, run, VERB_LOG, record);
  scope_note(run, record, VERB_LOG);
  lane->event = NULL;
  return lane->first_finding != NULL;
}
