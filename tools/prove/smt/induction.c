/* Finds the facts that every turn keeps, and then proves each turn with those. */
#include "tools/prove/smt/induction.h"

#include <stdlib.h>

#include "tools/prove/smt/inquiry.h"
#include "tools/replace.h"

/* Each attempt unrolls so many times as far as the last. */
enum { LEAST_UNROLLING = 4, MOST_UNROLLING = 64, UNROLLING_FACTOR = 4 };

/* Each premise implies those before it, so the first can stand outside. */
static term can_fail(struct smt *smt, const struct turn *turn) {
  term fails = NO;
  for (size_t i = 0; i < turn->conditions.count; i++) {
    const struct condition *condition = &turn->conditions.items[i];
    fails = smt_or(smt, fails, smt_and(smt, condition->premise, condition->fails));
  }
  return turn->conditions.count > 0 ? smt_and(smt, turn->conditions.items->premise, fails) : NO;
}

/* A fact needs to survive only the turns in which nothing else fails. True if any is refuted. */
static bool refute_facts_in(struct inquiry *inquiry, const struct turn *turn) {
  struct smt *smt = &inquiry->theory.smt;
  const size_t count = inquiry->refuted.count;
  term succeeds = YES;
  for (size_t i = 0; i < turn->conditions.count; i++) {
    const struct condition *condition = &turn->conditions.items[i];
    if (!condition->fact)
      succeeds = smt_and(smt, succeeds, smt_not(smt, condition->fails));
    else if (condition->fails != NO && !table_find(&inquiry->refuted, condition->fact) &&
             ask(inquiry, smt_and(smt, smt_and(smt, condition->premise, succeeds),
                                  condition->fails)) != ANSWER_NEVER)
      smt_need(smt, vd__table_put(&inquiry->refuted, condition->fact, NULL));
  }
  return inquiry->refuted.count > count;
}

static void find_invariant(struct inquiry *inquiry, const struct rebeca_class *class,
                           size_t unrolling) {
  struct theory *theory = &inquiry->theory;
  vd__table_free(&inquiry->refuted);
  for (bool has_changed = true; has_changed;) {
    renew_theory(inquiry, class, unrolling);
    take_all_turns(theory);
    has_changed = false;
    for (size_t i = 0; i < theory->turns.count; i++)
      has_changed |= refute_facts_in(inquiry, theory->turns.items[i]);
  }
}

static void comment_on(struct text *out, const struct condition *condition) {
  struct text line = {0};
  if (!condition->fact) {
    vd__span_locate(&line, condition->span);
    vd__text_add(&line, ": ");
  }
  print_condition(&line, condition);
  vd__text_add(out, ";   ");
  vd__text_escape(out, vd__text_string(&line), line.length);
  vd__text_add(out, "\n");
  out->failed |= line.failed;
  vd__text_free(&line);
}

static void keep_turn(struct inquiry *inquiry, const struct turn *turn) {
  struct prover *prover = inquiry->prover;
  struct smt *smt = &inquiry->theory.smt;
  struct script *script = &inquiry->script;
  const char *path = smt_printf(smt, "%s/%s.smt2", prover->directory, turn->name);
  script_free(script);
  vd__text_printf(&script->text, "; `unsat` proves these, %s:\n", turn->title);
  for (size_t i = 0; i < turn->conditions.count; i++)
    comment_on(&script->text, &turn->conditions.items[i]);
  script_add(script, "(assert ", can_fail(smt, turn), ")\n(check-sat)\n");
  smt_need(smt, !script->text.failed);
  if (prover->error.length == 0)
    (void)replace_file(path, &script->text, &prover->error);
}

static _Noreturn void give_up_on(struct inquiry *inquiry, const struct turn *turn,
                                 const struct condition *condition, const char *why) {
  struct smt *smt = &inquiry->theory.smt;
  smt->place = condition->span;
  smt_abandon(smt, smt_printf(smt, "%s, %s", why, turn->title));
}

/* The first that can fail, or NULL. */
static const struct condition *find_failure(struct inquiry *inquiry, const struct turn *turn) {
  struct smt *smt = &inquiry->theory.smt;
  if (ask(inquiry, can_fail(smt, turn)) == ANSWER_NEVER)
    return NULL;
  for (size_t i = 0; i < turn->conditions.count; i++) {
    const struct condition *condition = &turn->conditions.items[i];
    const term question = smt_and(smt, condition->premise, condition->fails);
    const enum answer answer = question == NO ? ANSWER_NEVER : ask(inquiry, question);
    if (answer == ANSWER_UNKNOWN)
      give_up_on(inquiry, turn, condition, inquiry->doubt);
    if (answer == ANSWER_SOMETIMES)
      return condition;
  }
  return NULL;
}

