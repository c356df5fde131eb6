/* Functions: their values, their explanations, their errors and their limits. */
#include "tests/lang/support.h"

static const char members[] =
    "var limit = 10; var price: map<string, int>; var held: map<int, set<int>>; var s = {1, 2, 3}\n"
    "function square(x: int) -> int = x * x\n"
    "function half(x: float) = x / 2\n"
    "function fits(n: int) = n <= limit\n"
    "function cost(item: string) = price[item]\n"
    "function total(item: string, n: int) = n * cost(item)\n"
    "function swap(p: (int, string)) = (p.1, p.0)\n"
    "function both(a: set<int>, b: set<int>) = a & b\n"
    "function small(c: set<int>) = forall x in c: x < 3\n"
    "function locks(t: int) = held[t]\n"
    "function digit(n: int) -> 0..9 = n\n"
    "function shade() -> Color = Red\n"
    "function spread(p: (int, int)) {\n"
    "  let (a, b) = p; let gap = abs(a - b)\n"
    "  return gap * 2\n"
    "}\n"
    "function common(a: set<int>) { let shared = a & s; (shared, size(shared)) }";

Test(function, values) {
  static const char *const truths[] = {
      "square(3) == 9 && square(square(2)) + square(1) == 17 && half(3) == 1.5",
      "fits(10) && !fits(11) && shade() == Color.Red && digit(9) == 9",
      "swap((1, \"a\")) == (\"a\", 1) && swap((2, \"b\")).1 == 2 && spread((2, 7)) == 10",
      "both(s, {2, 9}) == {2} && both(both(s, {1, 2}), both(s, {2, 3})) == {2}",
      "common({3, 4}) == ({3}, 1) && locks(1) == {} && small({1, 2})",
      "sum x in s: square(x) == 14 && forall x in s: both(s, {x}) == {x}",
  };
  for (size_t i = 0; i < COUNT_OF(truths); i++)
    EXPECT_TEXT(run_body(members, format("require %s", truths[i])), "");
}

Test(function, a_result_outlasts_a_change_to_where_it_came_from) {
  EXPECT_TEXT(run_body(members, "held[1] += {4, 5}\n"
                                "for l in locks(1) { held[1] -= l; held[2] += l }\n"
                                "held[2] += locks(2); held[3] = locks(2); held[2] -= locks(2)\n"
                                "require locks(1) == {} && locks(2) == {} && locks(3) == {4, 5}"),
              "");
}

