/* The LTL checker, against the definitions. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/lts/formula.h"
#include "tests/lts/naive_ltl.h"

/* For the graph that was last explored. The lasso's targets are rows. */
static enum cut check_within(struct table_space *table, const char *text,
                             struct allowance allowance, struct path *lasso) {
  formulas_forget();
  const struct ltl *formula = formula_parse(text);
  const enum cut cut = ltl_check(table->graph, &table->world, formula, &allowance, lasso);
  table_name_rows(table, &lasso->edges);
  const char *fault = lasso->edges.count > 0 ? lasso_fault(table, formula, lasso) : NULL;
  if (fault)
    cr_assert_fail("the lasso for %s is wrong: %s", text, fault);
  return cut;
}

/* Whether the formula is broken. This appends the lasso's rows, each after the label of its edge,
 * with the loop in brackets. */
static bool describe_check(struct table_space *table, const char *text, struct text *out) {
  struct path lasso;
  if (check_within(table, text, ample_allowance(), &lasso) != CUT_NONE)
    cr_assert_fail("%s is not settled", text);
  for (size_t i = 0; i < lasso.edges.count; i++) {
    const struct edge edge = lasso.edges.items[i];
    if (i > 0)
      vd__text_add(out, i + lasso.loop_length == lasso.edges.count ? " (" : " ");
    if (edge.label == STUTTER)
      vd__text_add(out, "stay:");
    else if (i > 0)
      vd__text_printf(out, "%u:", edge.label);
    vd__text_printf(out, "%u%s", edge.target, i + 1 == lasso.edges.count ? ")" : "");
  }
  free(lasso.edges.items);
  return lasso.edges.count > 0;
}

static void expect_lasso(struct table_space *table, const char *text, const char *expected) {
  struct graph graph;
  struct text found = {0};
  table_explore(table, &graph, 1);
  (void)describe_check(table, text, &found);
  cr_assert_str_eq(vd__text_string(&found), expected, "%s gives \"%s\"", text,
                   vd__text_string(&found));
  vd__text_free(&found);
  graph_free(&graph);
}

static void compare(uint64_t table_count, uint32_t most_operators) {
  enum { FORMULAS = 10 };
  uint64_t broken_count = 0;
  for (uint64_t round = 0; round < table_count; round++) {
    uint64_t seed = round;
    struct table_space *table = table_make_random(&seed, 1 + round % 9);
    struct graph graph;
    table_explore(table, &graph, 1);
    for (int i = 0; i < FORMULAS; i++) {
      struct text text = {0};
      struct text lasso = {0};
      formula_invent(&seed, random_below(&seed, most_operators + 1), &text);
      const char *formula = vd__text_string(&text);
      const bool is_broken = describe_check(table, formula, &lasso);
      if (is_broken != naive_can_break(table, formula_parse(formula)))
        cr_assert_fail("in round %d, %s gives \"%s\"", (int)round, formula,
                       vd__text_string(&lasso));
      broken_count += is_broken;
      vd__text_free(&text);
      vd__text_free(&lasso);
    }
    graph_free(&graph);
    table_free(table);
  }
  cr_assert(broken_count > table_count * FORMULAS / 5);
  cr_assert(broken_count < table_count * FORMULAS * 4 / 5);
}

Test(ltl, random_formulas_get_the_verdicts_of_the_definition) {
  compare(500, 8);
}

Test(slow, many_formulas_get_the_verdicts_of_the_definition) {
  compare(20000, 11);
}

static void compare_threads(uint64_t seed, uint32_t row_count) {
  static const char *const formulas[] = {"G>&&&&&&abcdefgFh", "|FGaFG!a", "&G|aXbGF&cd"};
  struct table_space *table = table_make_random(&seed, row_count);
  struct text lassos[2] = {0};
  for (size_t i = 0; i < COUNT_OF(lassos); i++) {
    struct graph graph;
    table_explore(table, &graph, 1 + 3 * i);
    for (size_t j = 0; j < COUNT_OF(formulas); j++)
      cr_assert(describe_check(table, formulas[j], &lassos[i]) || graph_state_count(&graph) < 1000);
    graph_free(&graph);
  }
  cr_assert_str_eq(vd__text_string(&lassos[0]), vd__text_string(&lassos[1]));
  vd__text_free(&lassos[0]);
  vd__text_free(&lassos[1]);
  table_free(table);
}

