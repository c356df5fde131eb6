/* Each minimiser against the naive definitions, and on shapes that would make it quadratic. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "tests/lts/naive_bisimulation.h"
#include "tools/lts/refine/stages.h"

enum { A = 1, B, FIRST_OWN };

static struct allowance plenty = {.deadline = NEVER, .memory = SIZE_MAX};
static struct effort effort = {.allowance = &plenty};

struct sketch {
  struct lts lts;
  struct lts_builder builder;
  uint32_t length; /* of a shape */
};

static void add(struct sketch *sketch, state_index source, label_id label, state_index target) {
  sketch->lts.state_count = MAX(sketch->lts.state_count, MAX(source, target) + 1);
  sketch->lts.label_count = MAX(sketch->lts.label_count, label + 1);
  if (!lts_builder_add(&sketch->builder, source, (struct edge){label, target}, &effort))
    cr_assert_fail("out of memory");
}

static struct lts finish(struct sketch *sketch) {
  cr_assert(lts_build(&sketch->lts, &sketch->builder, &effort));
  return sketch->lts;
}

static uint32_t below(uint64_t *random, uint32_t limit) {
  return (uint32_t)(next_random(random) % limit);
}

/* The seed also chooses how dense it is, how far its edges go, and whether internal ones make
 * cycles. */
static struct lts random_lts(uint64_t seed, state_index most_states) {
  const state_index count = 1 + below(&seed, most_states);
  const uint32_t labels = 1 + below(&seed, MOST_NAIVE_LABELS - 1);
  const uint32_t internal_tenths = below(&seed, 9);
  const uint32_t reach = below(&seed, 2) ? count : 1 + below(&seed, 5);
  const uint32_t upward_tenths = below(&seed, 3);
  struct sketch sketch = {
      .lts = {count, count - 1 - below(&seed, MIN(count, 3)), .label_count = MOST_NAIVE_LABELS}};
  for (uint32_t edges = count + below(&seed, 3 * count) - 1; edges > 0; edges--) {
    const state_index one = below(&seed, count);
    const state_index other = (one + 1 + below(&seed, reach)) % count;
    const label_id label = below(&seed, 10) < internal_tenths ? INTERNAL : 1 + below(&seed, labels);
    const bool is_upward = below(&seed, 10) < upward_tenths;
    add(&sketch, is_upward ? MIN(one, other) : MAX(one, other), label,
        is_upward ? MAX(one, other) : MIN(one, other));
  }
  return finish(&sketch);
}

static bool agree(const state_index *numbers, const state_set *classes, state_index count) {
  for (state_index one = 0; one < count; one++)
    for (state_index other = 0; other < count; other++)
      if ((numbers[one] == numbers[other]) != ((classes[one] & only(other)) != 0))
        return false;
  return true;
}

static bool is_numbered_densely(struct partition partition, state_index count) {
  state_set used = 0;
  for (state_index state = 0; state < count; state++)
    used |= only(partition.classes[state]);
  return used == only(partition.count) - 1;
}

/* Minimises a copy with a new start, which leads to each state by a label of its own. */
static struct partition partition_of(const struct lts *lts, enum equivalence equivalence,
                                     size_t threads) {
  const state_index count = lts->state_count;
  struct sketch sketch = {.lts.initial = count};
  for (state_index state = 0; state < count; state++) {
    LTS_FOR_EACH_EDGE (edge, lts, state)
      add(&sketch, state, edge->label, edge->target);
    add(&sketch, count, lts->label_count + state, state);
  }
  struct lts copy = finish(&sketch);
  if (!lts_minimise(&copy, equivalence, threads, &effort))
    cr_assert_fail("out of memory");
  const struct partition partition = {effort_allocate(&effort, count, sizeof(state_index)),
                                      copy.state_count - 1};
  LTS_FOR_EACH_EDGE (edge, &copy, copy.initial)
    partition.classes[edge->label - lts->label_count] = edge->target - 1;
  lts_free(&copy);
  return partition;
}

