/* The course of one event of a run through the checker. The functions that take the event's verb
 * beside it are compiled for an emit, for a react, and once for the rest. */
#include <stdlib.h>

#include "monitor/check/audience.h"
#include "monitor/lang/ir.h"
#include "monitor/payload.h"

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
  static const struct class_specs none;
  const struct class_specs *classes =
      is_in_past(lane) ? lane->checker->classes_of_past : lane->checker->classes;
  const struct class_specs *specs = event->is_stub ? &none : &classes[event->protocol->id];
  struct member *parent = event->protocol->is_builtin ? lane->checker->host : lane->actor;
  lane->target = seat ? vd__member_with_scopes(parent, event, specs) : NULL;
  lane->living_target = lane->target;
  if (!lane->target)
    give_up_for_memory(lane);
  return lane->target != NULL;
}

/* The living members that an event is between. Neither can stop meanwhile: one is acting, and the
 * other's gate is held. */
struct ends {
  struct member *actor;
  struct member *target;
};

static ALWAYS_INLINE struct ends find_ends(const struct roster *roster, const struct event *event,
                                           enum verb verb) {
  const bool holds_no_gate = verb == VERB_RESUME || is_directory_verb(verb);
  const bool is_by_sender = verb == VERB_CREATE || verb == VERB_EMIT || holds_no_gate;
  struct member *target = holds_no_gate ? NULL : roster_living(roster, event->to);
  return (struct ends){is_by_sender ? roster_living(roster, event->from) : target, target};
}

/* Whether some pattern takes an interface's message only for targets of one class. */
static NOINLINE bool needs_class_of_target(const struct unit *unit, const struct message *message) {
  for (size_t i = 0; message->protocol->is_interface && i < unit->spec_count; i++) {
    const struct automaton *automaton = unit->specs[i].automaton;
    for (size_t j = 0; j < automaton->handlers.count; j++)
      if (automaton->handlers.items[j]->message == message &&
          automaton->handlers.items[j]->target == TARGET_CLASS)
        return true;
  }
  return false;
}

static NOINLINE bool find_stopped_target(struct checker_lane *lane, const struct event *event) {
  const struct checker *checker = lane->checker;
  lane->target = vd__lane_sight(lane, event->to).member;
  if (lane->target || !checker->options.lacks_beginning || !has_message(event->verb) ||
      !needs_class_of_target(checker->unit, event->message))
    return true;
  vd__give_up(lane, "beginning", "a spec asks the class of an actor that the trace does not have");
  return false;
}

