/* Moves the clock, and fires the deadlines that it passes. */
#include "monitor/check/lane.h"

void vd__schedule(struct checker *checker, struct scope *scope, instant due) {
  spin_lock(&checker->agenda_lock);
  vd__deadlines_remove(&checker->agenda, &scope->alarm);
  if (due != NEVER)
    vd__deadlines_add(&checker->agenda, &scope->alarm, due);
  spin_unlock(&checker->agenda_lock);
  scope->due = due;
}

instant vd__checker_next_due(const struct checker *checker) {
  return flag_is_raised(&checker->has_given_up) ? NEVER : deadlines_next(&checker->agenda);
}

static void advance_scope(struct checker_lane *lane, struct scope *scope, instant now) {
  instant due = NEVER;
  lane->scope = scope;
  for (size_t i = 0; i < scope->group->count; i++) {
    if (!scope->instances[i])
      continue;
    lane_turn_to(lane, scope->group->specs[i]);
    const instant next = vd__instance_advance(scope->instances[i], now, &lane->witness);
    due = MIN(due, next);
  }
  vd__schedule(lane->checker, scope, due);
}

bool vd__check_tick(struct checker_lane *lane, instant now, uint64_t last_event) {
  struct checker *checker = lane->checker;
  checker->has_clock = true;
  lane->event_number = last_event;
  while (vd__checker_next_due(checker) <= MIN(now, NEVER - 1))
    advance_scope(lane, CONTAINER_OF(checker->agenda.earliest, struct scope, alarm), now);
  return lane->first_finding != NULL;
}
