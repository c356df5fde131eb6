/* The course of one event of a run through the checker. The functions that take the event's verb
 * beside it are compiled for each verb of a message's usual course, and once for the rest. */
#include "monitor/check/audience.h"
#include "monitor/check/laws.h"
#include "monitor/lang/ir.h"
#include "monitor/payload.h"

static bool refuse(struct checker_lane *lane, const char *reason) {
  vd__give_up(lane, "malformed", reason);
  return false;
}

/* NULL if the checking has ended. */
static NOINLINE struct member *make_child(struct checker_lane *lane, const struct event *event) {
  const struct seat *seat = vd__roster_reserve(&lane->checker->roster, event->to);
  if (seat && !vd__seat_accepts(seat, event->to)) {
    /* A3 and A7. Only a trace can show this, and that is checked on one thread. */
    if (is_lawful(lane->actor))
      vd__report_breach(lane, lane->actor, BREACH_STALE);
    refuse(lane, "an actor was created under a name that was used before");
    return NULL;
  }
  /* The events of a run on workers have no numbers. */
  if (event->number != 0 && roster_is_scattered(&lane->checker->roster, event->number)) {
    refuse(lane, "the actors' references are too scattered to keep track of");
    return NULL;
  }
  static const struct class_specs none;
  const struct class_specs *classes =
      is_in_past(lane) ? lane->checker->classes_of_past : lane->checker->classes;
  const struct class_specs *specs =
      event->is_stub || creates_envoy(event) ? &none : &classes[event->protocol->id];
  struct member *parent = creates_for_host(event) ? lane->checker->host : lane->actor;
  struct member *child =
      seat ? vd__member_create(parent, event, specs, lane->checker->lane_count > 1) : NULL;
  if (!child)
    give_up_for_memory(lane);
  return lane->child = child;
}

