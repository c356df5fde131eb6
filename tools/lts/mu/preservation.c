/* Finds what keeps a formula's answer: the actions that can be hidden, and a bisimulation.
 *
 * Many a formula is not preserved by itself, but is once internal steps may come first: a state
 * that is equivalent to one with `<a> true` may have to take some before it can take `a`. So a
 * formula is graded three ways, each time by the coarsest equivalence that is known to do. */
#include <stdlib.h>

#include "tools/lts/mu/system.h"

#define STRONG EQUIVALENCE_STRONG
#define DIVERGENT EQUIVALENCE_DIVERGENT_BRANCHING
#define BRANCHING EQUIVALENCE_BRANCHING

struct grade {
  enum equivalence exact;

  /* If it holds in a state, each equivalent one reaches an equivalent one where it holds, by
   * internal steps. The second is the same for its failing. Both are at least `exact`. */
  enum equivalence holding;
  enum equivalence failing;
};

static struct grade grade_formula(const struct formula *formula);

static struct grade exactly(enum equivalence equivalence) {
  return (struct grade){equivalence, equivalence, equivalence};
}

static struct grade negation(struct grade grade) {
  return (struct grade){grade.exact, grade.failing, grade.holding};
}

static struct grade negation_if(bool is_negated, struct grade grade) {
  return is_negated ? negation(grade) : grade;
}

/* Both sides must fail in one state, so only one of them may need steps for that. */
static struct grade disjunction(struct grade left, struct grade right) {
  return (struct grade){MIN(left.exact, right.exact), MIN(left.holding, right.holding),
                        MAX(MIN(left.failing, right.exact), MIN(left.exact, right.failing))};
}

static struct grade conjunction(struct grade left, struct grade right) {
  return negation(disjunction(negation(left), negation(right)));
}

/* Whether the internal action alone is one of its sequences, through no repetition. */
static bool has_internal(const struct formula *steps) {
  switch (steps->kind) {
  case FORMULA_NOT:
    return !has_internal(steps->left);
  case FORMULA_AND:
    return has_internal(steps->left) && has_internal(steps->right);
  case FORMULA_OR:
  case FORMULA_CHOICE:
    return has_internal(steps->left) || has_internal(steps->right);
  default:
    return steps->kind == FORMULA_TRUE || steps->kind == FORMULA_TAU;
  }
}

/* `<steps> then`. If it `is_looping`, the caller allows for what has_internal finds. */
static struct grade grade_diamond(const struct formula *steps, struct grade then, bool is_looping) {
  switch (steps->kind) {
  case FORMULA_NIL:
    return then;
  case FORMULA_SEQUENCE:
    return grade_diamond(steps->left, grade_diamond(steps->right, then, false), false);
  case FORMULA_CHOICE:
    return disjunction(grade_diamond(steps->left, then, is_looping),
                       grade_diamond(steps->right, then, is_looping));
  case FORMULA_OPTION:
    return disjunction(then, grade_diamond(steps->left, then, false));
  case FORMULA_STAR:
  case FORMULA_PLUS: {
    /* By induction on the fixpoint, whose variable is taken to be exact. */
    const bool passes_internal = has_internal(steps->left);
    const struct grade again = grade_diamond(steps->left, exactly(BRANCHING), true);
    const struct grade body = disjunction(then, again);
    const struct grade star = exactly(passes_internal ? body.holding : body.exact);
    if (steps->kind == FORMULA_STAR)
      return star;
    return passes_internal ? exactly(STRONG) : conjunction(star, again);
  }
  default:
    return (struct grade){STRONG, !is_looping && has_internal(steps) ? STRONG : then.exact, STRONG};
  }
}

/* `<true> true`, or `[true] false` */
static bool asks_for_any_step(const struct formula *formula) {
  return formula->kind == FORMULA_MODALITY && formula->steps->kind == FORMULA_TRUE &&
         formula->left->kind == (formula->is_universal ? FORMULA_FALSE : FORMULA_TRUE);
}

