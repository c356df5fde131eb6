/* Shows each event of a step to the specs that see it, and applies it to the configuration. */
#include "tools/prove/steps.h"

void step_begin(struct maker *maker, rebec_slot speaker) {
  configuration_copy(&maker->target, &maker->source);
  maker->fate = FATE_GOING;
  maker->speaker = speaker;
  maker->takes_input = maker->is_unwanted = false;
  if (maker->claim) {
    vd__text_clear(&maker->words);
    mishap_free(&maker->mishap);
  }
}

static void tell_step(struct maker *maker) {
  if (maker->words.length > 0)
    (void)world_got(maker->world, story_add(&maker->claim->story, &maker->words));
}

void step_fail(struct maker *maker, enum result check) {
  successors_fail(maker->out, check);
  if (!maker->claim || check != maker->wanted_check || maker->claim->mishap.kind)
    return;
  tell_step(maker);
  maker->claim->mishap = maker->mishap;
  maker->mishap = (struct mishap){0};
}

bool step_end(struct maker *maker) {
  if (maker->fate == FATE_FAILED || maker->fate == FATE_NULL)
    step_fail(maker, maker->fate == FATE_NULL ? RESULT_NULL : RESULT_VIOLATION);
  else if (maker->fate == FATE_BROKEN_PART)
    step_fail(maker, RESULT_BROKEN_PART);
  maker->exploration->strays |= maker->fate == FATE_ASSUMED_AWAY && !maker->is_unwanted;
  if (maker->fate != FATE_GOING)
    return maker->fate != FATE_REFUSED;
  const label_id number = configuration_number(&maker->configurations, &maker->target);
  const label_id label = (label_id)(maker->out->count - maker->first_successor);
  if (world_got(maker->world, number != NO_LABEL))
    successor_set(maker->out, successor_add(maker->out, label), 0, number);
  maker->transition_count++;
  maker->exploration->has_taken_input |= maker->takes_input;
  if (maker->claim && label == maker->wanted_label)
    tell_step(maker);
  return true;
}

struct text *step_line(struct maker *maker, rebec_slot actor, const char *verb) {
  if (!maker->claim)
    return NULL;
  vd__text_printf(&maker->words, "%s%s%s %s", maker->words.length > 0 ? "\n" : "",
                  actor ? resident_at(maker->world, actor)->name : "the environment",
                  actor && actor == maker->speaker ? ", by its specs," : "", verb);
  return &maker->words;
}

bool stands_for(const struct spec *spec, enum guise guise) {
  return (guise == GUISE_CLASS_SPECS && spec->scope == SPEC_CLASS) ||
         (guise == GUISE_COMPONENT_SPECS && spec->scope == SPEC_COMPONENT);
}

bool is_judged(const struct maker *maker, struct watcher watcher) {
  const enum spec_scope scope = spec_of_watcher(maker, watcher)->scope;
  return watcher.slot == ROOT && (scope == SPEC_CLASS) == (maker->plan->scope == SPEC_CLASS);
}

enum guise guise_of(const struct maker *maker, rebec_slot slot) {
  const struct resident *rebec = resident_at(maker->world, slot);
  if (slot == ROOT)
    return maker->plan->activator;
  return guise_of(maker, rebec->creator) == GUISE_COMPONENT_SPECS
             ? GUISE_EXPOSED_MEMBER
             : maker->plan->guises[rebec->class->number - 1];
}

/* An assumption about what comes from the environment leaves the step out. One about what a member
 * does is a demand on that member. */
static void judge(struct maker *maker, struct watcher watcher, const struct happening *happening,
                  enum verb verb, struct reaction reaction) {
  const bool is_standin =
      stands_for(spec_of_watcher(maker, watcher), guise_of(maker, watcher.slot));
  const bool is_input = verb == VERB_REACT || verb == VERB_ARRIVE ||
                        (verb == VERB_CREATE && happening->to == watcher.slot);
  enum fate fate = FATE_GOING;
  maker->is_unwanted |= reaction.is_assumed_away && is_input && watcher.slot == ROOT &&
                        spec_of_watcher(maker, watcher)->scope == SPEC_COMPONENT;
  if (is_standin && !is_input)
    fate = FATE_REFUSED;
  else if (reaction.is_assumed_away)
    fate = !is_judged(maker, watcher) &&
                   (!is_input || world_holds(maker->world, ROOT, happening->from))
               ? FATE_FAILED
               : FATE_ASSUMED_AWAY;
  else if (is_standin || is_judged(maker, watcher))
    fate = FATE_FAILED;
  else if (has_passed(maker, watcher.spec))
    fate = FATE_BROKEN_PART;
  if (fate != FATE_GOING && (maker->fate == FATE_GOING || fate < maker->fate))
    maker->fate = fate;
}

/* Only what makes the step fail is put in words. */
static void keep_words(struct maker *maker, struct mishap *mishap, enum fate before,
                       rebec_slot slot) {
  if (maker->claim && maker->fate >= FATE_FAILED && maker->fate != before) {
    mishap_free(&maker->mishap);
    vd__text_printf(&mishap->message, ", in %s", resident_at(maker->world, slot)->name);
    maker->mishap = *mishap;
  } else {
    mishap_free(mishap);
  }
}

