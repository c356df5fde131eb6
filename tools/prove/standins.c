/* Specs in the place of code. They may do whatever they would not report, with the kinds of message
 * and of child that the code has, and with the names that they know. */
#include "tools/prove/steps.h"

enum { MOST_VARIANTS = 1 << 14 }; /* of one message or birth */

/* One actor's choices. */
struct standin {
  struct maker *maker;
  struct actor actor;
  const struct rebeca_class *class;
  bool can_move;
};

static bool owes(const struct maker *maker, const struct configuration *configuration,
                 struct actor actor) {
  for (size_t i = 0; i < configuration->census.watcher_count; i++) {
    const struct watcher watcher = configuration->watchers[i];
    if (watcher.slot == actor.slot && stands_for(spec_of_watcher(maker, watcher), actor.guise) &&
        maker->world->states.items[watcher.state].owes)
      return true;
  }
  return false;
}

static bool may_send(const struct standin *standin, uint32_t selector) {
  const struct survey *survey = standin->maker->world->survey;
  const struct class_survey *own = survey_of(survey, standin->class);
  bool sends = own->sends[selector];
  for (size_t i = 0;
       standin->actor.guise == GUISE_COMPONENT_SPECS && i < survey->model->classes.count; i++)
    sends |= own->has_member[i] && survey->classes[i].sends[selector];
  return sends;
}

/* 0 if there is no room for it. */
static rebec_slot next_child(const struct standin *standin, const struct rebeca_class *class) {
  struct world *world = standin->maker->world;
  const rebec_slot slot =
      system_child(&world->system, standin->actor.slot, standin->actor.children + 1U, class);
  return world_got(world, slot != 0) && world_fits(world, slot <= MOST_SLOTS) ? slot : 0;
}

/* A component may name a member that nobody outside it has seen yet, if a message can carry one. */
static actor_set newcomers(const struct standin *standin, struct signature signature) {
  const struct world *world = standin->maker->world;
  const struct class_survey *own = survey_of(world->survey, standin->class);
  actor_set slots = 0;
  for (uint32_t word = 0; standin->actor.guise == GUISE_COMPONENT_SPECS && word < signature.width;
       word++) {
    const struct type *type = signature_type(&signature, word);
    for (size_t i = 0; type->kind == TYPE_REFERENCE && i < world->model.classes.count; i++) {
      const struct rebeca_class *class = world->model.classes.items[i];
      bool is_made = false;
      for (size_t j = 0; j < world->model.classes.count; j++)
        is_made |= own->has_member[j] && world->survey->classes[j].creates[i];
      if (is_made && (!class_of_type(type) || class_is(class, class_of_type(type))))
        slots |= only_actor(next_child(standin, class));
    }
  }
  return slots;
}

static void send_variants(struct standin *standin, rebec_slot target, uint32_t selector) {
  struct maker *maker = standin->maker;
  struct world *world = maker->world;
  const struct signature signature =
      signature_of_message(world, resident_at(world, target)->class, selector);
  const struct pantry pantry = {standin->actor.known | newcomers(standin, signature),
                                .has_harvest = true, .most = MOST_VARIANTS};
  const struct letter heading = {(uint16_t)target, standin->actor.slot, selector};
  for (struct menu menu = menu_make(maker, signature, pantry); menu_next(&menu);) {
    const label_id letter =
        system_number_letter(&world->system, &heading, menu.words, world->runner.scratch);
    if (!world_got(world, letter != NO_RECORD))
      continue;
    step_begin(maker, standin->actor.slot);
    if (standin->actor.guise == GUISE_CLASS_SPECS)
      maker->target.census.acts++;
    step_send(maker, letter);
    standin->can_move |= step_end(maker);
  }
}

static void send_all(struct standin *standin) {
  struct world *world = standin->maker->world;
  const bool is_component = standin->actor.guise == GUISE_COMPONENT_SPECS;
  for (uint32_t i = 0; i < world->model.selectors.count; i++) {
    const actor_set targets = may_send(standin, i) ? standin->actor.known : 0;
    FOR_EACH_ACTOR (target, targets)
      if (resident_at(world, target)->class->servers[i] &&
          !(is_component && world_holds(world, standin->actor.slot, target)))
        send_variants(standin, target, i);
  }
}

static void create_all(struct standin *standin) {
  struct world *world = standin->maker->world;
  const struct pantry pantry = {standin->actor.known, .has_harvest = true, .most = MOST_VARIANTS};
  for (size_t i = 0; i < world->model.classes.count; i++) {
    const struct rebeca_class *class = world->model.classes.items[i];
    const rebec_slot child =
        survey_of(world->survey, standin->class)->creates[i] ? next_child(standin, class) : 0;
    if (child == 0)
      continue;
    for (struct menu menu = menu_make(standin->maker, signature_of_birth(world, class), pantry);
         menu_next(&menu);) {
      const uint32_t birth =
          system_number_birth(&world->system, class, menu.words, world->runner.scratch);
      if (world_got(world, birth != NO_RECORD))
        standin->can_move |= make_births(standin->maker, child, birth, standin->actor.slot);
    }
  }
}

/* Only specs that are proved to end each turn with no obligation open stand for a class. */
static void end_turn(struct standin *standin) {
  struct maker *maker = standin->maker;
  step_begin(maker, standin->actor.slot);
  (void)step_line(maker, standin->actor.slot, "ends its turn");
  step_finish_turn(maker, standin->actor.slot);
  maker->target.census.busy = maker->target.census.acts = 0;
  if (owes(maker, &maker->target, standin->actor))
    maker->fate = FATE_REFUSED;
  standin->can_move |= step_end(maker);
}

static void report_stuck(const struct standin *standin, const char *plight) {
  struct maker *maker = standin->maker;
  step_begin(maker, 0);
  if (step_mishap(maker)) {
    maker->mishap = (struct mishap){.kind = "stuck", .span = standin->class->type.span};
    vd__text_printf(&maker->mishap.message, "the specs of %s %s",
                    resident_at(maker->world, standin->actor.slot)->name, plight);
  }
  step_fail(maker, RESULT_STUCK);
}

static void move(struct maker *maker, struct actor actor, bool must_move) {
  struct standin standin = {maker, actor, .class = resident_at(maker->world, actor.slot)->class};
  const bool is_class = actor.guise == GUISE_CLASS_SPECS;
  const struct class_survey *survey = survey_of(maker->world->survey, standin.class);
  if (is_class && maker->source.census.acts > survey->most_acts) {
    report_stuck(&standin, "allow a longer turn than can be followed");
    return;
  }
  const bool may_act =
      !is_class || survey->may_act_more || maker->source.census.acts < survey->most_acts;
  if (is_class)
    end_turn(&standin);
  if (may_act)
    send_all(&standin);
  if (may_act && is_class)
    create_all(&standin);
  if (must_move && may_act && !standin.can_move)
    report_stuck(&standin, "have an obligation open, and allow no step with these data");
}

bool make_standins_steps(struct maker *maker) {
  struct configuration *source = &maker->source;
  if (source->census.busy) {
    move(maker, *configuration_actor(source, source->census.busy), true);
    return true;
  }
  bool is_restless = false;
  for (size_t i = 0; i < source->census.actor_count; i++) {
    const struct actor actor = source->actors[i];
    if (actor.guise != GUISE_COMPONENT_SPECS)
      continue;
    const bool must_move = owes(maker, source, actor);
    move(maker, actor, must_move && source->census.mail_count == 0);
    is_restless |= must_move;
  }
  return is_restless;
}