static struct grade grade_modality(const struct formula *modality) {
  const bool is_box = modality->is_universal;
  if (asks_for_any_step(modality))
    return negation_if(is_box, (struct grade){STRONG, STRONG, DIVERGENT});
  const struct grade then = negation_if(is_box, grade_formula(modality->left));
  return negation_if(is_box, grade_diamond(modality->steps, then, false));
}

/* `mu X: <true> true && [!a] X`, which is AF {a} spelled out. */
static bool is_inevitability(const struct formula *fixpoint) {
  const struct formula *body = fixpoint->left;
  if (fixpoint->is_universal || body->kind != FORMULA_AND || body->left->is_universal ||
      !asks_for_any_step(body->left))
    return false;
  const struct formula *box = body->right;
  return box->kind == FORMULA_MODALITY && box->is_universal && box->left->fixpoint == fixpoint &&
         !is_regular(box->steps->kind) && has_internal(box->steps);
}

static struct grade grade_until(const struct formula *until) {
  if (until->last && has_internal(until->last))
    return exactly(STRONG);
  const struct grade meanwhile = grade_formula(until->left);
  const struct grade goal = grade_formula(until->right);
  const bool may_linger =
      !until->is_universal && !until->last && (!until->left || until->left->kind == FORMULA_TRUE);
  const enum equivalence operands = MIN(meanwhile.exact, may_linger ? goal.holding : goal.exact);
  return exactly(MIN(operands, until->is_universal ? DIVERGENT : BRANCHING));
}

/* Takes NULL too. */
static struct grade grade_formula(const struct formula *formula) {
  if (!formula)
    return exactly(BRANCHING);
  switch (formula->kind) {
  case FORMULA_NOT:
    return negation(grade_formula(formula->left));
  case FORMULA_AND:
    return conjunction(grade_formula(formula->left), grade_formula(formula->right));
  case FORMULA_OR:
    return disjunction(grade_formula(formula->left), grade_formula(formula->right));
  case FORMULA_IMPLIES:
    return disjunction(negation(grade_formula(formula->left)), grade_formula(formula->right));
  case FORMULA_QUANTIFIER: {
    const struct grade body = grade_formula(formula->left);
    return formula->is_universal ? conjunction(body, body) : disjunction(body, body);
  }
  case FORMULA_MODALITY:
    return grade_modality(formula);
  case FORMULA_FIXPOINT:
    return exactly(is_inevitability(formula) ? DIVERGENT : grade_formula(formula->left).exact);
  case FORMULA_NEXT:
    return exactly(STRONG);
  case FORMULA_GLOBALLY: {
    const struct grade body = grade_formula(formula->left);
    return exactly(formula->is_universal ? body.failing : MIN(body.exact, DIVERGENT));
  }
  case FORMULA_UNTIL:
    return grade_until(formula);
  default:
    return grade_formula(formula->left);
  }
}

enum equivalence equations_preserved_by(const struct equations *equations) {
  return grade_formula(equations->formula).exact;
}

/* An action can be hidden if each step has both it and the internal action, or neither. */
bool equations_observe(const struct equations *equations, const char *label) {
  const selection_array *selections = &equations->selections;
  struct matcher matcher = {0};
  bool *has_label = calloc(2, selections->count * sizeof(bool));
  if (!has_label)
    return true;
  bool *has_internal = has_label + selections->count;
  selections_test(selections, &matcher, NULL, has_internal);
  bool observes = !selections_test(selections, &matcher, label, has_label) || matcher.lacks_memory;
  for (size_t i = 0; !observes && i < equations->all.count; i++) {
    const struct equation *equation = &equations->all.items[i];
    for (const struct term *term = equation->terms;
         term && term < equation->terms + equation->term_count; term++)
      observes |= term->step != NO_STEP && has_label[term->step] != has_internal[term->step];
  }
  matcher_free(&matcher);
  free(has_label);
  return observes;
}
