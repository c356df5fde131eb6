/* Pushes negations down to the atoms, and simplifies on the way back up. */
#include "tools/lts/ltl/negation.h"

#include <stdlib.h>

/* This also bounds the depth of every recursion over terms. */
enum { LARGEST_FORMULA = 8192 };

/* The operand of an "eventually" or an "always", according to `kind`. Otherwise NO_TERM. */
static term_id inside(const struct negation *negation, enum term_kind kind, term_id id) {
  const struct term *term = id == NO_TERM ? NULL : negation_term(negation, id);
  return term && term->kind == kind && term->left == NO_TERM ? term->right : NO_TERM;
}

static term_id temporal(struct negation *negation, enum term_kind kind, term_id left,
                        term_id right) {
  if (negation->effort->cut != CUT_NONE)
    return NO_TERM;
  /* a U a is a, and a U F b is F b. Their duals hold too. */
  if (kind != TERM_NEXT && (left == right || inside(negation, kind, right) != NO_TERM))
    return right;
  return effort_intern(negation->effort, &negation->terms,
                       &(struct term){kind, 0, left, right, true});
}

static term_id junction(struct negation *negation, enum term_kind kind, term_id left,
                        term_id right) {
  if (negation->effort->cut != CUT_NONE)
    return NO_TERM;
  if (left == right)
    return left;
  /* F G a && F G b is F G (a && b), which takes one guess, not two. Its dual holds too. */
  const enum term_kind outer = kind == TERM_AND ? TERM_UNTIL : TERM_RELEASE;
  const enum term_kind inner = kind == TERM_AND ? TERM_RELEASE : TERM_UNTIL;
  const term_id a = inside(negation, inner, inside(negation, outer, left));
  const term_id b = inside(negation, inner, inside(negation, outer, right));
  if (a != NO_TERM && b != NO_TERM)
    return temporal(negation, outer, NO_TERM,
                    temporal(negation, inner, NO_TERM, junction(negation, kind, a, b)));
  const bool is_temporal =
      negation_term(negation, left)->is_temporal || negation_term(negation, right)->is_temporal;
  return effort_intern(negation->effort, &negation->terms,
                       &(struct term){kind, 0, MIN(left, right), MAX(left, right), is_temporal});
}

static term_id literal(struct negation *negation, uint32_t atom, bool is_negated) {
  const struct term term = {is_negated ? TERM_NOT_ATOM : TERM_ATOM,
                            effort_intern(negation->effort, &negation->atoms, &atom), NO_TERM,
                            NO_TERM, false};
  return effort_intern(negation->effort, &negation->terms, &term);
}

static term_id normalise(struct negation *negation, const struct ltl *formula, bool is_negated) {
  if (!effort_needs(negation->effort, ++negation->size <= LARGEST_FORMULA, CUT_SIZE))
    return NO_TERM;
  if (formula->kind == LTL_ATOM)
    return literal(negation, formula->atom, is_negated);
  const term_id left = normalise(negation, formula->left, is_negated != (formula->kind == LTL_NOT));
  const term_id right =
      formula->kind >= LTL_AND ? normalise(negation, formula->right, is_negated) : NO_TERM;
  const enum term_kind either = is_negated ? TERM_AND : TERM_OR;
  const enum term_kind until = is_negated ? TERM_RELEASE : TERM_UNTIL;
  const enum term_kind release = is_negated ? TERM_UNTIL : TERM_RELEASE;
  switch (formula->kind) {
  case LTL_NEXT:
    return temporal(negation, TERM_NEXT, NO_TERM, left);
  case LTL_ALWAYS:
    return temporal(negation, release, NO_TERM, left);
  case LTL_EVENTUALLY:
    return temporal(negation, until, NO_TERM, left);
  case LTL_AND:
    return junction(negation, is_negated ? TERM_OR : TERM_AND, left, right);
  case LTL_OR:
    return junction(negation, either, left, right);
  case LTL_UNTIL:
    return temporal(negation, until, left, right);
  case LTL_WEAK_UNTIL:
    return temporal(negation, release, right, junction(negation, either, left, right));
  default:
    return left;
  }
}

static bool add_goal(struct negation *negation, struct goal goal) {
  for (size_t i = 0; i < negation->goals.count; i++)
    if (negation->goals.items[i].whole == goal.whole)
      return true;
  return goal.whole != NO_TERM &&
         effort_got_memory(negation->effort, ARRAY_PUSH(&negation->goals, goal));
}

/* F (a || b) is F a || F b. Choices within one state cost nothing, so those stay together. */
static bool split(struct negation *negation, term_id id, bool is_eventual) {
  const struct term *term = negation_term(negation, id);
  if (inside(negation, TERM_UNTIL, id) != NO_TERM)
    return split(negation, term->right, true);
  if (term->kind == TERM_OR && term->is_temporal)
    return split(negation, term->left, is_eventual) && split(negation, term->right, is_eventual);
  const term_id whole = is_eventual ? temporal(negation, TERM_UNTIL, NO_TERM, id) : id;
  return add_goal(negation, (struct goal){whole, id});
}

bool negation_make(struct negation *negation, const struct ltl *formula, struct effort *effort) {
  *negation = (struct negation){
      effort, .atoms = {.key_size = sizeof(uint32_t), .record_size = sizeof(uint32_t)},
      .terms = {.key_size = offsetof(struct term, is_temporal),
                .record_size = sizeof(struct term)}};
  const term_id root = normalise(negation, formula, true);
  return effort->cut == CUT_NONE && split(negation, root, false);
}

void negation_free(struct negation *negation) {
  interner_free(&negation->atoms);
  interner_free(&negation->terms);
  free(negation->goals.items);
}