static ALWAYS_INLINE struct ends find_ends(const struct roster *roster, const struct event *event,
                                           enum verb verb) {
  const bool holds_no_gate = verb == VERB_RESUME || is_directory_verb(verb);
  const bool is_by_sender = verb == VERB_CREATE || verb == VERB_EMIT || holds_no_gate;
  struct member *target = holds_no_gate ? NULL : roster_living(roster, event->to);
  return (struct ends){is_by_sender ? roster_living(roster, event->from) : target, target, target};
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

static NOINLINE bool can_do_without_target(struct checker_lane *lane, const struct event *event) {
  const struct checker *checker = lane->checker;
  if (!checker->options.lacks_beginning || !has_message(event->verb) ||
      !needs_class_of_target(checker->unit, event->message))
    return true;
  vd__give_up(lane, "beginning", "a spec asks the class of an actor that the trace does not have");
  return false;
}

/* False if the event cannot be checked, which takes a forged trace, or one with no beginning. */
static ALWAYS_INLINE bool take_ends(struct checker_lane *lane, const struct event *event,
                                    enum verb verb, struct ends *ends) {
  lane->actor = ends->actor;
  if (UNLIKELY(!ends->actor && verb != VERB_DROP))
    return refuse(lane, "an actor acts that is not alive");
  if (verb == VERB_CREATE)
    return (ends->target = ends->living_target = make_child(lane, event)) != NULL;
  if (UNLIKELY(ends->target == lane->checker->host))
    return refuse(lane, "the host is treated as an actor");
  if (UNLIKELY(verb == VERB_DONE && event->protocol != ends->actor->protocol))
    return refuse(lane, "an actor ends a turn as another class");
  if (UNLIKELY(verb == VERB_RESTART && event->protocol != ends->actor->protocol))
    return refuse(lane, "an actor restarts as another class");
  if (LIKELY(ends->target || verb == VERB_RESUME || vd_ref_is_null(event->to)))
    return true;
  ends->target = vd__lane_sight(lane, event->to).member;
  return ends->target || can_do_without_target(lane, event);
}

/* Whether an event of a message's usual course concerns nobody but the one whose event it is. */
static ALWAYS_INLINE bool stays_with_actor(const struct event *event, enum verb verb,
                                           struct ends ends) {
  if (verb == VERB_EMIT)
    return !(ends.target->verbs & (verb_bit(VERB_ARRIVE) | verb_bit(VERB_DROP)));
  if (verb == VERB_REPLY) /* A name may enter the caller's component. */
    return !event->message->results.has_names;
  return verb != VERB_DONE || LIKELY(event->protocol == ends.target->protocol);
}

/* All that such an event needs, if no spec or law looks at it. */
static ALWAYS_INLINE void pass_by(struct event *event, enum verb verb, struct member *target) {
  /* Senders read this cache line, so it is not written for nothing. */
  if (verb == VERB_DONE && target->is_in_turn)
    target->is_in_turn = false;
  event->protocol = target->protocol;
}

/* The rest, if only the actor's class specs do. With no lock, it need not wait for its stamp. */
static ALWAYS_INLINE bool show_privately(struct checker_lane *lane, const struct event *event,
                                         enum verb verb, const struct member *actor) {
  if (LIKELY(!flag_is_raised(&lane->checker->has_given_up))) {
    struct scope *scope = actor->own;
    lane->event = event;
    lane->event_number = event->number;
    lane->component = actor->component;
    step_scope(lane, scope, verb, event);
    if (verb != VERB_DONE)
      scope_note(scope, event, verb);
    lane->event = NULL;
  }
  return lane->first_finding != NULL;
}

/* False if the event is not to be checked. */
static ALWAYS_INLINE bool begin(struct checker_lane *lane, struct event *event, enum verb verb,
                                struct ends ends) {
  struct checker *checker = lane->checker;
  lane->event = event;
  lane->event_number = event->number;
  if ((verb == VERB_CREATE || verb == VERB_STOP) && event->number == checker->past_count + 1)
    checker->past_count++;
  if (UNLIKELY(flag_is_raised(&checker->has_given_up) || !take_ends(lane, event, verb, &ends))) {
    lane->event = NULL;
    return false;
  }
  event->protocol = ends.target ? ends.target->protocol : NULL;
  if (is_directory_verb(verb))
    event->arguments = event_arguments(event);
  if (verb == VERB_STOP) {
    const uint64_t last_pinned = vd__roster_begin_stop(&checker->roster, lane->actor);
    event->stamp = MAX(event->stamp, last_pinned);
  }

  if (UNLIKELY(is_envoy(is_directory_verb(verb) ? ends.actor : ends.target)))
    vd__gather_for_envoy(lane, event, ends);
  else
    gather_audience(lane, event, verb, ends);
  const enum breach breach = laws_prepare(lane, event, verb, ends);
  const bool spans_nodes = verb == VERB_EMIT && shows_other_nodes(checker, event, ends);
  if (spans_nodes)
    lane_add_lock(lane, scope_of_run(checker));
  lane_lock(lane, event);
  if (spans_nodes)
    vd__leave_run_to_centre(lane);
  if (verb == VERB_RESTART)
    vd__narrow_restart(lane);
  laws_check(lane, verb, ends, breach);
  return true;
}

/* Reports give the event in hand after the history, so it joins that last. */
static ALWAYS_INLINE void show(struct checker_lane *lane, const struct event *event, enum verb verb,
                               size_t first_view, size_t end_view) {
  const struct view *const first = lane->views.items + first_view;
  const struct view *const end = lane->views.items + end_view;
  const bool may_be_arrival = verb == VERB_EMIT || verb == VERB_DROP;
  for (const struct view *view = first; view < end; view++) {
    lane->component = view->component;
    step_scope(lane, view->scope, may_be_arrival ? view->verb : verb, event);
  }
  if (verb == VERB_STOP)
    vd__end_instances(lane, lane->actor);
  if (verb == VERB_RESTART)
    vd__renew_instances(lane);
  /* The ends of turns would crowd out all else. */
  for (const struct view *view = first; view < end && verb != VERB_DONE; view++)
    if (!may_be_arrival || !view->is_echo)
      scope_note(view->scope, event, verb);
}

static NOINLINE void show_drop(struct checker_lane *lane, const struct event *emit) {
  const struct event drop = event_as_drop(emit);
  lane->event = &drop;
  lane->event_number = drop.number;
  show(lane, &drop, VERB_DROP, lane->emit_views, lane->views.count);
  lane->event = emit;
}

static NOINLINE void end_sightings(struct checker_lane *lane, uint64_t stamp) {
  for (size_t i = 0; i < lane->sightings.count; i++)
    vd__roster_unsight(&lane->checker->roster, lane->sightings.items[i], stamp);
  lane->sightings.count = 0;
  lane->name_count = 0;
}

static ALWAYS_INLINE void end(struct checker_lane *lane, const struct event *event,
                              enum verb verb) {
  struct checker *checker = lane->checker;
  const bool is_dropped = verb == VERB_EMIT && event->is_dropped;
  if (verb == VERB_CREATE) {
    vd__seat_fill(roster_seat(&checker->roster, event->to), lane->child);
    vd__start_instances(lane, lane->child, event);
  }
  if (LIKELY(!flag_is_raised(&checker->has_given_up))) {
    const size_t view_count = is_dropped ? lane->emit_views : lane->views.count;
    if (view_count == 1) /* Then there is no loop. */
      show(lane, event, verb, 0, 1);
    else
      show(lane, event, verb, 0, view_count);
    if (passes_names(verb) && lane->name_count > 0)
      vd__expose(lane);
    if (UNLIKELY(is_dropped))
      show_drop(lane, event);
  }
  lane_unlock(lane, event->stamp);
  if (lane->sightings.count > 0)
    end_sightings(lane, event->stamp);
  lane->views.count = 0;
  lane->event = NULL;
  if (verb == VERB_STOP) {
    vd__acquaintance_free(&lane->actor->known);
    lane->scope = NULL;
    vd__roster_bury(&checker->roster, lane->actor);
  }
}

/* How far a call takes an event. */
enum extent { EXTENT_FIRST_HALF, EXTENT_WHOLE };

/* This and those that follow return true if the lane has findings. */
static ALWAYS_INLINE bool follow(struct checker_lane *lane, struct event *event, enum verb verb,
                                 struct ends ends, enum extent extent) {
  if (begin(lane, event, verb, ends) && extent == EXTENT_WHOLE)
    end(lane, event, verb);
  return lane->first_finding != NULL;
}

static NOINLINE bool follow_other(struct checker_lane *lane, struct event *event,
                                  enum extent extent) {
  return follow(lane, event, event->verb, find_ends(&lane->checker->roster, event, event->verb),
                extent);
}

/* These four are only for events whose ends are alive, so they have no code for the others. */

static NOINLINE __attribute__((nonnull)) bool follow_emit(struct checker_lane *lane,
                                                          struct event *event, enum extent extent,
                                                          struct member *sender,
                                                          struct member *target) {
  return follow(lane, event, VERB_EMIT, (struct ends){sender, target, target}, extent);
}

static NOINLINE __attribute__((nonnull)) bool follow_react(struct checker_lane *lane,
                                                           struct event *event, enum extent extent,
                                                           struct member *actor) {
  return follow(lane, event, VERB_REACT, (struct ends){actor, actor, actor}, extent);
}

static NOINLINE __attribute__((nonnull)) bool follow_done(struct checker_lane *lane,
                                                          struct event *event, enum extent extent,
                                                          struct member *actor) {
  return follow(lane, event, VERB_DONE, (struct ends){actor, actor, actor}, extent);
}

static NOINLINE __attribute__((nonnull)) bool follow_reply(struct checker_lane *lane,
                                                           struct event *event, enum extent extent,
                                                           struct member *actor) {
  return follow(lane, event, VERB_REPLY, (struct ends){actor, actor, actor}, extent);
}

static NOINLINE bool show_emit_privately(struct checker_lane *lane, const struct event *event,
                                         const struct member *actor) {
  return show_privately(lane, event, VERB_EMIT, actor);
}

static NOINLINE bool show_react_privately(struct checker_lane *lane, const struct event *event,
                                          const struct member *actor) {
  return show_privately(lane, event, VERB_REACT, actor);
}

static NOINLINE bool show_other_privately(struct checker_lane *lane, const struct event *event,
                                          const struct member *actor) {
  return event->verb == VERB_DONE ? show_privately(lane, event, VERB_DONE, actor)
                                  : show_privately(lane, event, VERB_REPLY, actor);
}

static ALWAYS_INLINE bool check_usual(struct checker_lane *lane, struct event *event,
                                      enum verb verb, enum extent extent) {
  const struct ends ends = find_ends(&lane->checker->roster, event, verb);
  if (UNLIKELY(!ends.actor || !ends.target || !ends.target->parent || ends.target->is_envoy))
    return follow_other(lane, event, extent);
  const bool is_seen = ends.actor->verbs & verb_bit(verb);
  if ((!is_seen || (ends.actor->private_verbs & verb_bit(verb))) &&
      stays_with_actor(event, verb, ends)) {
    pass_by(event, verb, ends.target);
    if (!is_seen)
      return lane->first_finding != NULL;
    return (verb == VERB_EMIT    ? show_emit_privately
            : verb == VERB_REACT ? show_react_privately
                                 : show_other_privately)(lane, event, ends.actor);
  }
  if (verb == VERB_EMIT)
    return follow_emit(lane, event, extent, ends.actor, ends.target);
  if (verb == VERB_REACT)
    return follow_react(lane, event, extent, ends.actor);
  return (verb == VERB_DONE ? follow_done : follow_reply)(lane, event, extent, ends.actor);
}

static ALWAYS_INLINE bool check(struct checker_lane *lane, struct event *event,
                                enum extent extent) {
  if (event->verb == VERB_DONE)
    return check_usual(lane, event, VERB_DONE, extent);
  if (event->verb == VERB_EMIT)
    return check_usual(lane, event, VERB_EMIT, extent);
  if (event->verb == VERB_REACT)
    return check_usual(lane, event, VERB_REACT, extent);
  if (event->verb == VERB_REPLY)
    return check_usual(lane, event, VERB_REPLY, extent);
  return follow_other(lane, event, extent);
}

void vd__check_begin(struct checker_lane *lane, struct event *event) {
  (void)check(lane, event, EXTENT_FIRST_HALF);
}

/* It takes no short cut, since those list no views. */
void vd__check_begin_for(struct checker_lane *lane, struct event *event,
                         struct onlooker *onlooker) {
  (void)follow_other(lane, event, EXTENT_FIRST_HALF);
  if (lane->event)
    vd__tell_dependence(lane, onlooker);
}

static NOINLINE bool end_any(struct checker_lane *lane, const struct event *event) {
  if (event->verb == VERB_EMIT)
    end(lane, event, VERB_EMIT);
  else if (event->verb == VERB_REACT)
    end(lane, event, VERB_REACT);
  else
    end(lane, event, event->verb);
  return lane->first_finding != NULL;
}

bool vd__check_end(struct checker_lane *lane, const struct event *event) {
  return lane->event ? end_any(lane, event) : lane->first_finding != NULL;
}

bool vd__check_event(struct checker_lane *lane, struct event *event) {
  return check(lane, event, EXTENT_WHOLE);
}
