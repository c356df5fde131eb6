/* Arranges the specs in a tree, and proves it from the leaves. */
#include "tools/prove/proof.h"

#include <stdlib.h>

#include "monitor/lang/instance/possibility.h"

static const struct model *model_of(const struct proof *proof) {
  return proof->prover.specs->schema.model;
}

static struct lemma *class_lemma(const struct proof *proof, size_t class) {
  return &proof->lemmas[class];
}

static struct lemma *component_lemma(const struct proof *proof, size_t class) {
  return &proof->lemmas[model_of(proof)->classes.count + class];
}

static struct lemma *lemma_of(const struct proof *proof, const struct spec *spec) {
  return !spec->subject              ? &proof->lemmas[proof->lemma_count - 1]
         : spec->scope == SPEC_CLASS ? class_lemma(proof, spec->subject->id)
                                     : component_lemma(proof, spec->subject->id);
}

/* From now on, a failure of its specs in the run of another component is news, or is not. */
static void note_verdict(struct proof *proof, const struct lemma *lemma) {
  for (size_t i = 0; i < lemma->specs.count; i++)
    proof->has_passed[lemma->specs.items[i]->index] = lemma->verdict == VD_EXIT_PASS;
}

static bool got(struct proof *proof, bool has_memory) {
  proof->lacks_memory |= !has_memory;
  return has_memory;
}

static void doubt(struct lemma *lemma, const char *reason) {
  lemma->verdict = VD_EXIT_INCONCLUSIVE;
  if (lemma->reason.length == 0)
    vd__text_add(&lemma->reason, reason);
}

static void refute(struct lemma *lemma, struct claim *claim) {
  lemma->verdict = VD_EXIT_VIOLATION;
  lemma->claim = claim;
  vd__text_clear(&lemma->reason);
}

/* Moves the words of an induction that did not succeed. */
static struct claim *claim_of_induction(struct lemma *lemma) {
  lemma->own_claim =
      (struct claim){.mishap = lemma->induction.mishap, .story = lemma->induction.story};
  lemma->induction.mishap = (struct mishap){0};
  lemma->induction.story = (struct story){0};
  return &lemma->own_claim;
}

static bool reads_probes(const struct spec *spec) {
  for (size_t i = 0; i < spec->automaton->handlers.count; i++) {
    const struct handler *handler = spec->automaton->handlers.items[i];
    for (size_t j = 0; handler->verb == VERB_DONE && j < handler->routine.bindings.count; j++)
      if (handler->routine.bindings.items[j].origin == ORIGIN_RESULTS)
        return true;
  }
  return false;
}

/* Specs take no turn at a birth, put no message off, and give no probe a value. */
static bool class_specs_can_stand(const struct proof *proof, size_t class) {
  const struct lemma *lemma = class_lemma(proof, class);
  const struct class_survey *survey = &proof->survey.classes[class];
  bool can_stand = lemma->specs.count > 0 && lemma->verdict == VD_EXIT_PASS &&
                   lemma->induction.meets_obligations && !lemma->induction.strays &&
                   !survey->acts_at_birth && !survey->has_constraints;
  for (size_t i = 0; i < lemma->specs.count; i++)
    can_stand &= !reads_probes(lemma->specs.items[i]);
  return can_stand;
}

/* Nor do they say which member sends. */
static bool component_specs_can_stand(struct proof *proof, size_t class, size_t within) {
  const struct lemma *lemma = component_lemma(proof, class);
  const struct survey *survey = &proof->survey;
  const size_t class_count = survey->model->classes.count;
  bool *is_outside = calloc(class_count, sizeof *is_outside);
  if (!got(proof, is_outside != NULL) || !is_outside)
    return false;
  is_outside[class] = true;
  survey_add_members(survey, is_outside, within);
  bool can_stand = false;
  for (size_t i = 0; i < lemma->specs.count; i++)
    can_stand |= lemma->specs.items[i]->scope == SPEC_COMPONENT;
  for (size_t member = 0; member < class_count; member++) {
    if (!survey->classes[class].has_member[member])
      continue;
    can_stand &= !survey->classes[member].has_constraints;
    bool is_created = false;
    for (size_t other = 0; other < class_count; other++)
      is_created |=
          survey->classes[class].has_member[other] && survey->classes[other].creates[member];
    for (size_t other = 0; is_created && other < class_count; other++)
      for (size_t i = 0; i < survey->model->selectors.count; i++)
        can_stand &= !(is_outside[other] && other != class && survey->classes[member].sends[i] &&
                       survey->classes[other].reads_sender[i]);
  }
  free(is_outside);
  return can_stand && lemma->is_explored && lemma->verdict == VD_EXIT_PASS && !lemma->ladder.strays;
}

