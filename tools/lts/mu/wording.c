/* Says in plain words how the end of a run decides a property. */
#include "monitor/lang/machine/machine.h"
#include "tools/lts/mu/valuation.h"

static void add_values(struct text *out, const struct assignment *value) {
  if (!value)
    return;
  add_values(out, value->outer);
  vd__text_printf(out, "%s%s", value->outer ? ", " : "", value->text);
}

static void blame(struct solution *solution, struct source_formula source) {
  solution->span = source.formula->span;
  add_values(&solution->values, source.values);
}

static void say(struct solution *solution, const char *before, const struct formula *formula,
                const char *after) {
  vd__text_printf(&solution->message, "%s`", before);
  vd__quote_source(&solution->message, formula->span);
  vd__text_printf(&solution->message, "`%s", after);
}

static bool is_true(const struct solution *solution, struct source_formula source) {
  return solution->holds != source.is_negated;
}

static void say_value(struct solution *solution, const char *before, struct source_formula source) {
  say(solution, before, source.formula, is_true(solution, source) ? " is true" : " is false");
}

/* What a run that has no more to come means for an operator. */
static void say_outcome(struct solution *solution, struct source_formula source) {
  const struct formula *formula = source.formula;
  if (formula->kind != FORMULA_UNTIL)
    say_value(solution, ", so ", source);
  else if (formula->last && !formula->right)
    say(solution, " without ", formula->last, "");
  else if (!formula->last)
    say(solution, " without a state where ", formula->right, " holds");
  else
    say(solution, " without the end that ", formula, " waits for");
}

void word_loop(const struct valuation *valuation, struct cell cell, struct solution *solution) {
  const struct source_formula source = valuation->equations->all.items[cell.equation].source;
  blame(solution, source);
  if (solution->path.loop_length == 0) {
    say_value(solution, "", source);
    vd__text_add(&solution->message, " here, where it only rests on itself");
    return;
  }
  vd__text_add(&solution->message, "the loop can go on for ever");
  say_outcome(solution, source);
}

static bool is_action(const struct formula *formula) {
  return formula->kind <= FORMULA_PATTERN;
}

static void word_last_step(struct solution *solution, struct source_formula source) {
  if (is_action(source.formula))
    say(solution, "the last step matches ", source.formula,
        solution->holds ? "" : ", which the property rules out there");
  else
    say_value(solution, "the last step is possible, so ", source);
}

/* Whether the equation only asks about the steps of one action, and the state has none. */
static bool finds_no_step(const struct region *region, const struct equation *equation,
                          state_index state) {
  const struct term *term = equation->terms;
  if (equation->term_count != 1 || term->step == NO_STEP || !is_action(term->source.formula))
    return false;
  for (struct edge_range out = region_edges(region, state); out.first < out.end; out.first++)
    if (region_selects(region, term->step, out.first))
      return false;
  return true;
}

static void word_missing_step(struct solution *solution, const struct formula *action,
                              bool is_stuck) {
  if (action->kind == FORMULA_TRUE)
    vd__text_add(&solution->message, "the run ends in a deadlock");
  else if (is_stuck)
    say(solution, "the run ends in a deadlock, so ", action, " is not possible");
  else
    say(solution, "", action, " is not possible here");
}

void word_end(const struct valuation *valuation, struct cell cell, const struct term *term,
              struct solution *solution) {
  const struct equation *equation = &valuation->equations->all.items[cell.equation];
  const struct region *region = &valuation->region;
  struct source_formula source = cell.equation < SHARED_EQUATIONS ? term->source : equation->source;
  if (is_constant(cell.equation) && term->step != NO_STEP) {
    word_last_step(solution, source);
  } else if (cell.equation == EQUATION_STUCK || cell.equation == EQUATION_LIVE) {
    vd__text_add(&solution->message, "the run ends in a deadlock");
    say_outcome(solution, source);
  } else if (finds_no_step(region, equation, cell.state)) {
    source = equation->terms->source;
    word_missing_step(solution, source.formula, region->states.items[cell.state].count == 0);
  } else {
    const bool is_unreachable = source.formula->kind == FORMULA_UNTIL &&
                                !source.formula->is_universal && !is_true(solution, source);
    say_value(solution, "", source);
    vd__text_add(&solution->message,
                 is_unreachable ? " here: no run from here gets there" : " here");
  }
  blame(solution, source);
}