/* On small graphs the rounds or the sketches mostly finish first, so this goes without them. */
static state_index *classes_by_last_stage(const struct lts *lts, enum equivalence equivalence) {
  struct lts contracted = {0};
  state_index *images = NULL;
  const bool is_branching = equivalence != EQUIVALENCE_STRONG;
  struct refinement refinement = {is_branching ? &contracted : lts, is_branching, &effort,
                                  calloc(lts->state_count, sizeof(state_index))};
  if ((is_branching && !contract_cycles(lts, equivalence == EQUIVALENCE_DIVERGENT_BRANCHING,
                                        &effort, &contracted, &images)) ||
      !(equivalence == EQUIVALENCE_WEAK ? refine_weakly(&refinement, 1)
                                        : refine_by_halves(&refinement)))
    cr_assert_fail("out of memory");
  if (!images)
    return refinement.blocks;
  for (state_index state = 0; state < lts->state_count; state++)
    images[state] = refinement.blocks[images[state]];
  free(refinement.blocks);
  lts_free(&contracted);
  return images;
}

static bool is_needed(struct naive_system *system, enum equivalence equivalence, state_index state,
                      struct edge edge) {
  state_set *targets = &system->targets[edge.label][state];
  if (edge.label == INTERNAL && edge.target == state)
    return equivalence <= EQUIVALENCE_DIVERGENT_BRANCHING;
  *targets &= ~only(edge.target);
  const bool is_implied = naive_weak_targets(system, state, edge.label) & only(edge.target);
  *targets |= only(edge.target);
  return equivalence != EQUIVALENCE_WEAK || !is_implied;
}

/* What is wrong with it, or NULL. */
static const char *judge_quotient(const struct lts *original, const struct lts *quotient,
                                  enum equivalence equivalence) {
  struct naive_system both = {0};
  state_set classes[MOST_NAIVE_STATES];
  (void)naive_add(&both, quotient);
  const state_index base = naive_add(&both, original);
  naive_classes(&both, equivalence, classes);
  if (quotient->initial != 0 || !(classes[0] & only(base + original->initial)))
    return "is not equivalent";
  if (naive_reachable(&both, 0) != only(base) - 1)
    return "has an unreachable state";
  for (state_index state = 0; state < base; state++) {
    edge_index distinct = 0;
    if ((classes[state] & (only(base) - 1)) != only(state))
      return "has equivalent states";
    for (label_id label = 0; label < MOST_NAIVE_LABELS; label++)
      distinct += (edge_index)__builtin_popcountll(both.targets[label][state]);
    if (distinct != lts_degree(quotient, state))
      return "has an edge twice";
    LTS_FOR_EACH_EDGE (edge, quotient, state)
      if (!is_needed(&both, equivalence, state, *edge))
        return "has a needless edge";
  }
  return NULL;
}

static void check_seed(uint64_t seed, enum equivalence equivalence) {
  const state_index most_states = seed % 2 ? 10 : MOST_NAIVE_STATES / 2;
  struct lts lts = random_lts(seed, most_states);
  struct lts quotient = random_lts(seed, most_states);
  struct naive_system system = {0};
  state_set classes[MOST_NAIVE_STATES];
  struct partition partition = partition_of(&lts, equivalence, 1);
  (void)naive_add(&system, &lts);
  naive_classes(&system, equivalence, classes);
  if (!agree(partition.classes, classes, lts.state_count) ||
      !is_numbered_densely(partition, lts.state_count))
    cr_assert_fail("seed %lu, equivalence %d: wrong classes", seed, equivalence);
  state_index *unaided = classes_by_last_stage(&lts, equivalence);
  if (!agree(unaided, classes, lts.state_count))
    cr_assert_fail("seed %lu, equivalence %d: wrong classes by the last stage", seed, equivalence);
  const char *fault = lts_minimise(&quotient, equivalence, 1, &effort)
                          ? judge_quotient(&lts, &quotient, equivalence)
                          : "was not made";
  if (fault)
    cr_assert_fail("seed %lu, equivalence %d: the quotient %s", seed, equivalence, fault);
  free(unaided);
  free(partition.classes);
  lts_free(&lts);
  lts_free(&quotient);
}

static void check_seeds(uint64_t count) {
  for (uint64_t seed = 0; seed < count; seed++)
    for (enum equivalence equivalence = 0; equivalence <= EQUIVALENCE_WEAK; equivalence++)
      check_seed(seed, equivalence);
}

Test(refine, it_agrees_with_the_definitions) {
  check_seeds(1000);
}

Test(slow, it_agrees_with_the_definitions) {
  check_seeds(60000);
}

