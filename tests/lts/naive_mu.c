/* Evaluates a formula as it was written, on sets of states, iterating each fixpoint from afresh. */
#include "tests/lts/naive_mu.h"

#include <stdlib.h>

#include "monitor/lang/machine/machine.h"
#include "tests/lts/basics.h"

struct alphabet random_alphabet(void) {
  static const char *const spellings[] = {"a", "b(1)", "b(2)", "c", "other"};
  struct alphabet alphabet = {0};
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    REQUIRE(alphabet_add(&alphabet, spellings[i], strlen(spellings[i])) == LABEL_A + i);
  return alphabet;
}

struct lts random_lts(uint64_t *seed, state_index state_count) {
  enum { DEGREES = 4 };
  struct lts lts = {state_count, 0, LABEL_COUNT, calloc(state_count + 1, sizeof(edge_index)),
                    calloc(state_count, DEGREES * sizeof(struct edge))};
  REQUIRE(lts.first_edge && lts.edges);
  const uint32_t internal_share = random_below(seed, 8);
  edge_index count = 0;
  for (state_index state = 0; state < state_count; lts.first_edge[++state] = count) {
    for (uint32_t left = random_below(seed, DEGREES) + (state == 0); left > 0; left--) {
      const uint32_t label = random_below(seed, LABEL_COUNT + internal_share);
      const state_index near = state + 1 + random_below(seed, 2);
      const bool is_near = near < state_count && random_below(seed, 3) > 0;
      lts.edges[count++] = (struct edge){label < LABEL_COUNT ? label : INTERNAL,
                                         is_near ? near : random_below(seed, state_count)};
    }
  }
  return lts;
}

/* In a rule, $F, $R and $A stand for a formula, steps and an action. The first few end at once. */
static const char *const formulas[] = {"true",
                                       "false",
                                       "X",
                                       "X",
                                       "Y",
                                       "n == 1",
                                       "<true>true",
                                       "[true]false",
                                       "<$A>true",
                                       "[$A]false",
                                       "AF {$A}",
                                       "EF {$A}",
                                       "AG {$A}",
                                       "EG {$A}",
                                       "(mu Z: <true>true && [$A]Z)",
                                       "!$F",
                                       "($F && $F)",
                                       "($F || $F)",
                                       "($F => $F)",
                                       "<$R>$F",
                                       "[$R]$F",
                                       "<$A>$F",
                                       "[$A]$F",
                                       "<true* . $R>$F",
                                       "[true* . $R]$F",
                                       "(mu X: $F)",
                                       "(nu X: $F)",
                                       "(mu Y: $F || <$R>Y)",
                                       "(nu Y: $F && [$R]Y)",
                                       "(mu X: $F || [$A]X && $F)",
                                       "(nu X: $F && (<$A>X || $F))",
                                       "(forall n in 1..2: $F)",
                                       "(exists n in 1..2: $F)",
                                       "AG $F",
                                       "EF $F",
                                       "AF $F",
                                       "EG $F",
                                       "AX {$A} $F",
                                       "EX $F",
                                       "E[$F U $F]",
                                       "A[$F U $F]",
                                       "E[$F {$A} U $F]",
                                       "A[$F {$A} U $F]",
                                       "E[$F {$A} U {$A} $F]",
                                       "A[$F {$A} U {$A} $F]"};
static const char *const steps[] = {"$A",        "$A",        "$A*",   "nil",   "($R . $R)",
                                    "($R . $R)", "($R | $R)", "($R)*", "($R)+", "($R)?"};
static const char *const actions[] = {"a",   "b",  "b(n)", "b(_)",       "c",         "true",
                                      "tau", "!a", "!$A",  "($A && $A)", "($A || $A)"};

static void generate(struct text *out, uint64_t *seed, const char *rule, unsigned depth) {
  enum { SHORT_FORMULAS = 15, SHORT_STEPS = 4, SHORT_ACTIONS = 8 };
  for (const char *at = rule; *at; at++) {
    if (*at != '$') {
      vd__text_append(out, at, 1);
      continue;
    }
    const char *inner =
        *++at == 'F' ? formulas[random_below(seed, depth ? COUNT_OF(formulas) : SHORT_FORMULAS)]
        : *at == 'R' ? steps[random_below(seed, depth ? COUNT_OF(steps) : SHORT_STEPS)]
                     : actions[random_below(seed, depth ? COUNT_OF(actions) : SHORT_ACTIONS)];
    generate(out, seed, inner, depth - (depth > 0));
  }
}

void random_property(struct text *out, uint64_t *seed) {
  static const char *const wholes[] = {"$F", "$F", "AG $F", "EF $F", "mu X: $F", "nu X: $F"};
  vd__text_add(out, "property P(n: 1..2) = ");
  generate(out, seed, wholes[random_below(seed, COUNT_OF(wholes))], 1 + random_below(seed, 4));
}

typedef uint64_t state_set;
#define EVERYWHERE UINT64_MAX

struct approximation {
  const struct formula *fixpoint;
  state_set states;
  const struct approximation *outer;
};

struct world {
  const struct lts *lts;
  struct machine *machine;
  const struct approximation *variables;
};

static bool has(state_set set, state_index state) {
  return set >> state & 1;
}

