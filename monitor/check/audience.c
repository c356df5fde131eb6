/* Who sees an event: the projection of a run onto each actor, boundary and inside. */
#include "monitor/check/lane.h"
#include "monitor/payload.h"

void vd__lane_add_lock(struct checker_lane *lane, struct scope *scope) {
  if (scope->is_shared && !ARRAY_PUSH(&lane->locks, scope))
    give_up_for_memory(lane);
}

struct sighting vd__lane_sight(struct checker_lane *lane, vd_ref name) {
  if (!ARRAY_RESERVE(&lane->sightings, 1)) {
    give_up_for_memory(lane);
    return (struct sighting){.name = name};
  }
  const struct sighting sighting = vd__roster_sight(&lane->checker->roster, name);
  lane->sightings.items[lane->sightings.count++] = sighting;
  return sighting;
}

static void add_view(struct checker_lane *lane, struct scope *scope, enum verb verb,
                     const struct component *component, bool holds_sender) {
  const bool is_echo = verb == VERB_ARRIVE && holds_sender && scope_wants(scope, VERB_EMIT);
  const struct view view = {scope, verb, component, is_echo};
  vd__lane_add_lock(lane, scope);
  if (!ARRAY_PUSH(&lane->views, view))
    give_up_for_memory(lane);
}

static inline void show_to_actor(struct checker_lane *lane, const struct member *member,
                                 enum verb verb) {
  if (scope_wants(member->own, verb))
    add_view(lane, member->own, verb, activated_by(member), member == lane->actor);
}

/* The boundaries of `component` and those around it, as far as they are deeper than `depth`. */
static inline void show_to_boundaries(struct checker_lane *lane, struct component *component,
                                      uint32_t depth, enum verb verb) {
  for (; component->depth > depth; component = component->parent)
    if (scope_wants(component->boundary, verb))
      add_view(lane, component->boundary, verb, component, false);
}

static inline void show_to_insides(struct checker_lane *lane, const struct component *innermost,
                                   enum verb verb) {
  for (struct component *component = innermost->watched_inside; component;
       component = component->parent ? component->parent->watched_inside : NULL)
    if (scope_wants(component->inside, verb))
      add_view(lane, component->inside, verb, component,
               component->depth <= lane->crossing.shared_depth);
}

static void lock_boundaries(struct checker_lane *lane, const struct component *component,
                            uint32_t depth) {
  for (; component && component->depth > depth; component = component->parent)
    vd__lane_add_lock(lane, component->boundary);
}

static bool may_have_held(const _Atomic(uint64_t) *forgotten, const struct protocol *type) {
  /* Relaxed: see forget in roster.c. */
  return atomic_load_explicit(forgotten, memory_order_relaxed) & protocol_bit(type);
}

static void give_up_on_forgotten(struct checker_lane *lane) {
  vd__give_up(lane, "forgotten",
              "an actor was named that stopped too long ago to tell which component it was in");
}

/* A name that leaves a component may be owed a `stop`, or be asked about by `fresh`. */
static bool would_be_missed(const struct checker_lane *lane, const struct protocol *type) {
  const struct crossing *crossing = &lane->crossing;
  for (const struct component *component = crossing->origin;
       component->depth > crossing->shared_depth; component = component->parent)
    if (scope_wants(component->boundary, VERB_STOP) && may_have_held(&component->forgotten, type))
      return true;
  for (size_t i = 0; i < lane->views.count; i++) {
    const struct view *view = &lane->views.items[i];
    if (view->scope->group->uses_fresh && view->verb != VERB_ARRIVE &&
        may_have_held(&view->component->forgotten, type))
      return true;
  }
  return false;
}

static void sight_name(vd_ref name, const struct protocol *type, void *lane) {
  if (UNLIKELY(!vd__lane_sight(lane, name).member) && would_be_missed(lane, type))
    give_up_on_forgotten(lane);
}

/* Names matter where they cross a boundary, or `fresh` asks about them. The boundary's lock then
 * guards their exposure. */
static void gather_names(struct checker_lane *lane, const struct fields *fields,
                         const void *payload) {
  const struct crossing *crossing = &lane->crossing;
  const size_t lock_count = lane->locks.count;
  lock_boundaries(lane, crossing->origin, crossing->shared_depth);
  lock_boundaries(lane, crossing->destination, crossing->shared_depth);
  for (size_t i = 0; i < lane->views.count; i++)
    if (lane->views.items[i].scope->group->uses_fresh)
      vd__lane_add_lock(lane, lane->views.items[i].component->boundary);
  if (lane->locks.count == lock_count)
    return;
  lane->first_name = lane->sightings.count;
  vd__payload_each_name(fields, payload, sight_name, lane);
  lane->name_count = lane->sightings.count - lane->first_name;
}

