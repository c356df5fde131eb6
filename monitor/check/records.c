/* Checks the records of a log, which only the specs of the whole run see. */
#include "monitor/check/lane.h"

bool vd__list_readers(struct checker *checker) {
  const struct unit *unit = checker->unit;
  const struct spec_group *group = &checker->run.inside;
  if (!checker->options.is_log || group->count < 2)
    return true;
  checker->readers =
      vd__arena_allocate(&checker->arena, unit->event_count * sizeof *checker->readers);
  struct event record = {.verb = VERB_LOG};
  for (uint32_t i = 0; checker->readers && i < group->count; i++) {
    for (size_t id = 0; id < unit->event_count; id++) {
      record.message = &unit->events[id];
      if (vd__spec_minds(group->specs[i], VERB_LOG, &record) &&
          !ARRAY_PUSH(&checker->readers[id], i))
        return false;
    }
  }
  return checker->readers != NULL;
}

static NOINLINE void step_readers(struct checker_lane *lane, struct scope *run,
                                  const struct event *record) {
  const reader_array *readers = &lane->checker->readers[record->message->id];
  lane->scope = run;
  for (size_t i = 0; i < readers->count; i++) {
    const uint32_t place = readers->items[i];
    step_instance(lane, run->group->specs[place], &run->instances[place], VERB_LOG, record);
  }
}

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
  if (LIKELY(run->only_spec))
    step_scope(lane, run, VERB_LOG, record);
  else
    step_readers(lane, run, record);
  scope_note(run, record, VERB_LOG);
  lane->event = NULL;
  return lane->first_finding != NULL;
}
