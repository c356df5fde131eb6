/* Takes messages, and has code serve them. A turn of code is one step. */
#include "tools/prove/steps.h"

/* Who does it. */
static rebec_slot author_of(const struct world *world, struct effect effect) {
  return effect.kind == EFFECT_CREATE ? resident_at(world, effect.slot)->creator
                                      : letter_of(&world->system, effect.number)->sender;
}

/* What the code of a child does at its birth is left out, if specs stand for it. */
static bool counts(const struct maker *maker, struct effect effect) {
  for (rebec_slot slot = author_of(maker->world, effect); slot != ROOT && slot != 0;
       slot = resident_at(maker->world, slot)->creator)
    if (guise_of(maker, slot) > GUISE_CLASS_SPECS)
      return false;
  return true;
}

/* A run of code. Without variables it is a birth. */
struct errand_of_code {
  rebec_slot slot;
  part_value variables;
  uint32_t arguments;
  rebec_slot sender; /* of a birth */
};

/* Gives the first upshot. */
static size_t run(struct world *world, struct errand_of_code errand, check_id worded) {
  struct runner *runner = &world->runner;
  const size_t first = runner->upshots.count;
  runner->worded_check = worded;
  mishap_free(&runner->mishap);
  if (errand.variables)
    runner_serve(runner, errand.variables, errand.arguments);
  else
    runner_bear(runner, errand.slot, errand.sender, errand.arguments);
  (void)world_got(world, !runner->has_given_up);
  return first;
}

static size_t recall(struct world *world, struct errand_of_code errand) {
  const uint64_t key = errand.variables ? (uint64_t)errand.variables << 32 | errand.arguments
                                        : UINT64_C(1) << 63 | (uint64_t)errand.sender << 48 |
                                              (uint64_t)errand.slot << 32 | errand.arguments;
  const struct table_entry *known = table_find(&world->turns, key);
  if (known)
    return known->number;
  const size_t first = run(world, errand, NO_CHECK);
  (void)world_got(world, vd__table_put_number(&world->turns, key, first));
  return first;
}

/* What the environment passes is of the class that the code casts it to. It may have passed its own
 * actors and those that are exposed, but it does not choose the sender of a member's message. It
 * does choose that of the activator's birth. */
static bool may_be_passed_in(const struct maker *maker, struct errand_of_code errand,
                             rebec_slot slot) {
  struct world *world = maker->world;
  if (!world_holds(world, ROOT, slot) ||
      (slot == ROOT && survey_of(world->survey, resident_at(world, ROOT)->class)->reads_creator))
    return true;
  const bool is_sender =
      errand.variables && letter_of(&world->system, errand.arguments)->sender == slot;
  return !is_sender && maker->source.census.inputs > 0 && slot <= MOST_SLOTS &&
         (maker->source.actors[0].exposed & only_actor(slot));
}

static void fail_in_code(struct maker *maker, struct errand_of_code errand, size_t way) {
  struct world *world = maker->world;
  const struct upshot upshot = world->runner.upshots.items[way];
  const check_id check = upshot.failure;
  const bool is_excused = upshot.miscast && may_be_passed_in(maker, errand, upshot.miscast);
  const bool is_limit = check == system_limit_check(&world->system);
  if (!is_excused && step_mishap(maker)) {
    world->runner.first_worded = world->runner.upshots.count + (way - recall(world, errand));
    (void)run(world, errand, check);
    maker->mishap = world->runner.mishap;
    world->runner.mishap = (struct mishap){0};
  }
  maker->fate = is_excused || is_limit ? FATE_ASSUMED_AWAY : FATE_FAILED;
  if (is_limit)
    step_fail(maker, RESULT_LIMIT);
}