/* False if the event cannot be checked, which takes a forged trace, or one with no beginning. */
static ALWAYS_INLINE bool take_ends(struct checker_lane *lane, const struct event *event,
                                    enum verb verb, struct ends ends) {
  lane->actor = ends.actor;
  lane->target = ends.target;
  lane->living_target = ends.target;
  if (UNLIKELY(!ends.actor && verb != VERB_DROP))
    return refuse(lane, "an actor acts that is not alive");
  if (verb == VERB_CREATE)
    return make_child(lane, event);
  if (UNLIKELY(ends.target == lane->checker->host))
    return refuse(lane, "the host is treated as an actor");
  if (UNLIKELY(verb == VERB_DONE && event->protocol != ends.actor->protocol))
    return refuse(lane, "an actor ends a turn as another class");
  if (UNLIKELY(verb == VERB_RESTART && event->protocol != ends.actor->protocol))
    return refuse(lane, "an actor restarts as another class");
  if (UNLIKELY(!ends.target && verb != VERB_RESUME && !vd_ref_is_null(event->to)))
    return find_stopped_target(lane, event);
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

static NOINLINE void lock_scopes(struct checker_lane *lane, struct event *event) {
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
static ALWAYS_INLINE bool passes_unseen(struct event *event, enum verb verb, struct ends ends) {
  struct member *target = ends.target;
  if (UNLIKELY(!target || !target->parent || !ends.actor))
    return false;
  if (ends.actor->verbs & verb_bit(verb))
    return false;
  if (verb == VERB_EMIT && (target->verbs & (verb_bit(VERB_ARRIVE) | verb_bit(VERB_DROP))))
    return false;
  if (verb == VERB_DONE) {
    if (UNLIKELY(event->protocol != target->protocol))
      return false;
    target->is_in_turn = false;
  }
  event->protocol = target->protocol;
  return true;
}

/* False if the event is not to be checked. */
static ALWAYS_INLINE bool begin(struct checker_lane *lane, struct event *event, enum verb verb,
                                struct ends ends) {
  struct checker *checker = lane->checker;
  lane->event = event;
  lane->event_number = event->number;
  if ((verb == VERB_CREATE || verb == VERB_STOP) && event->number == checker->past_count + 1)
    checker->past_count++;
  if (UNLIKELY(flag_is_raised(&checker->has_given_up) || !take_ends(lane, event, verb, ends))) {
    lane->event = NULL;
    return false;
  }
  event->protocol = lane->target ? lane->target->protocol : NULL;
  if (is_directory_verb(verb))
    event->arguments = event_arguments(event);
  if (verb == VERB_STOP) {
    const uint64_t last_pinned = vd__roster_begin_stop(&checker->roster, lane->actor);
    event->stamp = MAX(event->stamp, last_pinned);
  }

  lane->crossing = (struct crossing){0};
  lane->name_count = 0;
  gather_audience(lane, event, verb);
  const bool has_laws = involves_laws(lane);
  if (has_laws)
    vd__laws_prepare(lane);
  if (lane->locks.count > 0)
    lock_scopes(lane, event);
  if (verb == VERB_RESTART)
    vd__narrow_restart(lane);
  if (has_laws && !flag_is_raised(&checker->has_given_up))
    vd__laws_check(lane);
  return true;
}

/* Reports give the event in hand after the history, so it joins that last. */
static ALWAYS_INLINE void show(struct checker_lane *lane, const struct event *event, enum verb verb,
                               size_t first_view, size_t end_view) {
  const struct view *views = lane->views.items;
  for (size_t i = first_view; i < end_view; i++) {
    lane->component = views[i].component;
    step_scope(lane, views[i].scope, verb == VERB_EMIT ? views[i].verb : verb, event);
  }
  if (verb == VERB_STOP)
    vd__end_instances(lane, lane->actor);
  if (verb == VERB_RESTART)
    vd__renew_instances(lane);
  /* The ends of turns would crowd out all else. */
  for (size_t i = first_view; i < end_view && verb != VERB_DONE; i++)
    if (!views[i].is_echo && !views[i].scope->is_over)
      scope_note(views[i].scope, event);
}

static NOINLINE void show_drop(struct checker_lane *lane, const struct event *emit) {
  const struct event drop = event_as_drop(emit);
  lane->event = &drop;
  show(lane, &drop, VERB_DROP, lane->emit_views, lane->views.count);
  lane->event = emit;
}

static NOINLINE void let_go(struct checker_lane *lane, uint64_t stamp) {
  for (size_t i = 0; i < lane->locks.count; i++) {
    lane->locks.items[i]->clock = stamp;
    spin_unlock(&lane->locks.items[i]->lock);
  }
  for (size_t i = 0; i < lane->sightings.count; i++)
    vd__roster_unsight(&lane->checker->roster, lane->sightings.items[i], stamp);
  lane->locks.count = 0;
  lane->sightings.count = 0;
}

static ALWAYS_INLINE void end(struct checker_lane *lane, const struct event *event,
                              enum verb verb) {
  struct checker *checker = lane->checker;
  const bool is_dropped = verb == VERB_EMIT && event->is_dropped;
  if (verb == VERB_CREATE) {
    vd__seat_fill(roster_seat(&checker->roster, event->to), lane->target);
    vd__start_instances(lane, lane->target, event);
  }
  if (LIKELY(!flag_is_raised(&checker->has_given_up))) {
    show(lane, event, verb, 0, is_dropped ? lane->emit_views : lane->views.count);
    if (lane->name_count > 0)
      vd__expose(lane);
    if (UNLIKELY(is_dropped))
      show_drop(lane, event);
  }
  if (lane->locks.count > 0 || lane->sightings.count > 0)
    let_go(lane, event->stamp);
  lane->views.count = 0;
  lane->event = NULL;
  if (verb == VERB_STOP) {
    vd__table_free(&lane->actor->known);
    vd__roster_bury(&checker->roster, lane->actor);
  }
}

/* How far a call takes an event. */
enum extent { EXTENT_FIRST_HALF, EXTENT_WHOLE };

/* This and the next four return true if the lane has findings. */
static ALWAYS_INLINE bool follow(struct checker_lane *lane, struct event *event, enum verb verb,
                                 struct ends ends, enum extent extent) {
  if (begin(lane, event, verb, ends) && extent == EXTENT_WHOLE)
    end(lane, event, verb);
  return lane->first_finding != NULL;
}

static NOINLINE bool follow_emit(struct checker_lane *lane, struct event *event,
                                 struct member *sender, struct member *target, enum extent extent) {
  return follow(lane, event, VERB_EMIT, (struct ends){sender, target}, extent);
}

static NOINLINE bool follow_react(struct checker_lane *lane, struct event *event,
                                  struct member *actor, enum extent extent) {
  return follow(lane, event, VERB_REACT, (struct ends){actor, actor}, extent);
}

static NOINLINE bool follow_other(struct checker_lane *lane, struct event *event,
                                  enum extent extent) {
  return follow(lane, event, event->verb, find_ends(&lane->checker->roster, event, event->verb),
                extent);
}

static ALWAYS_INLINE bool check(struct checker_lane *lane, struct event *event,
                                enum extent extent) {
  const struct roster *roster = &lane->checker->roster;
  if (event->verb == VERB_EMIT) {
    const struct ends ends = find_ends(roster, event, VERB_EMIT);
    if (!passes_unseen(event, VERB_EMIT, ends))
      return follow_emit(lane, event, ends.actor, ends.target, extent);
  } else if (event->verb == VERB_REACT) {
    const struct ends ends = find_ends(roster, event, VERB_REACT);
    if (!passes_unseen(event, VERB_REACT, ends))
      return follow_react(lane, event, ends.actor, extent);
  } else if (event->verb != VERB_DONE ||
             !passes_unseen(event, VERB_DONE, find_ends(roster, event, VERB_DONE))) {
    return follow_other(lane, event, extent);
  }
  return lane->first_finding != NULL;
}

void vd__check_begin(struct checker_lane *lane, struct event *event) {
  (void)check(lane, event, EXTENT_FIRST_HALF);
}

static NOINLINE void end_any(struct checker_lane *lane, const struct event *event) {
  end(lane, event, event->verb);
}

bool vd__check_end(struct checker_lane *lane, const struct event *event) {
  if (lane->event)
    end_any(lane, event);
  return lane->first_finding != NULL;
}

bool vd__check_event(struct checker_lane *lane, struct event *event) {
  return check(lane, event, EXTENT_WHOLE);
}
