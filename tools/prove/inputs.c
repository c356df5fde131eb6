/* The environment: it creates the activator, and sends anything to any name that is exposed. */
#include "tools/prove/steps.h"

enum { MOST_VARIANTS = 256 };              /* of one message */
enum { FEW_STARTS = 4, MANY_STARTS = 64 }; /* combinations of the activator's arguments */

static bool may_be_answered(const struct world *world, const struct rebeca_class *class,
                            const struct rebeca_class *asker) {
  for (size_t i = 0; i < world->model.selectors.count; i++)
    if (asker->servers[i] && survey_of(world->survey, class)->sends[i])
      return true;
  return false;
}

/* Actors of the classes that it can answer, and from outside the component if there are such. */
static actor_set likely_senders(struct world *world, const struct rebeca_class *class) {
  const struct rebeca_class *activator = resident_at(world, ROOT)->class;
  const bool *is_member = survey_of(world->survey, activator)->has_member;
  actor_set senders = 0;
  for (int members = 0; members <= 1 && senders == 0; members++) {
    for (size_t i = 0; i < world->model.classes.count; i++) {
      const struct rebeca_class *asker = world->model.classes.items[i];
      if (is_member[i] != members || !may_be_answered(world, class, asker))
        continue;
      senders |= senders == 0 ? only_actor(world_outsider(world, asker, 1)) : 0;
      senders |= only_actor(world_outsider(world, asker, 0));
    }
  }
  return senders ? senders
                 : only_actor(world_outsider(world, activator, 0)) |
                       only_actor(world_outsider(world, activator, 1));
}

/* A rebec of `main` is the sender of its own birth. */
void make_starts(struct maker *maker) {
  struct world *world = maker->world;
  const struct rebeca_class *class = resident_at(world, ROOT)->class;
  const actor_set senders =
      only_actor(ROOT) | (survey_of(world->survey, class)->reads_creator
                              ? choose_outsiders(maker, NULL, likely_senders(world, class))
                              : 0);
  const struct pantry pantry = {.has_outsiders = true,
                                .most = maker->plan->bounds.is_wide ? MANY_STARTS : FEW_STARTS};
  for (struct menu menu = menu_make(maker, signature_of_birth(world, class), pantry);
       menu_next(&menu);) {
    const uint32_t birth =
        system_number_birth(&world->system, class, menu.words, world->runner.scratch);
    FOR_EACH_ACTOR (sender, world_got(world, birth != NO_RECORD) ? senders : 0)
      (void)make_births(maker, ROOT, birth, sender);
  }
}

static void send_variants(struct maker *maker, rebec_slot target, uint32_t selector,
                          actor_set exposed) {
  struct world *world = maker->world;
  const struct rebeca_class *class = resident_at(world, target)->class;
  const actor_set senders = survey_of(world->survey, class)->reads_sender[selector]
                                ? choose_outsiders(maker, NULL, likely_senders(world, class))
                                : only_actor(world->stranger);
  const struct pantry pantry = {exposed, .has_outsiders = true, .most = MOST_VARIANTS};
  for (struct menu menu = menu_make(maker, signature_of_message(world, class, selector), pantry);
       menu_next(&menu);) {
    FOR_EACH_ACTOR (sender, senders) {
      const struct letter heading = {(uint16_t)target, (uint16_t)sender, selector};
      const label_id letter =
          system_number_letter(&world->system, &heading, menu.words, world->runner.scratch);
      if (!world_got(world, letter != NO_RECORD))
        continue;
      step_begin(maker, 0);
      if (maker->plan->bounds.inputs != ANY_INPUTS || maker->source.census.inputs == 0)
        maker->target.census.inputs++;
      step_send(maker, letter);
      (void)step_end(maker);
    }
  }
}

void make_inputs(struct maker *maker) {
  struct world *world = maker->world;
  const struct configuration *source = &maker->source;
  size_t waiting = 0;
  for (size_t i = 0; i < source->census.mail_count; i++)
    waiting += !world_holds(world, ROOT, letter_of(&world->system, source->mail[i])->sender);
  maker->exploration->wants_more_inputs |= source->census.inputs == maker->plan->bounds.inputs;
  if (source->census.inputs == maker->plan->bounds.inputs || waiting == maker->plan->bounds.waiting)
    return;
  const actor_set exposed = source->actors[0].exposed;
  FOR_EACH_ACTOR (target, exposed)
    for (uint32_t i = 0; i < world->model.selectors.count; i++)
      if (resident_at(world, target)->class->servers[i] &&
          !is_initial(world->model.selectors.items[i]))
        send_variants(maker, target, i, exposed);
}