/* `way` is the place of an upshot. The events come in the order that the narrator gives them. */
static void perform(struct maker *maker, struct errand_of_code errand, size_t way) {
  const struct runner *runner = &maker->world->runner;
  const struct upshot upshot = runner->upshots.items[way];
  const size_t end = upshot.first_effect + upshot.effect_count;
  for (size_t i = upshot.first_effect; i < end && maker->fate == FATE_GOING; i++) {
    const struct effect effect = runner->effects.items[i];
    if (counts(maker, effect) && effect.kind == EFFECT_CREATE)
      step_create(maker, effect.slot, effect.birth, effect.number);
    else if (counts(maker, effect))
      step_send(maker, effect.number);
  }
  if (maker->fate == FATE_GOING && upshot.failure != NO_CHECK)
    fail_in_code(maker, errand, way);
  for (size_t i = upshot.first_effect; i < end; i++)
    if (runner->effects.items[i].kind == EFFECT_CREATE)
      step_finish_turn(maker, runner->effects.items[i].slot);
  if (maker->fate == FATE_GOING)
    configuration_actor(&maker->target, errand.slot)->variables = upshot.variables;
  step_finish_turn(maker, errand.slot);
}

static void begin_birth(struct maker *maker, rebec_slot slot, uint32_t birth, rebec_slot speaker) {
  step_begin(maker, speaker);
  if (speaker) {
    configuration_actor(&maker->target, speaker)->children++;
    maker->target.census.acts++;
  }
  step_create(maker, slot, birth, 0);
}

bool make_births(struct maker *maker, rebec_slot slot, uint32_t birth, rebec_slot sender) {
  struct world *world = maker->world;
  const rebec_slot speaker = resident_at(world, slot)->creator;
  begin_birth(maker, slot, birth, speaker);
  if (maker->fate != FATE_GOING || guise_of(maker, slot) != GUISE_CODE) {
    step_finish_turn(maker, slot);
    return step_end(maker);
  }
  const struct errand_of_code errand = {slot, 0, birth, sender};
  size_t next = recall(world, errand);
  for (bool is_last = world->lacks_memory; !is_last; next++) {
    begin_birth(maker, slot, birth, speaker);
    perform(maker, errand, next);
    (void)step_end(maker);
    is_last = world->runner.upshots.items[next].is_last;
  }
  return true;
}

static void serve(struct maker *maker, struct actor actor, size_t place) {
  struct world *world = maker->world;
  const struct errand_of_code errand = {actor.slot, actor.variables,
                                        .arguments = maker->source.mail[place]};
  size_t next = recall(world, errand);
  for (bool is_last = world->lacks_memory; !is_last; next++) {
    const struct upshot upshot = world->runner.upshots.items[next];
    step_begin(maker, 0);
    step_react(maker, place);
    if (maker->claim)
      print_changes(&maker->words, &world->system, actor.slot, actor.variables, upshot.variables,
                    ": ");
    perform(maker, errand, next);
    (void)step_end(maker);
    is_last = upshot.is_last;
  }
}

static void take(struct maker *maker, struct actor actor, size_t place) {
  if (actor.guise == GUISE_CODE) {
    serve(maker, actor, place);
    return;
  }
  step_begin(maker, 0);
  step_react(maker, place);
  maker->target.census.busy = actor.guise == GUISE_CLASS_SPECS ? actor.slot : 0;
  (void)step_end(maker);
}

/* Each actor takes its oldest message that is not disabled. */
bool make_reactions(struct maker *maker) {
  struct world *world = maker->world;
  rebec_slot last_taker = 0;
  for (size_t i = 0; i < maker->source.census.mail_count; i++) {
    const label_id letter = maker->source.mail[i];
    const struct actor actor =
        *configuration_actor(&maker->source, letter_of(&world->system, letter)->target);
    if (actor.slot == last_taker ||
        (actor.guise == GUISE_CODE &&
         runner_finds_disabled(&world->runner, actor.variables, letter)))
      continue;
    last_taker = actor.slot;
    take(maker, actor, i);
  }
  return last_taker != 0;
}