static bool meets_obligations(struct inquiry *inquiry) {
  struct theory *theory = &inquiry->theory;
  for (size_t i = 0; i < theory->turns.count; i++) {
    const struct turn *turn = theory->turns.items[i];
    if (turn->owes != NO &&
        ask(inquiry, smt_and(&theory->smt, premise_of(theory, turn), turn->owes)) != ANSWER_NEVER)
      return false;
  }
  return true;
}

static bool may_stray(struct inquiry *inquiry) {
  struct theory *theory = &inquiry->theory;
  for (size_t i = 0; i < theory->turns.count; i++) {
    const term strays =
        smt_and(&theory->smt, theory->is_given_no_null, theory->turns.items[i]->strays);
    if (strays != NO && ask_briefly(inquiry, strays) != ANSWER_NEVER)
      return true;
  }
  return false;
}

/* With no birth, there would be nothing for the turns to be true of. */
static void demand_birth(struct inquiry *inquiry) {
  struct theory *theory = &inquiry->theory;
  theory->smt.place = theory->class->type.span;
  if (ask(inquiry, premise_of(theory, theory->born)) == ANSWER_NEVER)
    smt_abandon(&theory->smt, "no birth of this class can come to its end");
}

/* False if it needs more unrolling. */
static bool prove_turns(struct inquiry *inquiry) {
  struct theory *theory = &inquiry->theory;
  inquiry->induction->condition_count = theory->turns.count;
  for (size_t i = 0; inquiry->prover->directory && i < theory->turns.count; i++)
    keep_turn(inquiry, theory->turns.items[i]);
  for (size_t i = 0; i < theory->turns.count; i++) {
    const struct turn *turn = theory->turns.items[i];
    if (turn_is_vacuous(inquiry, turn))
      return true;
    const struct condition *failure = find_failure(inquiry, turn);
    if (failure && !failure->kind && theory->unrolling == MOST_UNROLLING)
      give_up_on(inquiry, turn, failure,
                 smt_printf(&theory->smt,
                            "this loop or recursion is not known to end within %d rounds",
                            MOST_UNROLLING));
    if (failure && failure->kind)
      word_failure(inquiry, turn, failure);
    if (failure)
      return failure->kind != NULL;
  }
  demand_birth(inquiry);
  inquiry->induction->meets_obligations = meets_obligations(inquiry);
  inquiry->induction->strays = may_stray(inquiry);
  inquiry->induction->open_overflow = theory->open_overflow;
  inquiry->induction->outcome = INDUCTION_PROVED;
  return true;
}

static void prove_class(struct inquiry *inquiry, const struct rebeca_class *class) {
  const struct model_specs *specs = inquiry->prover->specs;
  for (size_t i = 0; i < specs->unit->spec_count; i++)
    if (is_spec_of_class(specs, &specs->unit->specs[i], class) &&
        spec_is_vacuous(inquiry, &specs->unit->specs[i]))
      return;
  size_t unrolling = LEAST_UNROLLING;
  do {
    find_invariant(inquiry, class, unrolling);
    unrolling *= UNROLLING_FACTOR;
  } while (!prove_turns(inquiry));
}

/* About the class, or else about the spec. */
static void pursue(struct inquiry *inquiry, const struct rebeca_class *class,
                   const struct spec *spec) {
  struct induction *induction = inquiry->induction;
  struct smt *smt = &inquiry->theory.smt;
  if (setjmp(smt->escape) != 0) {
    induction_free(induction);
    *induction = (struct induction){INDUCTION_UNKNOWN, .mishap = {"unknown", .span = smt->place}};
    vd__text_add(&induction->mishap.message, smt->excuse);
  } else if (class) {
    prove_class(inquiry, class);
  } else if (!spec_is_vacuous(inquiry, spec)) {
    induction->outcome = INDUCTION_PROVED;
  }
}

static void inquire(struct prover *prover, const struct rebeca_class *class,
                    const struct spec *spec, struct induction *induction) {
  struct inquiry inquiry = {prover, induction, .z3.patience = prover->patience};
  *induction = (struct induction){.outcome = INDUCTION_UNKNOWN};
  pursue(&inquiry, class, spec);
  inquiry_close(&inquiry);
}

void induce(struct prover *prover, const struct rebeca_class *class, struct induction *induction) {
  inquire(prover, class, NULL, induction);
}

void examine_assumptions(struct prover *prover, const struct spec *spec,
                         struct induction *induction) {
  inquire(prover, NULL, spec, induction);
}

void induction_free(struct induction *induction) {
  claim_free(&(struct claim){.mishap = induction->mishap, .story = induction->story});
  free(induction->values.items);
  *induction = (struct induction){0};
}
