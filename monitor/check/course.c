/* The course of one event of a run through the checker. */
#include <stdlib.h>

#include "monitor/check/lane.h"

static bool refuse(struct checker_lane *lane, const char *reason) {
  vd__give_up(lane, "malformed", reason);
  return false;
}

static NOINLINE bool make_child(struct checker_lane *lane, const struct event *event) {
  const struct seat *seat = vd__roster_reserve(&lane->checker->roster, event->to);
  if (seat && !vd__seat_accepts(seat, event->to)) {
    vd__laws_report_stale_child(lane);
    return refuse(lane, "an actor was created under a name that was used before");
  }
  const struct class_specs *specs = &lane->checker->classes[event->protocol->id];
  lane->target = seat ? vd__member_with_scopes(lane->actor, event, specs) : NULL;
  lane->living_target = lane->target;
  if (!lane->target)
    give_up_for_memory(lane);
  return lane->target != NULL;
}

/* Neither end can stop meanwhile: one is acting, and the other's gate is held. False if the event
 * cannot be checked, which takes a trace that no run recorded. */
static inline bool find_ends(struct checker_lane *lane, const struct event *event) {
  const struct roster *roster = &lane->checker->roster;
  const enum verb verb = event->verb;
  const bool is_by_sender = verb == VERB_CREATE || verb == VERB_EMIT || verb == VERB_RESUME;
  lane->target = verb == VERB_RESUME ? NULL : roster_living(roster, event->to);
  lane->living_target = lane->target;
  lane->actor = is_by_sender ? roster_living(roster, event->from) : lane->target;
  if (UNLIKELY(!lane->actor && verb != VERB_DROP))
    return refuse(lane, "an actor acts that is not alive");
  if (UNLIKELY(verb == VERB_CREATE))
    return make_child(lane, event);
  if (UNLIKELY(lane->target == lane->checker->host))
    return refuse(lane, "the host is treated as an actor");
  if (UNLIKELY(verb == VERB_DONE && event->protocol != lane->actor->protocol))
    return refuse(lane, "an actor ends a turn as another class");
  if (UNLIKELY(!lane->target && verb != VERB_RESUME))
    lane->target = vd__lane_sight(lane, event->to).member;
  return true;
}

static int compare_addresses(const void *left, const void *right) {
  const uintptr_t a = (uintptr_t) * (struct scope *const *)left;
  const uintptr_t b = (uintptr_t) * (struct scope *const *)right;
  return (a > b) - (a < b);
}

static void sort_locks(struct scope **locks, size_t count) {
  enum { FEW = 8 };
  if (count > FEW) {
    qsort(locks, count, sizeof(struct scope *), compare_addresses);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    for (size_t j = i; j > 0 && compare_addresses(&locks[j - 1], &locks[j]) > 0; j--) {
      struct scope *later = locks[j - 1];
      locks[j - 1] = locks[j];
      locks[j] = later;
    }
  }
}

static void lock_scopes(struct checker_lane *lane, struct event *event) {
  struct scope **locks = lane->locks.items;
  sort_locks(locks, lane->locks.count);
  size_t held = 0;
  for (size_t i = 0; i < lane->locks.count; i++) {
    if (held > 0 && locks[held - 1] == locks[i])
      continue;
    spin_lock(&locks[i]->lock);
    event->stamp = MAX(event->stamp, locks[i]->clock);
    locks[held++] = locks[i];
  }
  lane->locks.count = held;
}

static inline bool involves_laws(const struct checker_lane *lane) {
  return (lane->actor && lane->actor->component->lawful) ||
         (lane->target && lane->target->component->lawful) ||
         (lane->crossing.destination && lane->crossing.destination->lawful);
}

/* True for an event of a message's usual course that no spec or law looks at, as most are. */
static inline bool passes_unseen(const struct roster *roster, struct event *event) {
  const enum verb verb = event->verb;
  if (verb != VERB_EMIT && verb != VERB_REACT && verb != VERB_DONE)
    return false;
  struct member *target = roster_living(roster, event->to);
  if (!target || !target->parent)
    return false;
  if (verb == VERB_EMIT) {
    const struct member *sender = roster_living(roster, event->from);
    if (!sender || (sender->verbs & verb_bit(VERB_EMIT)) ||
        (target->verbs & (verb_bit(VERB_ARRIVE) | verb_bit(VERB_DROP))))
      return false;
  } else if ((target->verbs & verb_bit(verb)) ||
             (verb == VERB_DONE && event->protocol != target->protocol)) {
    return false;
  } else if (verb == VERB_DONE) {
    target->is_in_turn = false;
  }
  event->protocol = target->protocol;
  return true;
}

