/* Open models, which proofs load: births, constraints, `compute`, and the specs about them. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

#include "monitor/lang/instance/possibility.h"
#include "monitor/lang/machine/machine.h"
#include "tools/rebeca/watch.h"

static struct model *model;
static struct model_specs specs;
static struct text error;

static void unload(void) {
  model_specs_close(&specs);
  model_free(model);
  vd__text_free(&error);
  specs = (struct model_specs){0};
  error = (struct text){0};
  model = NULL;
}

TestSuite(open, .fini = unload);

/* `spec_path` may be NULL. Returns the error, which is empty if there is none. */
static const char *load_files(struct model_request request, const char *spec_path) {
  unload();
  model = model_load(request, &error);
  if (model && spec_path)
    (void)model_specs_open(&specs, model, spec_path, &error);
  return vd__text_string(&error);
}

static void write_temporary(char *path, const char *text) {
  const int file = mkstemp(path);
  cr_assert(file >= 0 && dprintf(file, "%s\n", text) > 0 && close(file) == 0);
}

static const char *load_texts(bool is_open, const char *model_text, const char *spec_text) {
  char model_path[] = P_tmpdir "/vedette-model-XXXXXX";
  char spec_path[] = P_tmpdir "/vedette-spec-XXXXXX";
  write_temporary(model_path, model_text);
  write_temporary(spec_path, spec_text ? spec_text : "");
  const char *result = load_files((struct model_request){model_path, .is_open = is_open},
                                  spec_text ? spec_path : NULL);
  unlink(model_path);
  unlink(spec_path);
  return result;
}

static void expect_error(const char *result, const char *wanted) {
  cr_expect(*wanted ? strstr(result, wanted) != NULL : !*result, "wanted `%s`, and got: %s", wanted,
            result);
}

static const char *load_class(const char *members) {
  char text[512];
  (void)snprintf(text, sizeof text, "reactiveclass A(2) { statevars { int n; } %s }", members);
  return load_texts(true, text, NULL);
}

Test(open, every_class_has_a_birth) {
  expect_error(load_texts(true,
                          "reactiveclass A(2) { knownrebecs { B b; } A(int x, boolean y) {} }\n"
                          "reactiveclass B(2) { msgsrv initial(int z) {} }\n"
                          "reactiveclass C(2) { C() {} C(int x) {} msgsrv m() { new C():(1); } }",
                          "spec S for A { invariant b != null && (x > 0 || y) }"),
               "");
  static const size_t counts[] = {3, 1, 1};
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    cr_expect_not_null(model->classes.items[i]->birth);
    cr_expect_eq(protocol_of_class(&specs.schema, model->classes.items[i])->parameters.count,
                 counts[i]);
  }
  expect_error(load_texts(false, "reactiveclass A(2) {}", NULL), "has no `main`");
}