/* A quotient that is small enough to judge has few internal paths, so these have more. */
Test(refine, implied_edges_go_whether_internal_paths_are_few_or_many) {
  enum { STATES = MOST_NAIVE_STATES / 2 };
  for (uint64_t seed = 0; seed < 60; seed++) {
    uint64_t random = seed;
    struct sketch sketch = {.lts = {STATES, .label_count = MOST_NAIVE_LABELS}};
    for (state_index source = 0; source < STATES; source++) {
      for (state_index target = 0; target < source; target++)
        if (below(&random, 20) <= seed % 10)
          add(&sketch, source, INTERNAL, target);
      add(&sketch, source, A, below(&random, STATES));
      add(&sketch, source, B, below(&random, STATES));
    }
    struct lts lts = finish(&sketch);
    struct naive_system whole = {0};
    struct naive_system pruned = {0};
    (void)naive_add(&whole, &lts);
    cr_assert(drop_implied_edges(&lts, &effort));
    (void)naive_add(&pruned, &lts);
    bool is_right = true;
    for (state_index state = 0; state < STATES; state++) {
      for (label_id label = INTERNAL; label <= B; label++)
        is_right &=
            naive_weak_targets(&whole, state, label) == naive_weak_targets(&pruned, state, label);
      LTS_FOR_EACH_EDGE (edge, &lts, state)
        is_right &= is_needed(&pruned, EQUIVALENCE_WEAK, state, *edge);
    }
    cr_assert(is_right, "seed %lu", seed);
    lts_free(&lts);
  }
}

static bool are_same_classes(const state_index *one, const state_index *other, state_index count) {
  state_index(*images)[2] = calloc(count, sizeof *images);
  bool are_same = true;
  for (state_index state = 0; are_same && state < count; state++) {
    state_index *forth = &images[one[state]][0];
    state_index *back = &images[other[state]][1];
    are_same = (!*forth && !*back) || *forth == other[state] + 1;
    *forth = other[state] + 1;
    *back = 1;
  }
  free(images);
  return are_same;
}

static void check_large_seeds(uint64_t count, state_index most_states, enum equivalence coarsest) {
  for (uint64_t seed = 0; seed < count; seed++) {
    struct lts lts = random_lts(seed, most_states);
    const enum equivalence equivalence = (enum equivalence)(seed % (coarsest + 1));
    const struct partition alone = partition_of(&lts, equivalence, 1);
    const struct partition shared = partition_of(&lts, equivalence, 3);
    state_index *unaided = classes_by_last_stage(&lts, equivalence);
    cr_assert(memcmp(alone.classes, shared.classes, lts.state_count * sizeof(state_index)) == 0,
              "seed %lu", seed);
    cr_assert(are_same_classes(alone.classes, unaided, lts.state_count), "seed %lu", seed);
    free(alone.classes);
    free(shared.classes);
    free(unaided);
    lts_free(&lts);
  }
}

Test(refine, neither_the_method_nor_the_threads_change_the_classes) {
  check_large_seeds(100, 500, EQUIVALENCE_WEAK);
  check_large_seeds(3, 40000, EQUIVALENCE_BRANCHING);
}

Test(slow, neither_the_method_nor_the_threads_change_the_classes) {
  check_large_seeds(3000, 2000, EQUIVALENCE_WEAK);
  check_large_seeds(30, 100000, EQUIVALENCE_BRANCHING);
}

/* With over one internal edge for each state, many are on one cycle, and many more reach that. */
static struct lts tangle(uint64_t seed, state_index count, label_id labels) {
  struct sketch sketch = {0};
  for (state_index state = 0; state < count; state++) {
    add(&sketch, state, A, (state + 1) % count);
    for (size_t i = 0; i < 4; i++) {
      const label_id label = below(&seed, 3) ? A + below(&seed, labels) : INTERNAL;
      add(&sketch, state, label, below(&seed, count));
    }
  }
  return finish(&sketch);
}

enum { TANGLED_STATES = 200 };

