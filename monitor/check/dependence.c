/* Tells an onlooker what the verdicts on the event in hand depend on, and what it changes.
 *
 * Other events can reach three things that the checker keeps: the state of instances, the exposure
 * of members, and whether actors have stopped. The laws' other state is either one actor's own, or
 * a count that comes out the same in any order. */
#include "monitor/check/lane.h"
#include "monitor/payload.h"

/* Takes NULL too. */
static void tell_scope(struct onlooker *onlooker, const struct scope *scope) {
  if (scope && scope->group->count > 0)
    onlooker->scope(onlooker, scope->subject, scope->group->specs[0]->scope);
}

/* A spec with no memory judges each event alone, so all that matters is whether its instance has
 * ended. Only a dead letter can race with that. */
static bool is_swayed(const struct scope *scope, enum verb verb, const struct event *event) {
  for (size_t i = 0; i < scope->group->count; i++) {
    const struct spec *spec = scope->group->specs[i];
    const struct instance *instance = scope->instances[i];
    if (!(spec->verbs & verb_bit(verb)) || !(event->is_dropped || vd__spec_has_memory(spec)))
      continue;
    if (instance ? vd__instance_minds(instance, verb, event) : vd__spec_minds(spec, verb, event))
      return true;
  }
  return false;
}

/* Returns whether `fresh` may ask about the event's names. */
static bool tell_views(const struct checker_lane *lane, struct onlooker *onlooker) {
  bool may_ask_fresh = false;
  for (size_t i = 0; i < lane->views.count; i++) {
    const struct view *view = &lane->views.items[i];
    if (!is_swayed(view->scope, view->verb, lane->event))
      continue;
    tell_scope(onlooker, view->scope);
    may_ask_fresh |= view->scope->group->uses_fresh;
  }
  return may_ask_fresh;
}

/* Its instances end or start afresh, whatever they mind. */
static void tell_scopes_about(struct onlooker *onlooker, const struct member *member) {
  const struct component *activated = activated_by(member);
  tell_scope(onlooker, member->own);
  if (activated) {
    tell_scope(onlooker, activated->boundary);
    tell_scope(onlooker, activated->inside);
  }
}

/* For an event that reads or changes a member's exposure in the components deeper than `depth`.
 * That is the same in every run unless one of them hid the member at first. What it is by now does
 * not count, since another order may not have exposed it yet. */
static void tell_exposure(struct onlooker *onlooker, const struct member *member, uint32_t depth) {
  if (member->parent && member->parent->component->depth > depth)
    onlooker->scope(onlooker, member->ref, SPEC_COMPONENT);
}

/* The same, if the event takes the member's name into or out of a component that holds it. */
static void tell_crossing(const struct checker_lane *lane, struct onlooker *onlooker,
                          const struct member *member) {
  const struct crossing *crossing = &lane->crossing;
  const uint32_t depth = crossing->shared_depth;
  if (shared_depth(member->component, crossing->origin) > depth ||
      (crossing->destination && shared_depth(member->component, crossing->destination) > depth))
    tell_exposure(onlooker, member, depth);
}

/* The boundaries that a stopped member's name leaves are shown its stop. */
static void tell_announcement(const struct checker_lane *lane, struct onlooker *onlooker,
                              const struct member *member) {
  const struct event stop = {.verb = VERB_STOP, .to = member->ref, .protocol = member->protocol};
  const uint32_t holds = shared_depth(member->component, lane->crossing.origin);
  for (const struct component *component = lane->crossing.origin;
       component->depth > lane->crossing.shared_depth; component = component->parent)
    if (component->depth <= holds && is_swayed(component->boundary, VERB_STOP, &stop))
      tell_scope(onlooker, component->boundary);
}

static void tell_names_passed(const struct checker_lane *lane, struct onlooker *onlooker,
                              bool may_ask_fresh) {
  for (size_t i = 0; i < lane->name_count; i++) {
    const struct sighting *name = &lane->sightings.items[lane->first_name + i];
    if (!name->member)
      continue;
    if (may_ask_fresh)
      tell_exposure(onlooker, name->member, 0);
    else
      tell_crossing(lane, onlooker, name->member);
    if (!name->is_alive)
      tell_announcement(lane, onlooker, name->member);
  }
}

struct search {
  vd_ref name;
  bool is_found;
};

static void seek_name(vd_ref name, const struct protocol *type, void *data) {
  (void)type;
  struct search *search = data;
  search->is_found |= vd_ref_equal(name, search->name);
}

/* An emit sights neither a living target, nor a sender that names itself and is exposed already. */
static void tell_ends(const struct checker_lane *lane, struct onlooker *onlooker) {
  const struct event *emit = lane->event;
  const struct member *target = roster_living(&lane->checker->roster, emit->to);
  if (target) {
    onlooker->name(onlooker, emit->to);
    tell_crossing(lane, onlooker, target);
  }
  struct search search = {.name = emit->from};
  payload_each_name(&emit->message->parameters, emit->arguments, seek_name, &search);
  if (search.is_found)
    tell_crossing(lane, onlooker, lane->actor);
}

void vd__tell_dependence(const struct checker_lane *lane, struct onlooker *onlooker) {
  const enum verb verb = lane->event->verb;
  const bool may_ask_fresh = tell_views(lane, onlooker);
  if (verb == VERB_STOP || verb == VERB_RESTART)
    tell_scopes_about(onlooker, lane->actor);
  if (verb == VERB_RESTART)
    tell_exposure(onlooker, lane->actor, 0);
  if (verb == VERB_EMIT)
    tell_ends(lane, onlooker);
  if (passes_names(verb))
    tell_names_passed(lane, onlooker, may_ask_fresh);
  for (size_t i = 0; i < lane->sightings.count; i++)
    onlooker->name(onlooker, lane->sightings.items[i].name);
}