static NOINLINE void begin(struct checker_lane *lane, struct event *event) {
  struct checker *checker = lane->checker;
  lane->event = event;
  lane->event_number = event->number;
  if (UNLIKELY(flag_is_raised(&checker->has_given_up) || !find_ends(lane, event))) {
    lane->event = NULL;
    return;
  }
  event->protocol = lane->target ? lane->target->protocol : NULL;
  if (UNLIKELY(event->verb == VERB_STOP)) {
    const uint64_t last_pinned = vd__roster_begin_stop(&checker->roster, lane->actor);
    event->stamp = MAX(event->stamp, last_pinned);
  }

  lane->crossing = (struct crossing){0};
  lane->name_count = 0;
  vd__gather_audience(lane, event);
  const bool has_laws = involves_laws(lane);
  if (has_laws)
    vd__laws_prepare(lane);
  if (lane->locks.count > 0)
    lock_scopes(lane, event);
  if (has_laws && !flag_is_raised(&checker->has_given_up))
    vd__laws_check(lane);
}

void vd__check_begin(struct checker_lane *lane, struct event *event) {
  if (!passes_unseen(&lane->checker->roster, event))
    begin(lane, event);
}

/* Reports give the event in hand after the history, so it joins that last. */
static inline void show(struct checker_lane *lane, const struct event *event, size_t first_view,
                        size_t end_view) {
  const struct view *views = lane->views.items;
  for (size_t i = first_view; i < end_view; i++)
    vd__step_view(lane, &views[i], event);
  if (UNLIKELY(event->verb == VERB_STOP))
    vd__end_instances(lane, lane->actor);
  /* The ends of turns would crowd out all else. */
  for (size_t i = first_view; i < end_view && event->verb != VERB_DONE; i++)
    if (!views[i].is_echo && !views[i].scope->is_over)
      scope_note(views[i].scope, event);
}

static NOINLINE void show_drop(struct checker_lane *lane, const struct event *emit) {
  const struct event drop = event_as_drop(emit);
  lane->event = &drop;
  show(lane, &drop, lane->emit_views, lane->views.count);
}

static void let_go(struct checker_lane *lane, uint64_t stamp) {
  for (size_t i = 0; i < lane->locks.count; i++) {
    lane->locks.items[i]->clock = stamp;
    spin_unlock(&lane->locks.items[i]->lock);
  }
  for (size_t i = 0; i < lane->sightings.count; i++)
    vd__roster_unsight(&lane->checker->roster, lane->sightings.items[i], stamp);
  lane->locks.count = 0;
  lane->sightings.count = 0;
  lane->views.count = 0;
  lane->event = NULL;
}

static NOINLINE void end(struct checker_lane *lane, const struct event *event) {
  struct checker *checker = lane->checker;
  if (UNLIKELY(event->verb == VERB_CREATE)) {
    vd__seat_fill(roster_seat(&checker->roster, event->to), lane->target);
    vd__start_instances(lane, lane->target, event);
  }
  if (LIKELY(!flag_is_raised(&checker->has_given_up))) {
    show(lane, event, 0, event->is_dropped ? lane->emit_views : lane->views.count);
    if (lane->name_count > 0)
      vd__expose(lane);
    if (UNLIKELY(event->is_dropped))
      show_drop(lane, event);
  }
  let_go(lane, event->stamp);
  if (UNLIKELY(event->verb == VERB_STOP)) {
    vd__table_free(&lane->actor->known);
    vd__roster_bury(&checker->roster, lane->actor);
  }
}

bool vd__check_end(struct checker_lane *lane, const struct event *event) {
  if (lane->event)
    end(lane, event);
  return lane->first_finding != NULL;
}

bool vd__check_event(struct checker_lane *lane, struct event *event) {
  vd__check_begin(lane, event);
  return vd__check_end(lane, event);
}
