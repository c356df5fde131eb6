/* The preorders on random systems that differ in one edge, and are too large for the naive ones. */
#include <criterion/criterion.h>

#include "base/random.h"
#include "tools/lts/compare/compare.h"

enum { DEGREE = 4, SMALL = 40, LARGE = 3000, MOST_STEPS_FOR_A_STATE = 300 };

static const struct relation strong_simulation = {RELATION_SIMULATION, EQUIVALENCE_STRONG};
static const struct relation weak_simulation = {RELATION_SIMULATION, EQUIVALENCE_WEAK};
static const struct relation traces = {RELATION_TRACES, EQUIVALENCE_WEAK};

struct recipe {
  uint64_t seed;
  state_index count;
  label_id labels; /* with the internal one */
};

/* A ring with random chords. Only the `whole` has the last of those. */
static struct lts draw(struct recipe recipe, bool is_whole, struct effort *effort) {
  struct lts lts = {recipe.count, .label_count = recipe.labels};
  struct lts_builder builder = {0};
  for (state_index i = 0; i < DEGREE * recipe.count - !is_whole; i++) {
    const state_index source = i / DEGREE;
    const label_id label = (label_id)(next_random(&recipe.seed) % recipe.labels);
    const state_index target = (state_index)(next_random(&recipe.seed) % recipe.count);
    (void)lts_builder_add(&builder, source,
                          i % DEGREE ? (struct edge){label, target}
                                     : (struct edge){1, (source + 1) % recipe.count},
                          effort);
  }
  if (!lts_build(&lts, &builder, effort))
    cr_assert_fail("out of memory");
  return lts;
}

static struct effort make_effort(void) {
  static const struct allowance plenty = {.deadline = NEVER, .memory = SIZE_MAX};
  return (struct effort){.allowance = &plenty};
}

static bool is_related(struct lts systems[2], struct relation relation, struct effort *effort) {
  struct alphabet alphabet = {0};
  for (label_id label = 1; label < systems[0].label_count; label++)
    (void)alphabet_add(&alphabet, (const char *)&label, sizeof label);
  struct comparison comparison = {0};
  if (!lts_compare(systems, &alphabet, relation, 1, effort, &comparison))
    cr_assert_fail("there is no verdict");
  const bool verdict = comparison.is_related;
  comparison_free(&comparison);
  alphabet_free(&alphabet);
  return verdict;
}

Test(near_copies, one_edge_less_refines_in_few_steps) {
  const struct relation relations[] = {strong_simulation, weak_simulation, traces};
  for (size_t i = 0; i < COUNT_OF(relations); i++) {
    const struct recipe recipe = {i, LARGE, 8};
    struct effort effort = make_effort();
    struct lts systems[] = {draw(recipe, false, &effort), draw(recipe, true, &effort)};
    cr_expect(is_related(systems, relations[i], &effort), "relation %zu", i);
    cr_expect_lt(effort.steps / LARGE, MOST_STEPS_FOR_A_STATE, "relation %zu", i);
  }
}

/* Each label leads back to the hub, whose internal edges make a large subset. */
static struct lts draw_hub(state_index count, struct effort *effort) {
  struct lts lts = {count, .label_count = count};
  struct lts_builder builder = {0};
  for (state_index state = 1; state < count; state++) {
    (void)lts_builder_add(&builder, 0, (struct edge){INTERNAL, state}, effort);
    (void)lts_builder_add(&builder, state, (struct edge){state, 0}, effort);
  }
  if (!lts_build(&lts, &builder, effort))
    cr_assert_fail("out of memory");
  return lts;
}

Test(near_copies, a_hub_is_gathered_only_once) {
  struct effort effort = make_effort();
  struct lts systems[] = {draw_hub(LARGE + 1, &effort), draw_hub(LARGE, &effort)};
  cr_expect_not(is_related(systems, traces, &effort));
  cr_expect_lt(effort.steps / LARGE, MOST_STEPS_FOR_A_STATE);
}

static bool can_answer(const struct lts *lts, state_index state, label_id label,
                       const bool *is_lost) {
  LTS_FOR_EACH_EDGE (edge, lts, state)
    if (edge->label == label && !is_lost[edge->target])
      return true;
  return false;
}

static bool is_simulated_naively(const struct lts systems[2]) {
  bool is_lost[SMALL][SMALL] = {0};
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (state_index leader = 0; leader < SMALL; leader++)
      for (state_index follower = 0; follower < SMALL; follower++)
        LTS_FOR_EACH_EDGE (move, &systems[0], leader)
          if (!is_lost[leader][follower] &&
              !can_answer(&systems[1], follower, move->label, is_lost[move->target]))
            has_changed = is_lost[leader][follower] = true;
  }
  return !is_lost[0][0];
}

/* With few labels, many answers are lost only late, so a game takes several passes. */
static void check_simulations(uint64_t seed_count) {
  size_t counts[2] = {0};
  for (uint64_t seed = 0; seed < seed_count; seed++) {
    const struct recipe recipe = {seed, SMALL, (label_id)(2 + seed / 2 % 2)};
    struct effort effort = make_effort();
    struct lts systems[] = {draw(recipe, seed % 2, &effort), draw(recipe, seed % 2 == 0, &effort)};
    const bool expected = is_simulated_naively(systems);
    if (is_related(systems, strong_simulation, &effort) != expected)
      cr_assert_fail("seed %lu", seed);
    counts[expected]++;
  }
  cr_expect(counts[false] > 0 && counts[true] > seed_count / 2);
}

Test(near_copies, simulation_agrees_with_its_definition) {
  check_simulations(40);
}

Test(slow, simulation_of_near_copies_agrees_with_its_definition) {
  check_simulations(1000);
}