static bool sees_inside(const struct lemma *lemma) {
  bool sees = lemma->scope == SPEC_CLASS;
  for (size_t i = 0; i < lemma->specs.count; i++)
    sees |= lemma->specs.items[i]->scope == SPEC_INSIDE;
  return sees;
}

/* `guises` has room for those of each footing, and starts as all code. */
static void make_plans(struct proof *proof, struct lemma *lemma, enum guise *guises) {
  const size_t count = model_of(proof)->classes.count;
  const size_t own = lemma->class->number - 1;
  struct plan *plans = lemma->ladder.plans;
  for (enum footing footing = 0; footing < FOOTINGS; footing++)
    plans[footing] = (struct plan){GUISE_CODE, guises + footing * count, lemma->scope,
                                   .checks_maps = lemma->has_map};
  plans[FOOTING_CODE].has_passed = proof->has_passed;
  if (sees_inside(lemma))
    return;
  if (class_specs_can_stand(proof, own) && !proof->survey.classes[own].reads_creator)
    plans[FOOTING_ALL_SPECS].activator = GUISE_CLASS_SPECS;
  for (size_t i = 0; i < lemma->parts.count; i++) {
    const struct lemma *part = lemma->parts.items[i];
    const size_t class = part->class->number - 1;
    if (part->scope == SPEC_COMPONENT && component_specs_can_stand(proof, class, own))
      guises[class] = guises[FOOTING_COMPONENT_SPECS * count + class] = GUISE_COMPONENT_SPECS;
    else if (guises[class] == GUISE_CODE && class != own && class_specs_can_stand(proof, class))
      guises[class] = GUISE_CLASS_SPECS;
  }
}

static void note_premises(struct proof *proof, struct lemma *lemma) {
  const struct plan *plan = &lemma->ladder.plans[lemma->ladder.footing];
  for (size_t i = 0; i < lemma->parts.count; i++) {
    const struct lemma *part = lemma->parts.items[i];
    const enum guise guise =
        part->class == lemma->class ? plan->activator : plan->guises[part->class->number - 1];
    if (guise == (part->scope == SPEC_CLASS ? GUISE_CLASS_SPECS : GUISE_COMPONENT_SPECS))
      (void)got(proof, ARRAY_PUSH(&lemma->premises, part));
  }
}

static bool has_obligations(const struct lemma *lemma) {
  for (size_t i = 0; i < lemma->specs.count; i++)
    if (lemma->specs.items[i]->automaton->obligations.count > 0)
      return true;
  return false;
}

static bool takes_messages(const struct model *model, const struct rebeca_class *class) {
  for (size_t i = 0; i < model->selectors.count; i++)
    if (class->servers[i] && !is_initial(model->selectors.items[i]))
      return true;
  return false;
}

/* A search that met nothing to check has not passed. */
static void judge_pass(const struct proof *proof, struct lemma *lemma) {
  struct ladder *ladder = &lemma->ladder;
  const bool has_inputs = takes_messages(model_of(proof), lemma->class);
  if (ladder->size.states == 0 || (has_inputs && !ladder->has_taken_input))
    doubt(lemma,
          ladder->wants_more_actors
              ? "nothing can happen with so few actors; raise --actors"
              : "with these data, the assumptions let nothing happen; give others with --data");
  else if (has_inputs && has_obligations(lemma) && !ladder->has_rested)
    doubt(lemma, "it never comes to rest, which is where obligations are checked");
  else if (ladder->footing == FOOTING_CODE && ladder->has_fallen &&
           ladder->weak_footing == FOOTING_COMPONENT_SPECS) {
    doubt(lemma, "it does not follow from the specs of its subcomponents, though their code meets "
                 "it within the bounds");
    lemma->claim = ladder->weakness.mishap.kind ? &ladder->weakness : NULL;
  } else if (ladder->has_fallen && lemma->reason.length == 0)
    vd__text_add(&lemma->reason, "the class specs alone are too weak, so code stands in for them");
  else if (ladder->passes_null && lemma->reason.length == 0)
    vd__text_add(&lemma->reason, "a part is given a null, so its code stands in for its specs");
  if (ladder->wants_more_mail)
    vd__text_printf(&lemma->reason, "%sruns with more than %d messages waiting are left out",
                    lemma->reason.length > 0 ? "; " : "", MOST_MAIL);
  if (ladder->world->lacks_room)
    vd__text_printf(
        &lemma->reason,
        "%sruns are left out past %d names of actors in all, or %d instances of specs at once",
        lemma->reason.length > 0 ? "; " : "", MOST_SLOTS, MOST_WATCHERS);
}