static bool matches(struct world world, const struct formula *action, label_id label) {
  switch (action ? action->kind : FORMULA_TRUE) {
  case FORMULA_NOT:
    return !matches(world, action->left, label);
  case FORMULA_AND:
    return matches(world, action->left, label) && matches(world, action->right, label);
  case FORMULA_OR:
    return matches(world, action->left, label) || matches(world, action->right, label);
  case FORMULA_TAU:
    return label == INTERNAL;
  case FORMULA_PATTERN:
    if (action->pattern.word[0] != 'b')
      return label == (action->pattern.word[0] == 'a' ? LABEL_A : LABEL_C);
    if (action->pattern.has_arguments && action->pattern.arguments.items[0].value)
      return label ==
             LABEL_A + evaluate(world.machine, action->pattern.arguments.items[0].value).integer;
    return label == LABEL_B1 || label == LABEL_B2;
  default:
    return true;
  }
}

/* The states from which such a sequence leads into a set. */
static state_set before(struct world world, const struct formula *sequence, state_set goal) {
  state_set found = 0;
  switch (sequence->kind) {
  case FORMULA_NIL:
    return goal;
  case FORMULA_SEQUENCE:
    return before(world, sequence->left, before(world, sequence->right, goal));
  case FORMULA_CHOICE:
    return before(world, sequence->left, goal) | before(world, sequence->right, goal);
  case FORMULA_OPTION:
    return goal | before(world, sequence->left, goal);
  case FORMULA_STAR:
  case FORMULA_PLUS:
    for (state_set more; (more = before(world, sequence->left, goal | found)) != found;)
      found = more;
    return sequence->kind == FORMULA_STAR ? goal | found : found;
  default:
    for (state_index state = 0; state < world.lts->state_count; state++)
      LTS_FOR_EACH_EDGE (edge, world.lts, state)
        found |= (state_set)(matches(world, sequence, edge->label) && has(goal, edge->target))
                 << state;
    return found;
  }
}

/* The states whose first step is good on some maximal run, or on all. A good step passes into
 * `onwards`, or is the last and leads into `goal`. */
static state_set first_steps(struct world world, const struct formula *formula, state_set onwards,
                             state_set goal) {
  state_set found = 0;
  for (state_index state = 0; state < world.lts->state_count; state++) {
    edge_index good = 0;
    LTS_FOR_EACH_EDGE (edge, world.lts, state) {
      const bool passes = matches(world, formula->steps, edge->label) ||
                          (edge->label == INTERNAL && formula->kind != FORMULA_NEXT);
      good +=
          (passes && has(onwards, edge->target)) ||
          (formula->last && matches(world, formula->last, edge->label) && has(goal, edge->target));
    }
    const edge_index degree = lts_degree(world.lts, state);
    const bool is_good = degree == 0 ? formula->kind == FORMULA_GLOBALLY
                                     : good >= (formula->is_universal ? degree : 1);
    found |= (state_set)is_good << state;
  }
  return found;
}

static state_set meaning(struct world world, const struct formula *formula);

static state_set iterate(struct world world, const struct formula *formula) {
  const bool is_explicit = formula->kind == FORMULA_FIXPOINT;
  const bool is_greatest = is_explicit ? formula->is_universal : formula->kind == FORMULA_GLOBALLY;
  struct approximation own = {formula, is_greatest ? EVERYWHERE : 0, world.variables};
  world.variables = &own;
  const state_set left = is_explicit ? 0 : meaning(world, formula->left);
  const state_set right = meaning(world, formula->right);
  const state_set at_once = formula->kind == FORMULA_UNTIL && !formula->last ? right : 0;
  for (state_set last = ~own.states; last != own.states;) {
    last = own.states;
    own.states = is_explicit ? meaning(world, formula->left)
                             : at_once | (left & first_steps(world, formula, last, right));
  }
  return own.states;
}

static state_set quantify(struct world world, const struct formula *formula) {
  state_set each[2];
  for (int value = 1; value <= 2; value++) {
    words_at(world.machine, formula->variable->address)->integer = value;
    each[value - 1] = meaning(world, formula->left);
  }
  return formula->is_universal ? each[0] & each[1] : each[0] | each[1];
}

static state_set meaning(struct world world, const struct formula *formula) {
  switch (formula ? formula->kind : FORMULA_TRUE) {
  case FORMULA_TRUE:
    return EVERYWHERE;
  case FORMULA_FALSE:
    return 0;
  case FORMULA_NOT:
    return ~meaning(world, formula->left);
  case FORMULA_AND:
    return meaning(world, formula->left) & meaning(world, formula->right);
  case FORMULA_OR:
    return meaning(world, formula->left) | meaning(world, formula->right);
  case FORMULA_IMPLIES:
    return ~meaning(world, formula->left) | meaning(world, formula->right);
  case FORMULA_CONDITION:
    return evaluate(world.machine, formula->expression).integer ? EVERYWHERE : 0;
  case FORMULA_QUANTIFIER:
    return quantify(world, formula);
  case FORMULA_MODALITY:
    return formula->is_universal ? ~before(world, formula->steps, ~meaning(world, formula->left))
                                 : before(world, formula->steps, meaning(world, formula->left));
  case FORMULA_NEXT:
    return first_steps(world, formula, meaning(world, formula->left), 0);
  case FORMULA_VARIABLE:
    for (const struct approximation *own = world.variables; own; own = own->outer)
      if (own->fixpoint == formula->fixpoint)
        return own->states;
    fail_at(__FILE__, __LINE__, "a variable is bound");
  default:
    return iterate(world, formula);
  }
}

bool naively_holds(const struct property *property, const struct lts *lts) {
  union word *frame = calloc(property->frame_width + 1, sizeof *frame);
  REQUIRE(frame);
  struct machine machine = machine_outside(frame, NULL);
  const state_set states = meaning((struct world){lts, &machine, NULL}, property->formula);
  free(frame);
  return has(states, lts->initial);
}