/* Has an edge for each weak step of a tangle, with the next label. */
static struct lts saturate(const struct lts *lts) {
  static bool reaches[TANGLED_STATES][TANGLED_STATES];
  const state_index count = lts->state_count;
  memset(reaches, 0, sizeof reaches);
  for (state_index state = 0; state < count; state++) {
    reaches[state][state] = true;
    LTS_FOR_EACH_EDGE (edge, lts, state)
      reaches[state][edge->target] |= edge->label == INTERNAL;
  }
  for (state_index middle = 0; middle < count; middle++)
    for (state_index source = 0; source < count; source++)
      for (state_index target = 0; reaches[source][middle] && target < count; target++)
        reaches[source][target] |= reaches[middle][target];
  struct sketch sketch = {0};
  for (state_index source = 0; source < count; source++) {
    bool(*steps)[TANGLED_STATES] = calloc(lts->label_count, sizeof *steps);
    steps[INTERNAL][source] = true;
    for (state_index middle = 0; middle < count; middle++)
      LTS_FOR_EACH_EDGE (edge, lts, middle)
        for (state_index target = 0; reaches[source][middle] && target < count; target++)
          steps[edge->label][target] |= reaches[edge->target][target];
    for (label_id label = 0; label < lts->label_count; label++)
      for (state_index target = 0; target < count; target++)
        if (steps[label][target])
          add(&sketch, source, label + 1, target);
    free(steps);
  }
  return finish(&sketch);
}

/* These are too large for the naive definitions, and large enough to need every kind of tree. */
static void check_tangles(uint64_t count) {
  static const label_id labels[] = {2, 8, 60};
  for (uint64_t seed = 0; seed < count; seed++) {
    struct lts lts = tangle(seed, TANGLED_STATES, labels[seed % COUNT_OF(labels)]);
    struct lts saturated = saturate(&lts);
    state_index *expected = partition_of(&saturated, EQUIVALENCE_STRONG, 1).classes;
    state_index *found = partition_of(&lts, EQUIVALENCE_WEAK, 1).classes;
    state_index *unaided = classes_by_last_stage(&lts, EQUIVALENCE_WEAK);
    cr_assert(are_same_classes(expected, found, lts.state_count), "seed %lu", seed);
    cr_assert(are_same_classes(expected, unaided, lts.state_count), "seed %lu", seed);
    free(expected);
    free(found);
    free(unaided);
    lts_free(&saturated);
    lts_free(&lts);
  }
}

Test(refine, weak_classes_are_the_strong_classes_of_weak_steps) {
  check_tangles(6);
}

Test(slow, weak_classes_are_the_strong_classes_of_weak_steps) {
  check_tangles(300);
}

Test(refine, a_huge_internal_cycle_is_not_gathered_in_every_round) {
  enum { STATES = 10000, MOST_STEPS_FOR_EACH = 200 };
  struct lts lts = tangle(0, STATES, 2);
  effort.steps = 0;
  cr_assert(lts_minimise(&lts, EQUIVALENCE_WEAK, 1, &effort));
  cr_expect_lt(effort.steps / STATES, MOST_STEPS_FOR_EACH);
  lts_free(&lts);
}

/* Each adds step `i` of a shape. */

static void visible_chain(struct sketch *sketch, uint32_t i) {
  add(sketch, i, A, i + 1);
}

static void internal_chain(struct sketch *sketch, uint32_t i) {
  add(sketch, i, INTERNAL, i + 1);
}

static void alternating_chain(struct sketch *sketch, uint32_t i) {
  add(sketch, 2 * i, INTERNAL, 2 * i + 1);
  add(sketch, 2 * i + 1, A, 2 * i + 2);
}

static void chain_of_choices(struct sketch *sketch, uint32_t i) {
  const uint32_t n = sketch->length;
  alternating_chain(sketch, i);
  add(sketch, 2 * i, B, 2 * n);
}

static void chain_of_labels(struct sketch *sketch, uint32_t i) {
  add(sketch, i, FIRST_OWN + i, i + 1);
}

static void own_exits(struct sketch *sketch, uint32_t i) {
  const uint32_t n = sketch->length;
  add(sketch, i, INTERNAL, i + 1);
  add(sketch, i, FIRST_OWN + i, n);
}

static void ladder(struct sketch *sketch, uint32_t i) {
  const uint32_t n = sketch->length;
  add(sketch, i, INTERNAL, i + 1);
  add(sketch, i, B, n + 1 + i);
  add(sketch, n + 1 + i, A, n + 2 + i);
}

static void rising_ladder(struct sketch *sketch, uint32_t i) {
  const uint32_t n = sketch->length;
  add(sketch, i, INTERNAL, i + 1);
  add(sketch, i, B, n + 2 + i);
  add(sketch, n + 2 + i, A, n + 1 + i);
}