static void blame_part(struct proof *proof, struct lemma *whole) {
  struct claim *claim = &whole->ladder.claim;
  const struct spec *spec = proof->prover.specs->unit->specs;
  while (spec->name != claim->mishap.spec)
    spec++;
  doubt(whole, "a part breaks its own spec here, and nothing beyond that is explored");
  refute(lemma_of(proof, spec), claim);
  note_verdict(proof, lemma_of(proof, spec));
}

static void judge(struct proof *proof, struct lemma *lemma) {
  struct ladder *ladder = &lemma->ladder;
  if (ladder->result == RESULT_VIOLATION || ladder->result == RESULT_WRONG_MAP)
    refute(lemma, ladder->result == RESULT_VIOLATION ? &ladder->claim : &ladder->wrong_map);
  else if (ladder->result == RESULT_BROKEN_PART)
    blame_part(proof, lemma);
  else if (ladder->result == RESULT_PASS)
    judge_pass(proof, lemma);
  else if (ladder->result == RESULT_TOO_LARGE)
    doubt(lemma, "even the narrowest bounds leave too many states; to go on, give --messages");
  else
    doubt(lemma, ladder->result == RESULT_CUT ? cut_reason(ladder->cut)
                                              : vd__text_string(&ladder->claim.mishap.message));
}

static void explore(struct proof *proof, struct lemma *lemma) {
  const number_array hints = {lemma->induction.values.items,
                              .count = lemma->induction.values.count};
  enum guise *guises = calloc(FOOTINGS * model_of(proof)->classes.count, sizeof *guises);
  struct world *world = calloc(1, sizeof *world);
  if (got(proof, guises && world &&
                     world_open(world, proof->prover.specs, &proof->survey, lemma->class,
                                proof->allowance))) {
    lemma->ladder =
        (struct ladder){world, &proof->allowance, .wanted = proof->wanted, .hints = &hints};
    make_plans(proof, lemma, guises);
    ladder_climb(&lemma->ladder);
    note_premises(proof, lemma);
    judge(proof, lemma);
    lemma->is_explored = true;
  }
  if (world)
    world_close(world);
  free(world);
  free(guises);
}

/* A condition that fails is a violation only if some run gets there. */
static void prove_class(struct proof *proof, struct lemma *lemma) {
  const struct induction *induction = &lemma->induction;
  induce(&proof->prover, lemma->class, &lemma->induction);
  if (induction->outcome == INDUCTION_VACUOUS) {
    refute(lemma, claim_of_induction(lemma));
    return;
  }
  if (induction->outcome == INDUCTION_FAILED) {
    lemma->claim = claim_of_induction(lemma);
    doubt(lemma, "a condition is not inductive, but no run within the bounds breaks it");
  } else if (induction->outcome == INDUCTION_UNKNOWN) {
    if (induction->mishap.span.source && !proof->prover.lacks_z3) {
      vd__span_locate(&lemma->reason, induction->mishap.span);
      vd__text_add(&lemma->reason, ": ");
    }
    vd__text_add(&lemma->reason, proof->prover.lacks_z3
                                     ? "`z3` is not installed; on Debian, run `apt-get install z3`"
                                     : vd__text_string(&induction->mishap.message));
    lemma->verdict = VD_EXIT_INCONCLUSIVE;
  }
  if (induction->outcome != INDUCTION_PROVED ||
      (has_obligations(lemma) && !induction->meets_obligations))
    explore(proof, lemma);
  if (lemma->verdict == VD_EXIT_PASS && induction->open_overflow.source) {
    vd__text_printf(
        &lemma->reason,
        "%sits integers are taken to have no limit: a 64-bit overflow is not ruled out, as at ",
        lemma->reason.length > 0 ? "; " : "");
    vd__span_locate(&lemma->reason, induction->open_overflow);
  }
}