/* Whether it matters to some spec which components held the target of a dead letter. */
static bool is_minded(const struct checker *checker, const struct event *emit,
                      bool may_be_internal) {
  for (size_t i = 0; i < checker->unit->spec_count; i++) {
    const struct spec *spec = &checker->unit->specs[i];
    if ((spec->scope == SPEC_COMPONENT || spec->scope == SPEC_INSIDE) &&
        (vd__spec_minds(spec, VERB_ARRIVE, emit) || vd__spec_minds(spec, VERB_DROP, emit)))
      return true;
    if (spec->scope == SPEC_COMPONENT && may_be_internal && vd__spec_minds(spec, VERB_EMIT, emit))
      return true;
  }
  return false;
}

/* An actor that the roster has forgotten is outside every component that never forgot one of its
 * kind. Any other may have held it, and can no longer know what crossed its boundary. */
static uint32_t depth_of_forgotten(struct checker_lane *lane, const struct event *emit) {
  const struct protocol *type = emit->message->protocol;
  const struct component *component = lane->actor->component;
  while (component->depth > 0 && !may_have_held(&component->forgotten, type))
    component = component->parent;
  if (may_have_held(&lane->checker->roster.forgotten_within, type) &&
      is_minded(lane->checker, emit, component->depth > 0))
    give_up_on_forgotten(lane);
  return component->depth;
}

static void gather_for_emit(struct checker_lane *lane, const struct event *event) {
  struct component *origin = lane->actor->component;
  struct component *destination = lane->target ? lane->target->component : NULL;
  const uint32_t depth =
      destination ? shared_depth(origin, destination) : depth_of_forgotten(lane, event);
  lane->crossing = (struct crossing){origin, destination, depth};
  event->passage->shared_depth = depth;

  show_to_actor(lane, lane->actor, VERB_EMIT);
  show_to_boundaries(lane, origin, depth, VERB_EMIT);
  show_to_insides(lane, origin, VERB_EMIT);
  if (lane->living_target)
    show_to_actor(lane, lane->living_target, VERB_ARRIVE);
  if (destination)
    show_to_boundaries(lane, destination, depth, VERB_ARRIVE);
  show_to_insides(lane, destination ? destination : lane->checker->host->component, VERB_ARRIVE);
  if (event->message->parameters.has_names)
    gather_names(lane, &event->message->parameters, event->arguments);
}

/* A react, a drop or a reply is seen by whoever saw the message arrive. */
static void gather_for_sequel(struct checker_lane *lane, const struct event *event,
                              enum verb verb) {
  struct component *component = (lane->target ? lane->target : lane->checker->host)->component;
  if (lane->living_target)
    show_to_actor(lane, lane->living_target, verb);
  show_to_boundaries(lane, component, event->passage->shared_depth, verb);
  show_to_insides(lane, component, verb);
}

static void gather_reply_names(struct checker_lane *lane, const struct event *event) {
  if (!event->message->results.has_names)
    return;
  /* Nobody gets the reply to a plain send, but specs see it leave, so it exposes like any other. */
  const struct member *caller =
      event->mode == SEND_PLAIN ? NULL : vd__lane_sight(lane, event->from).member;
  lane->crossing = (struct crossing){lane->actor->component, caller ? caller->component : NULL,
                                     event->passage->shared_depth};
  gather_names(lane, &event->message->results, event->results);
}

static void gather_for_create(struct checker_lane *lane) {
  const struct member *child = lane->target;
  show_to_actor(lane, lane->actor, VERB_CREATE);
  show_to_actor(lane, child, VERB_CREATE);
  show_to_boundaries(lane, child->component, lane->actor->component->depth, VERB_CREATE);
  show_to_insides(lane, child->component, VERB_CREATE);
}

static void gather_for_stop(struct checker_lane *lane) {
  const struct member *member = lane->actor;
  const struct component *activated = activated_by(member);
  show_to_actor(lane, member, VERB_STOP);
  show_to_boundaries(lane, member->component, member_exposed_from(member) - 1, VERB_STOP);
  show_to_insides(lane, member->component, VERB_STOP);
  /* Its instances end, whether or not they look at stops. */
  if (member->own)
    vd__lane_add_lock(lane, member->own);
  if (activated)
    vd__lane_add_lock(lane, activated->boundary);
  if (activated && activated->inside)
    vd__lane_add_lock(lane, activated->inside);
}

void vd__gather_audience(struct checker_lane *lane, const struct event *event) {
  switch (event->verb) {
  case VERB_CREATE:
    gather_for_create(lane);
    break;
  case VERB_EMIT:
    gather_for_emit(lane, event);
    lane->emit_views = lane->views.count;
    if (UNLIKELY(event->is_dropped))
      gather_for_sequel(lane, event, VERB_DROP);
    break;
  case VERB_REACT:
  case VERB_DROP:
    gather_for_sequel(lane, event, event->verb);
    break;
  case VERB_REPLY:
    gather_for_sequel(lane, event, event->verb);
    gather_reply_names(lane, event);
    break;
  case VERB_DONE:
    show_to_actor(lane, lane->actor, VERB_DONE);
    show_to_insides(lane, lane->actor->component, VERB_DONE);
    break;
  case VERB_STOP:
    gather_for_stop(lane);
    break;
  default:
    break;
  }
}