static void take_reaction(struct maker *maker, struct watcher *watcher,
                          const struct happening *happening, enum verb verb,
                          struct reaction reaction, struct mishap *mishap) {
  const enum fate before = maker->fate;
  watcher->state = reaction.state;
  if (!reaction.has_failed && !reaction.is_assumed_away)
    return;
  judge(maker, *watcher, happening, verb, reaction);
  keep_words(maker, mishap, before, watcher->slot);
}

static bool sees(struct world *world, enum spec_scope scope, rebec_slot head, enum verb verb,
                 const struct happening *happening) {
  const bool is_outgoing = verb == VERB_EMIT || verb == VERB_CREATE;
  const rebec_slot near = is_outgoing ? happening->from : happening->to;
  const rebec_slot far = is_outgoing ? happening->to : happening->from;
  if (scope == SPEC_CLASS)
    return near == head;
  return world_holds(world, head, near) &&
         (scope == SPEC_INSIDE || (verb != VERB_DONE && !world_holds(world, head, far)));
}

static actor_set members_among(struct world *world, rebec_slot head, actor_set names) {
  actor_set members = 0;
  FOR_EACH_ACTOR (slot, names)
    members |= world_holds(world, head, slot) ? only_actor(slot) : 0;
  return members;
}

static void show(struct maker *maker, enum verb verb, const struct happening *happening) {
  struct world *world = maker->world;
  struct configuration *target = &maker->target;
  for (struct watcher *watcher = target->watchers;
       watcher < target->watchers + target->census.watcher_count; watcher++) {
    const struct spec *spec = spec_of_watcher(maker, *watcher);
    if (!(spec->verbs & verb_bit(verb)) ||
        !sees(world, spec->scope, watcher->slot, verb, happening))
      continue;
    struct novelty novelty = {0};
    if (spec->uses_fresh)
      novelty = (struct novelty){members_among(world, watcher->slot, happening->names),
                                 configuration_actor(target, watcher->slot)->exposed};
    struct mishap mishap = {0};
    take_reaction(maker, watcher, happening, verb,
                  watcher_step(world, spec, watcher->state, verb, happening, novelty,
                               maker->claim ? &mishap : NULL),
                  &mishap);
  }
}

/* Returns whether the step goes on. */
static bool demand(struct maker *maker, bool has_room) {
  if (!has_room && maker->fate == FATE_GOING)
    maker->fate = FATE_OUT_OF_BOUNDS;
  return maker->fate == FATE_GOING;
}

/* No environment sends a null, so nothing is known of what a part's code does with one. */
static void check_for_null(struct maker *maker, const struct happening *happening) {
  if (!happening->has_null || maker->fate != FATE_GOING)
    return;
  if (!world_holds(maker->world, ROOT, happening->to))
    maker->exploration->strays = true;
  else if (guise_of(maker, happening->to) != GUISE_CODE)
    maker->fate = FATE_NULL;
}

static bool is_watched(const struct maker *maker, const struct spec *spec, struct actor actor) {
  if (subject_of(&maker->world->model, spec) != resident_at(maker->world, actor.slot)->class)
    return false;
  if (maker->plan->scope == SPEC_CLASS)
    return actor.slot == ROOT && spec->scope == SPEC_CLASS;
  if (spec->scope == SPEC_INSIDE)
    return actor.slot == ROOT || has_passed(maker, spec->index);
  return actor.guise == GUISE_COMPONENT_SPECS ? stands_for(spec, actor.guise)
                                              : actor.guise != GUISE_EXPOSED_MEMBER;
}

static void add_watchers(struct maker *maker, struct actor actor, const struct happening *birth) {
  const struct unit *unit = maker->world->specs->unit;
  for (uint16_t i = 0; i < unit->spec_count; i++) {
    if (!is_watched(maker, &unit->specs[i], actor))
      continue;
    struct watcher watcher = {actor.slot, .spec = i};
    struct mishap mishap = {0};
    take_reaction(
        maker, &watcher, birth, VERB_CREATE,
        watcher_start(maker->world, &unit->specs[i], birth, maker->claim ? &mishap : NULL),
        &mishap);
    (void)demand(maker,
                 world_fits(maker->world, configuration_add_watcher(&maker->target, watcher)));
  }
}

/* Specs that stand for an actor may use only the names that it has been given. */
static void teach(struct maker *maker, rebec_slot slot, actor_set names) {
  struct actor *actor = configuration_actor(&maker->target, slot);
  if (actor && actor->guise == GUISE_EXPOSED_MEMBER)
    teach(maker, resident_at(maker->world, slot)->creator, names);
  else if (actor && actor->guise != GUISE_CODE)
    actor->known |= names;
}