Test(open, errors) {
  static const char *const cases[][2] = {
      {"A() {} A(int x) {}", "more than one way"},
      {"A() {} A(int x) {} msgsrv m() { new A():(); new A():(1); }", "more than one way"},
      {"A(int x) {} msgsrv initial(int x, int y) {}", "the arguments of the constructor"},
      {"msgsrv m(int x) {} boolean m_disabled() { return true; }", "must have the parameters"},
      {"msgsrv m() {} int m_disabled() { return 1; }", "so it is a `boolean` method"},
      {"msgsrv m() {} boolean m_disabled() { return n++ > 0; }", "cannot assign a state"},
      {"msgsrv m() {} boolean m_disabled() { if (n > 0) self.m(); return true; }", "cannot send"},
      {"msgsrv m() {} boolean m_disabled() { return new A():() == self; }", "cannot create"},
      {"msgsrv m() {} boolean m_disabled() { return ?(true, false); }", "cannot make a choice"},
      {"msgsrv m() {} boolean m_disabled() { return f(); } boolean f() { return sender == self; }",
       "cannot read `sender`"},
      {"msgsrv m(int x) {} boolean m_disabled(int x) { x--; return x > n && m_disabled(x); }", ""},
      {"boolean is_disabled() { return n++ > 0; }", ""},
      {"msgsrv m() { n = compute(); }", "takes from 1 to 32 values"},
      {"msgsrv m() { n = compute(1.5); }", "only integers, booleans and references"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    expect_error(load_class(cases[i][0]), cases[i][1]);
}

Test(open, a_concrete_parent_matters_only_to_specs_about_it) {
  static const char text[] =
      "reactiveclass A(2) { msgsrv m() {} } reactiveclass B extends A(2) {}\n"
      "reactiveclass C(2) {} main {}";
  expect_error(load_texts(true, text, "spec S for C {}"), "");
  expect_error(load_texts(true, text, "spec S for A {}"), "which is not abstract");
  expect_error(load_texts(true, text, "spec S for B {}"), "which is not abstract");
  expect_error(load_texts(true, text, "spec S for C { on emit (a: A).m() {} }"), "not abstract");
  expect_error(load_texts(false, text, "spec S for C {}"), "--spec does not work");
}

/* The value of a call that is all that a statement assigns, with these first words in its area. */
static int64_t value_of_call(const struct statement *assignment, const int64_t arguments[3]) {
  union word words[8] = {{arguments[0]}, {arguments[1]}, {arguments[2]}};
  struct machine machine = {.areas = {words, words, words}};
  cr_assert(assignment->value->kind == EXPRESSION_CALL);
  cr_assert(assignment->value->function->is_uninterpreted);
  const int64_t value = evaluate(&machine, assignment->value).integer;
  cr_assert(!machine.fault);
  return value;
}

static const char computing[] = "reactiveclass A(2) { statevars { int n; }\n"
                                "A(int db_a, int db_b, A other) {}\n"
                                "msgsrv m(int a, int b, A c) { n = compute(a, b, c); } } main {}";
static const char computed[] = "record Pair { a: int, b: int }; actor A(db: Pair, other: A)\n"
                               "spec S for A { var n = compute(db, other) }";

Test(open, compute_is_one_function_in_the_model_and_its_specs) {
  cr_assert_str_empty(load_texts(true, computing, computed));
  const struct statement *in_model = model->classes.items[0]->servers[0]->body->body;
  const struct statement *in_spec = specs.unit->specs[0].automaton->start.body;
  bool is_seen[1000] = {0};
  size_t distinct = 0;
  for (int64_t i = 0; i < 100; i++) {
    const int64_t arguments[] = {i / 10 - 5, i % 10, i % 2 ? INT64_MIN : INT64_MAX};
    const int64_t value = value_of_call(in_model, arguments);
    cr_assert(value >= 0 && value < 1000);
    cr_expect_eq(value_of_call(in_spec, arguments), value);
    distinct += !is_seen[value];
    is_seen[value] = true;
  }
  cr_expect_geq(distinct, 90);
}

Test(open, compute_is_otherwise_to_be_defined) {
  expect_error(load_texts(false, computing, NULL), "define it in the class");
  expect_error(load_texts(true, "reactiveclass A(2) { int compute(int x) { return x; } }",
                          "spec S for A { var n = compute(1) }"),
               "define it, as in `function compute");
  expect_error(
      load_texts(true, "reactiveclass A(2) {}", "const N = compute(1); spec S for A { var n = N }"),
      "a constant cannot call");
}

Test(open, a_map_is_checked_against_the_model) {
  static const char text[] = "reactiveclass A(2) { msgsrv m(int x) {} }";
  cr_assert_str_empty(load_texts(
      true, text, "spec S for component A { var n = 0 }; map S { from waiting m(x) { n += x } }"));
  cr_expect_not_null(vd__map_of(specs.unit, &specs.unit->specs[0]));
  expect_error(load_texts(true, text, "spec S for component A {}; map S { from waiting k() {} }"),
               "does not take `k`");
}

Test(open, the_account_fits_its_proof) {
  cr_assert_str_empty(
      load_files((struct model_request){SPECS "/bank/account.rebeca", .is_open = true},
                 SPECS "/bank/proof.vd"));
  cr_expect_str_eq(specs.unit->specs[0].name, "NoOverdraft");
  const struct rebeca_class *account = model->classes.items[2];
  for (size_t i = 0; i < model->selectors.count; i++) {
    const char *name = model->selectors.items[i]->name;
    cr_expect_eq(account->constraints[i] != NULL,
                 strcmp(name, "withdraw") == 0 || strcmp(name, "transfer") == 0, "%s", name);
  }
}