Test(ltl, the_lasso_is_the_same_for_any_number_of_threads) {
  compare_threads(0, 20000);
}

Test(slow, the_lassos_of_large_graphs_are_the_same_for_any_number_of_threads) {
  for (uint64_t seed = 0; seed < 10; seed++)
    compare_threads(seed, 300000);
}

/* One process goes round it, and the n-th atom holds in the n-th row. */
static struct table_space *make_ring(uint32_t row_count) {
  struct table_space *table = table_make(row_count);
  for (uint32_t row = 0; row < row_count; row++) {
    table->rows[row] = (struct row){.atoms = row < 32 ? 1U << row : 0, .busy = 1};
    table_link(table, row, 0, (row + 1) % row_count);
  }
  return table;
}

Test(ltl, a_lasso_has_no_needless_steps) {
  struct table_space *table = make_ring(3);
  expect_lasso(table, "G!c", "0 (0:1 0:2 0:0)");
  expect_lasso(table, "XXXXXXXa", "0 (0:1 0:2 0:0)");
  expect_lasso(table, "GFc", "");
  table_link(table, 1, 0, 1);
  expect_lasso(table, "GFc", "0 0:1 (0:1)");
  table_link(table, 0, 0, 0);
  expect_lasso(table, "&GFaGFb", "0 (0:0)");
  table_free(table);
}

Test(ltl, a_process_that_stays_busy_gets_its_turn) {
  struct table_space *table = make_ring(3);
  table->world.process_count = 2;
  table->rows[0].busy = table->rows[1].busy = 3;
  table_link(table, 0, 1, 1);
  table_link(table, 1, 1, 0);
  table->rows[0].links[0].target = 2;
  expect_lasso(table, "Fc", "");
  table->rows[1].busy = 1;
  expect_lasso(table, "Fc", "0 (1:1 1:0)");
  table_free(table);
}

Test(ltl, a_run_ends_only_where_all_are_idle) {
  struct table_space *table = make_ring(2);
  table->rows[1].link_count = 0;
  expect_lasso(table, "Ga", "");
  table->rows[1].busy = 0;
  expect_lasso(table, "Ga", "0 0:1 (stay:1)");
  table_link(table, 1, 0, 1);
  expect_lasso(table, "Ga", "0 0:1 (stay:1)");
  table_free(table);
}

Test(ltl, the_stem_leads_to_the_nearest_loop_that_will_do) {
  struct table_space *table = make_ring(6);
  table->rows[2].links[0].target = 2;
  table->rows[5].links[0].target = 3;
  table_link(table, 0, 0, 4);
  expect_lasso(table, "GFa", "0 0:4 (0:5 0:3 0:4)");
  expect_lasso(table, "GFd", "0 0:1 0:2 (0:2)");
  table_link(table, 0, 0, 2);
  expect_lasso(table, "GFd", "0 0:2 (0:2)");
  table_free(table);
}

/* Its automaton counts ten steps, and so has more phases than a grid has dense rows. */
Test(ltl, many_phases_may_meet_one_state) {
  struct table_space *table = make_ring(5);
  expect_lasso(table, "G>aXXXXXXXXXXa", "");
  expect_lasso(table, "FG>aXXXXXXXXXXb", "0 (0:1 0:2 0:3 0:4 0:0)");
  table_free(table);
}

static struct allowance shrinking;
static unsigned questions_left;

static bool is_idle_until_cut(struct ltl_world *world, const part_value *parts, uint32_t process) {
  (void)world, (void)parts, (void)process;
  if (questions_left > 0 && --questions_left == 0)
    shrinking.deadline = 0;
  return false;
}

Test(ltl, a_cut_at_any_stage_is_never_taken_for_a_pass) {
  struct table_space *table = make_ring(600);
  struct graph graph;
  table->world.is_idle = is_idle_until_cut;
  table_explore(table, &graph, 1);
  const struct ltl *formula = formula_parse("FG!z");
  unsigned cut_count = 0;
  for (enum cut cut = CUT_TIME; cut != CUT_NONE; cut_count++) {
    struct path lasso;
    shrinking = ample_allowance();
    questions_left = 1 + 100 * cut_count;
    cut = ltl_check(&graph, &table->world, formula, &shrinking, &lasso);
    cr_assert(cut == CUT_NONE ? lasso.loop_length == 600 : cut == CUT_TIME && !lasso.edges.count);
    free(lasso.edges.items);
  }
  /* The search for components asks twice about each row, so the later cuts fell in the lasso. */
  cr_assert_gt(cut_count, 2 * 600 / 100 + 2);
  graph_free(&graph);
  table_free(table);
}