static void tell_birth(struct maker *maker, rebec_slot slot, uint32_t birth) {
  const struct resident *child = resident_at(maker->world, slot);
  const union word *words = interner_get(&maker->world->system.births, birth);
  struct text *line = step_line(maker, child->creator, "creates ");
  vd__text_printf(line, "%s = %s(", child->name, child->class->type.name);
  for (size_t i = 0; i < child->class->birth_parameter_count; i++) {
    const struct variable *parameter = child->class->birth->variables.items[i];
    vd__text_add(line, i > 0 ? ", " : "");
    vd__value_print(line, parameter->type, words + parameter->address.offset,
                    maker->world->system.naming);
  }
  vd__text_add(line, ")");
}

static bool admit(struct maker *maker, struct actor actor) {
  const bool has_room = maker->target.census.actor_count < maker->plan->bounds.actors;
  maker->exploration->wants_more_actors |= !has_room && maker->fate == FATE_GOING;
  return demand(maker, has_room && configuration_add_actor(&maker->target, actor));
}

void step_create(struct maker *maker, rebec_slot slot, uint32_t birth, part_value variables) {
  const struct happening *happening = demand(maker, world_fits(maker->world, slot <= MOST_SLOTS))
                                          ? happening_of_birth(maker->world, slot, birth)
                                          : NULL;
  if (!demand(maker, happening != NULL) || !happening)
    return;
  const enum guise guise = guise_of(maker, slot);
  const struct actor actor = {
      only_actor(slot), 0, guise == GUISE_CODE ? variables : 0, birth, (uint16_t)slot,
      .guise = guise};
  if (maker->claim)
    tell_birth(maker, slot, birth);
  show(maker, VERB_CREATE, happening);
  check_for_null(maker, happening);
  if (!admit(maker, actor))
    return;
  const bool learns_creator =
      survey_of(maker->world->survey, resident_at(maker->world, slot)->class)->reads_creator;
  teach(maker, slot,
        happening->names | only_actor(slot) | (learns_creator ? only_actor(happening->from) : 0));
  teach(maker, happening->from, only_actor(slot));
  add_watchers(maker, actor, happening);
}

static void expose(struct maker *maker, const struct happening *happening) {
  struct world *world = maker->world;
  for (size_t i = 0; happening->names && i < maker->target.census.actor_count; i++) {
    struct actor *head = &maker->target.actors[i];
    if (world_holds(world, head->slot, happening->from) &&
        !world_holds(world, head->slot, happening->to))
      head->exposed |= members_among(world, head->slot, happening->names);
  }
}

/* A name that specs send out for the first time is that of a member of theirs. */
static void admit_newcomers(struct maker *maker, const struct happening *happening) {
  FOR_EACH_ACTOR (slot, happening->names) {
    if (resident_at(maker->world, slot)->creator != maker->speaker ||
        configuration_actor(&maker->target, slot) ||
        !admit(maker, (struct actor){.slot = (uint16_t)slot, .guise = GUISE_EXPOSED_MEMBER}))
      continue;
    teach(maker, slot, only_actor(slot));
    configuration_actor(&maker->target, maker->speaker)->children++;
  }
}

void step_send(struct maker *maker, label_id letter) {
  struct world *world = maker->world;
  const struct happening *happening =
      maker->fate == FATE_GOING ? happening_of_letter(world, VERB_EMIT, letter) : NULL;
  if (!demand(maker, happening != NULL) || !happening)
    return;
  if (maker->claim)
    world->system.space.print_label(&world->system.space, letter,
                                    step_line(maker, happening->from, "sends "));
  show(maker, VERB_EMIT, happening);
  if (maker->fate == FATE_GOING)
    show(maker, VERB_ARRIVE, happening);
  check_for_null(maker, happening);
  if (maker->speaker && maker->fate == FATE_GOING)
    admit_newcomers(maker, happening);
  expose(maker, happening);
  const bool has_room = !world_holds(world, ROOT, happening->to) ||
                        configuration_post(&maker->target, &world->system, letter);
  maker->exploration->wants_more_mail |= !has_room && maker->fate == FATE_GOING;
  (void)demand(maker, has_room);
}

void step_react(struct maker *maker, size_t place) {
  struct world *world = maker->world;
  const label_id label = maker->target.mail[place];
  const struct letter *letter = letter_of(&world->system, label);
  const struct happening *happening = happening_of_letter(world, VERB_REACT, label);
  if (!demand(maker, happening != NULL) || !happening)
    return;
  if (maker->claim)
    world->system.space.print_label(&world->system.space, label,
                                    step_line(maker, letter->target, "takes "));
  configuration_take(&maker->target, place);
  show(maker, VERB_REACT, happening);
  const bool learns_sender = survey_of(world->survey, resident_at(world, letter->target)->class)
                                 ->reads_sender[letter->selector];
  teach(maker, letter->target, happening->names | (learns_sender ? only_actor(letter->sender) : 0));
  maker->takes_input = !world_holds(world, ROOT, letter->sender);
}

void step_finish_turn(struct maker *maker, rebec_slot slot) {
  const struct actor *actor =
      maker->fate == FATE_GOING ? configuration_actor(&maker->target, slot) : NULL;
  if (!actor || actor->guise > GUISE_CLASS_SPECS)
    return;
  const struct happening *happening = happening_of_end(maker->world, slot, actor->variables);
  if (demand(maker, happening != NULL) && happening)
    show(maker, VERB_DONE, happening);
}