static void prove_component(struct proof *proof, struct lemma *lemma) {
  for (size_t i = 0; i < lemma->specs.count; i++) {
    lemma->has_map |= vd__map_of(proof->prover.specs->unit, lemma->specs.items[i]) != NULL;
    induction_free(&lemma->induction);
    examine_assumptions(&proof->prover, lemma->specs.items[i], &lemma->induction);
    if (lemma->induction.outcome == INDUCTION_VACUOUS) {
      refute(lemma, claim_of_induction(lemma));
      return;
    }
  }
  explore(proof, lemma);
}

static bool has_part(const struct lemma *lemma, const struct lemma *part) {
  for (size_t i = 0; i < lemma->parts.count; i++)
    if (lemma->parts.items[i] == part)
      return true;
  return lemma == part;
}

static void prove(struct proof *proof, struct lemma *lemma);

/* Adds a class, and each that it creates, down to those that head components with specs. A
 * component that is being proved cannot be a part of its own proof. */
static void add_parts(struct proof *proof, struct lemma *whole, size_t class) {
  struct lemma *component = component_lemma(proof, class);
  const bool is_subcomponent =
      component->specs.count > 0 && (!component->is_begun || component->is_done);
  struct lemma *part = is_subcomponent ? component : class_lemma(proof, class);
  if (has_part(whole, part) || !got(proof, ARRAY_PUSH(&whole->parts, part)))
    return;
  part->is_part = true;
  prove(proof, part);
  for (size_t i = 0; !is_subcomponent && i < model_of(proof)->classes.count; i++)
    if (proof->survey.classes[class].creates[i])
      add_parts(proof, whole, i);
}

static void prove(struct proof *proof, struct lemma *lemma) {
  if (lemma->is_begun || lemma->specs.count == 0)
    return;
  lemma->is_begun = true;
  note_verdict(proof, lemma); /* for the members that are of its own class */
  if (lemma->scope == SPEC_RUN) {
    doubt(lemma, "a whole run has no boundary to prove; check it with `vedette verify --spec`");
  } else if (lemma->scope == SPEC_CLASS) {
    prove_class(proof, lemma);
  } else {
    add_parts(proof, lemma, lemma->class->number - 1);
    prove_component(proof, lemma);
  }
  lemma->is_done = true;
  note_verdict(proof, lemma);
}

static bool make_lemmas(struct proof *proof) {
  const struct model *model = model_of(proof);
  const struct unit *unit = proof->prover.specs->unit;
  const size_t count = model->classes.count;
  if (!(proof->lemmas = calloc(2 * count + 1, sizeof *proof->lemmas)))
    return false;
  proof->lemma_count = 2 * count + 1;
  for (size_t i = 0; i < count; i++) {
    *class_lemma(proof, i) = (struct lemma){model->classes.items[i], .scope = SPEC_CLASS};
    *component_lemma(proof, i) = (struct lemma){model->classes.items[i], .scope = SPEC_COMPONENT};
  }
  proof->lemmas[2 * count].scope = SPEC_RUN;
  bool has_memory = (proof->has_passed = calloc(unit->spec_count, sizeof(bool))) != NULL;
  for (const struct spec *spec = unit->specs; has_memory && spec < unit->specs + unit->spec_count;
       spec++) {
    struct lemma *lemma = lemma_of(proof, spec);
    has_memory = ARRAY_PUSH(&lemma->specs, spec);
  }
  return has_memory;
}

void proof_make(struct proof *proof) {
  if (!got(proof, survey_make(&proof->survey, proof->prover.specs) && make_lemmas(proof)))
    return;
  for (size_t i = 0; i < proof->lemma_count; i++)
    prove(proof, &proof->lemmas[i]);
}

void proof_free(struct proof *proof) {
  for (struct lemma *lemma = proof->lemmas; lemma < proof->lemmas + proof->lemma_count; lemma++) {
    free(lemma->specs.items);
    free(lemma->parts.items);
    free(lemma->premises.items);
    induction_free(&lemma->induction);
    ladder_free(&lemma->ladder);
    vd__text_free(&lemma->reason);
    claim_free(&lemma->own_claim);
  }
  free(proof->lemmas);
  free(proof->has_passed);
  survey_free(&proof->survey);
  vd__text_free(&proof->prover.error);
}

vd_exit_status proof_verdict(const struct proof *proof) {
  vd_exit_status verdict = VD_EXIT_PASS;
  for (size_t i = 0; i < proof->lemma_count && verdict != VD_EXIT_VIOLATION; i++)
    if (proof->lemmas[i].verdict != VD_EXIT_PASS)
      verdict = proof->lemmas[i].verdict;
  return verdict;
}