Test(function, a_failure_shows_the_result_and_what_was_read_inside) {
  static const char *const cases[][2] = {
      {"fits(n)", "n = 12, fits(n) = false (where limit = 10)"},
      {"fits(n + 1)", "n = 12, fits(n + 1) = false (where n = 13, limit = 10)"},
      {"square(n) < limit", "n = 12, square(n) = 144, limit = 10"},
      {"small(s)", "s = {1, 2, 3}, small(s) = false (where x = 3)"},
      {"fits(11) || fits(n)", "fits(11) = false (where limit = 10), n = 12, fits(n) = false"},
      {"spread((n, 2)) == 0", "n = 12, spread((n, 2)) = 20 (where p = (12, 2), a = 12, b = 2, "
                              "gap = 10)"},
      {"common({1}).1 == 0", "common({1}).1 = 1, common({1}) = ({1}, 1) (where a & s = {1}, "
                             "a = {1}, s = {1, 2, 3}, shared = {1}, size(shared) = 1)"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(run_body(members, format("let n = 12; require %s", cases[i][0])),
                format("require: require %s failed | %s", cases[i][0], cases[i][1]));
}

Test(function, a_fault_names_the_call_and_the_place_inside) {
  EXPECT_TEXT(run_body(members, "let i = \"pen\"; require total(i, 2) > 0; require false"),
              "missing: total(i, 2) failed: there is no such key, in price[item] | i = \"pen\", "
              "total(i, 2) has no value (where cost(item) has no value (where price = {}))");
  EXPECT_TEXT(run_body(members, "let d = digit(limit)"),
              "range: digit(limit) failed: the value is outside its range, in n | limit = 10, "
              "digit(limit) has no value");
  EXPECT_TEXT(run_body(members, "let v = square(price[\"a\"])"),
              "missing: price[\"a\"] failed: there is no such key | price = {}");
}

Test(function, one_outside_a_spec_serves_constants_and_sees_nothing_of_its_caller) {
  static const char text[] = "spec S for A { var Base = 1; function twice(x: int) = x\n"
                             "  invariant plus(Base) == 101 && twice(3) == 3 && Big == 104 }\n"
                             "const Big = plus(twice(2)); const Base = 100; actor A\n"
                             "function plus(x: int) = x + Base; function twice(x: int) = 2 * x";
  EXPECT_TEXT(failures(start(text, "create 1 A")), "");

  /* Against a program it is checked only once the spec uses it. */
  EXPECT_TEXT(error_for(load("actor A")->schema, text), "");
  EXPECT_TEXT(error_for(load("actor A")->schema,
                        "function f() = n\nspec S for A { var n = 1; invariant f() == 1 }"),
              "1:16: there is nothing named `n` here");
}

Test(function, one_in_a_spec_reads_creation_parameters_and_keys) {
  EXPECT_TEXT(feed(start("actor A(cap: int) { put(id: int, n: int) }\n"
                         "spec S for A each (id: int) { function room() = cap + id\n"
                         "  on react put(id, n) { require n <= room() } }",
                         "create 1 A 5"),
                   "react 1 A.put 2 7; react 1 A.put 1 7"),
              "require: require n <= room() failed | n = 7, room() = 6 (where cap = 5, id = 1)");
}

Test(function, errors) {
  static const char *const cases[][2] = {
      {"function f(n: int) = f(n)", "1:22: `f` uses itself, and a function cannot be recursive"},
      {"function f() = g(); function g() = f()",
       "1:36: `f` uses itself through `g`, and a function cannot be recursive"},
      {"const A = f(); function f() = A", "1:31: the constant `A` is defined by itself"},
      {"function f() -> bool = 1", "1:24: expected `bool`, but this is `int`"},
      {"function f(n: int) = n; const A = f()", "1:35: `f(n: int)` takes 1, but this gives 0"},
      {"function f() = 1; const A = f", "1:29: `f` is a function: call it, as in `f()`"},
      {"function f() = 1; record R { x: f }", "1:33: `f` is a function, not a type"},
      {"function f() { let a = 1 }", "1:26: a function ends with its result"},
      {"function f() { var a = 1; a }",
       "1:16: a function holds only `let`s and then its result, which can choose with `?:`"},
      {"function f() = sum i in 1..9: i; function g() = f(); const A = g()",
       "1:64: a constant cannot call `g`, which uses a quantifier, set algebra or nested "
       "collections"},
      {"spec S { function f() = 1; function f() = 2 }",
       "1:37: there is already a function named `f`"},
      {"spec S { var a = f(); var b = 1; function f() = b }",
       "1:49: there is nothing named `b` here"},
      {"spec S { function f() = 1 }; spec T { var a = f() }",
       "1:47: there is no function or record named `f`"},
      {"spec S { function f(x: int) = g(); function g() = x }",
       "1:51: there is nothing named `x` here"},
      {"actor function { function(function: int) }\n"
       "spec S for function { var n = 0; on react function(function) { n = function } }",
       ""},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(error_of(cases[i][0]), cases[i][1]);
}

/* f0 is `x`, and `step` makes each next one from the number of the one before. */
static const char *chain(size_t length, const char *step) {
  const char *text = "function f0(x: int) = x\n";
  for (size_t i = 0; i < length; i++)
    text = format("%sfunction f%zu(x: int) = %s\n", text, i + 1, format(step, i, i));
  return text;
}

Test(function, work_and_depth_are_bounded) {
  static const char doubling[] = "f%zu(x) + f%zu(x)";
  EXPECT_TEXT(
      failures(start(format("%sspec S { invariant f13(1) == 8192 }", chain(13, doubling)), NULL)),
      "");
  EXPECT_TEXT(error_of(chain(60, doubling)),
              "15:10: `f14` takes more than 65536 operations, counting those of each call in it");
  cr_expect(
      strstr(error_of(format("%s%s", chain(13, doubling), numbered("const C%zu = f13(1)\n", 100))),
             "the calls of functions add up to more than 4194304 operations"));
  cr_expect(strstr(error_of(chain(300, "f%zu(x)")), "this is nested more than 256 deep"));
  EXPECT_TEXT(error_of(format("function f(x: int) { let t = (%s); %s1 }", repeat("x, ", 1000),
                              repeat("let u = t; ", 4))),
              "");
  cr_expect(strstr(error_of(format("function f(x: int) { let t = (%1$s); %2$s1 }\n"
                                   "function g(x: int) { let t = (%1$s); %2$sf(x) }",
                                   repeat("x, ", 1000), repeat("let u = t; ", 4))),
                   "the locals of `g` and of what it calls take more than 8192 words"));
}

/* If an argument were evaluated for each use, this would take 8 to the 40th steps. */
Test(function, an_argument_is_evaluated_once, .timeout = 60) {
  EXPECT_TEXT(run_body("function f(x: int) = x + x + x + x - x - x - x + 0 * x",
                       format("require %s7%s == 7", repeat("f(", 40), repeat(")", 40))),
              "");
}

Test(function, a_frame_counts_while_its_arguments_are_evaluated) {
  static const char *const uses[] = {"const K = %s", "spec S { invariant %s == 1 }",
                                     "function g() = %s"};
  const char *wide =
      format("function f(x: int) { let t = (%s); let u = t; x }\n", repeat("x, ", 1000));
  for (size_t i = 0; i < COUNT_OF(uses); i++) {
    EXPECT_TEXT(error_of(format("%s%s", wide, format(uses[i], "f(f(1)) + f(f(1)) - f(1)"))), "");
    cr_expect(strstr(error_of(format("%s%s", wide, format(uses[i], "f(f(1 + f(f(1))))"))),
                     "the locals of `f` and of the calls in its arguments take more than 8192"));
  }
}