static void comb(struct sketch *sketch, uint32_t i) {
  const uint32_t n = sketch->length;
  add(sketch, i, INTERNAL, i + 1);
  add(sketch, i, INTERNAL, n + 1 + i);
  add(sketch, n + 1 + i, FIRST_OWN + i, n);
}

static void internal_tree(struct sketch *sketch, uint32_t i) {
  const uint32_t n = sketch->length;
  add(sketch, i, INTERNAL, 2 * i + 1);
  add(sketch, i, INTERNAL, 2 * i + 2);
  add(sketch, n + i, FIRST_OWN + i, 2 * n);
}

static void twin_fans(struct sketch *sketch, uint32_t i) {
  add(sketch, 0, B, 1 + i % 2);
  add(sketch, 1, B, 3 + i);
  add(sketch, 2, B, 3 + i);
  add(sketch, 3 + i, A, 4 + i);
}

static void internal_cycle(struct sketch *sketch, uint32_t i) {
  const uint32_t n = sketch->length;
  add(sketch, i, INTERNAL, (i + 1) % n);
  add(sketch, i, FIRST_OWN + i, n);
}

static const struct shape {
  const char *name;
  void (*add_step)(struct sketch *sketch, uint32_t i);
  struct {
    uint32_t per_step;
    uint32_t more;
  } strong, coarser; /* the states that are left */
} shapes[] = {
    {"visible chain", visible_chain, {1, 1}, {1, 1}},
    {"internal chain", internal_chain, {1, 1}, {0, 1}},
    {"alternating chain", alternating_chain, {2, 1}, {1, 1}},
    {"chain of choices", chain_of_choices, {2, 1}, {2, 1}},
    {"chain of labels", chain_of_labels, {1, 1}, {1, 1}},
    {"own exits", own_exits, {1, 1}, {1, 1}},
    {"ladder", ladder, {2, 1}, {2, 1}},
    {"rising ladder", rising_ladder, {2, 1}, {2, 1}},
    {"comb", comb, {2, 1}, {2, 1}},
    {"internal tree", internal_tree, {2, 1}, {2, 1}},
    {"twin fans", twin_fans, {1, 3}, {1, 3}},
    {"internal cycle", internal_cycle, {1, 1}, {0, 2}},
};

static struct lts draw(const struct shape *shape, uint32_t n) {
  struct sketch sketch = {.length = n};
  for (uint32_t i = 0; i < n; i++)
    shape->add_step(&sketch, i);
  return finish(&sketch);
}

/* It counts steps rather than seconds, so that a busy machine cannot fail it. */
static void check_shapes(uint32_t n) {
  enum { MOST_STEPS_FOR_EACH = 1000 };
  for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
    for (enum equivalence equivalence = 0; equivalence <= EQUIVALENCE_WEAK; equivalence++) {
      struct lts lts = draw(shape, n);
      const __auto_type expected =
          equivalence == EQUIVALENCE_STRONG ? shape->strong : shape->coarser;
      effort.steps = 0;
      cr_assert(lts_minimise(&lts, equivalence, 1, &effort));
      cr_expect_eq(lts.state_count, expected.per_step * n + expected.more, "%s, equivalence %d",
                   shape->name, equivalence);
      cr_expect_lt(effort.steps / n, MOST_STEPS_FOR_EACH, "%s, equivalence %d", shape->name,
                   equivalence);
      lts_free(&lts);
    }
  }
}

Test(refine, long_and_wide_shapes_take_few_steps) {
  check_shapes(3000);
}

Test(slow, long_and_wide_shapes_take_few_steps) {
  check_shapes(300000);
}

Test(refine, it_stops_at_its_limits) {
  for (enum equivalence equivalence = 0; equivalence <= EQUIVALENCE_WEAK; equivalence++) {
    for (enum cut cut = CUT_TIME; cut <= CUT_MEMORY; cut++) {
      struct lts lts = draw(shapes, 100000);
      struct allowance little = {cut == CUT_TIME ? 1 : NEVER, .memory = 1};
      struct effort short_effort = {.allowance = &little};
      cr_assert_not(lts_minimise(&lts, equivalence, 2, &short_effort));
      cr_assert_eq(short_effort.cut, cut);
      lts_free(&lts);
    }
  }
}
