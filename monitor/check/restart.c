/* A restart: who sees it, and how the specs about the actor begin again. */
#include "monitor/check/audience.h"

/* Takes NULL too. */
static void add_rooted_view(struct checker_lane *lane, struct scope *scope) {
  if (scope)
    add_view(lane, scope, VERB_RESTART, activated_by(lane->actor), true);
}

/* Unlike a stop, it does not wait for the events that name the actor, and one of those may be
 * exposing it. So every boundary around it is locked, and vd__narrow_restart then picks. */
void vd__gather_for_restart(struct checker_lane *lane) {
  const struct member *member = lane->actor;
  const struct component *activated = activated_by(member);
  add_rooted_view(lane, member->own);
  if (activated) {
    add_rooted_view(lane, activated->boundary);
    add_rooted_view(lane, activated->inside);
  }
  show_to_boundaries(lane, member->parent->component, 0, VERB_RESTART);
  show_to_insides(lane, member->parent->component, VERB_RESTART);
}

void vd__narrow_restart(struct checker_lane *lane) {
  const uint32_t exposed_from = member_exposed_from(lane->actor);
  size_t kept = 0;
  for (size_t i = 0; i < lane->views.count; i++) {
    const struct view view = lane->views.items[i];
    const bool is_boundary = view.component && view.scope == view.component->boundary;
    if (!is_boundary || view.component->depth >= exposed_from)
      lane->views.items[kept++] = view;
  }
  lane->views.count = kept;
}

/* The new instance takes the restart for the creation of its actor. The scope's place in the agenda
 * may now be too early, which costs only a look. */
static void renew(struct checker_lane *lane, struct instance **instance) {
  vd__instance_report_obligations(*instance, &lane->witness);
  vd__discard_instance(lane, instance);
  *instance = vd__instance_create(lane->spec, lane->event,
                                  &lane->checker->budgets[lane->spec->index], &lane->witness);
  if (!*instance || ((lane->spec->verbs & verb_bit(VERB_CREATE)) &&
                     !vd__instance_step(*instance, VERB_CREATE, lane->event, &lane->witness)))
    vd__lose_instance(lane, instance);
}

/* Takes NULL too. */
static void renew_scope(struct checker_lane *lane, struct scope *scope) {
  lane->scope = scope;
  for (size_t i = 0; scope && i < scope->group->count; i++) {
    lane_turn_to(lane, scope->group->specs[i]);
    if (scope->instances[i] && !vd__instance_handles(scope->instances[i], lane->event))
      renew(lane, &scope->instances[i]);
  }
}

void vd__renew_instances(struct checker_lane *lane) {
  const struct component *activated = activated_by(lane->actor);
  lane->component = activated;
  renew_scope(lane, lane->actor->own);
  if (activated) {
    renew_scope(lane, activated->boundary);
    renew_scope(lane, activated->inside);
  }
}