Test(ltl, a_deep_graph_needs_no_deep_stack_and_each_atom_is_read_once) {
  enum { ROWS = 100000 };
  struct table_space *table = make_ring(ROWS);
  expect_lasso(table, "&G>aFb|FGaGFb", "");
  cr_assert_eq(table->questions, (size_t)2 * ROWS);
  table_free(table);
}

/* Appends so many copies of the pattern, joined by the operator. In each, 1 and 2 are new atoms. */
static void repeat(struct text *out, char joint, const char *pattern, int count) {
  for (int i = 0; i < count; i++) {
    vd__text_append(out, &joint, i + 1 < count);
    for (const char *c = pattern; *c; c++)
      vd__text_printf(out, "%c", *c == '1' || *c == '2' ? 'a' + 2 * i + *c - '1' : *c);
  }
}

Test(ltl, usual_properties_may_come_by_the_dozen) {
  static const struct {
    const char *prefix;
    char joint;
    const char *pattern;
    const char *suffix;
  } cases[] = {
      {"G", '&', "&F1F2", ""},      {"", '&', "G>1F2", ""}, {"G", '&', ">1U!2 2", ""},
      {">", '&', "&GF1GF2", "GFz"}, {"", '|', "GF1", ""},   {">", '&', "G>1F2", "GFz"},
  };
  struct table_space *table = make_ring(26);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    struct text text = {0};
    vd__text_add(&text, cases[i].prefix);
    repeat(&text, cases[i].joint, cases[i].pattern, 12);
    vd__text_add(&text, cases[i].suffix);
    expect_lasso(table, vd__text_string(&text), "");
    vd__text_free(&text);
  }
  table_free(table);
}

static void expect_cut(const char *text, struct allowance allowance, enum cut expected) {
  struct table_space *table = make_ring(1000);
  struct graph graph;
  struct path lasso;
  table_explore(table, &graph, 1);
  cr_assert_eq(check_within(table, text, allowance, &lasso), expected);
  cr_assert_eq(lasso.edges.count > 0, expected == CUT_NONE);
  free(lasso.edges.items);
  graph_free(&graph);
  table_free(table);
}

Test(ltl, it_keeps_to_its_allowance) {
  expect_cut("GFa", (struct allowance){.deadline = 0, .memory = SIZE_MAX}, CUT_TIME);
  expect_cut("GFa", (struct allowance){.deadline = NEVER, .memory = 1}, CUT_MEMORY);
}

Test(ltl, a_supplier_that_gives_up_late_does_so_for_time) {
  struct table_space *table = make_ring(3);
  struct graph graph;
  struct path lasso;
  table_explore(table, &graph, 1);
  table->gives_up = true;
  cr_assert_eq(check_within(table, "Xa", (struct allowance){0, SIZE_MAX}, &lasso), CUT_TIME);
  cr_assert_eq(check_within(table, "Xa", ample_allowance(), &lasso), CUT_MEMORY);
  graph_free(&graph);
  table_free(table);
}

Test(ltl, a_formula_that_is_too_large_is_not_settled) {
  struct text text = {0};
  repeat(&text, '|', "&X1X2", 13);
  expect_cut(vd__text_string(&text), ample_allowance(), CUT_SIZE);
  vd__text_clear(&text);
  repeat(&text, '&', "a", 4200);
  expect_cut(vd__text_string(&text), ample_allowance(), CUT_SIZE);
  vd__text_clear(&text);
  repeat(&text, 'X', "", 200);
  vd__text_add(&text, "a");
  expect_cut(vd__text_string(&text), ample_allowance(), CUT_SIZE);

  /* Unless another part of it is broken. */
  struct text both = {0};
  vd__text_printf(&both, "&%sGb", vd__text_string(&text));
  expect_cut(vd__text_string(&both), ample_allowance(), CUT_NONE);
  vd__text_free(&both);
  vd__text_free(&text);
}
