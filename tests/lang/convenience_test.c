/* The forms that let a spec read naturally, and the old meanings of the words that they use. */
#include "tests/lang/support.h"

static const char members[] = "var s = {1, 2, 3}; var pairs = {(1, \"a\"), (2, \"b\")}\n"
                              "var m: map<int, int> default 0; var none: set<int>";

Test(convenience, values) {
  static const char *const truths[] = {
      "min(3, 1, 2) == 1 && max(3, 4.5) == 4.5 && min(-0.5, 1) == -0.5 && max(1, 2, 3, 9, 4) == 9",
      "abs(-3) == 3 && abs(3) == 3 && abs(-1.5) == 1.5 && min(s) == 1 && max([-2, -1]) == -1",
      "starts_with(\"abc\", \"ab\") && !starts_with(\"abc\", \"bc\") && !starts_with(\"\", \"a\")",
      "ends_with(\"abc\", \"bc\") && !ends_with(\"abc\", \"ab\") && !ends_with(\"c\", \"bc\")",
      "contains(\"abc\", \"b\") && !contains(\"abc\", \"ac\") && contains(\"\", \"\")",
      "forall (n, t) in pairs: (n == 1) == (t == \"a\")",
      "(exists(_, t) in pairs: t == \"b\") && sum (n, _) in pairs: n == 3",
      "sum a in s, b in 1..a: b == 10 && exists a in s, (b, _) in pairs: a + b == 5",
      "1 in s and 4 not in s and not 4 in s and not (1, \"b\") in pairs and not(false)",
      "false and false or true",
      "(false\n or not 1 == 2\n and true)",
      "false\n or true\n and(true)\n and -1 < 0\n and [1] == [1]\n and {1} != s\n and not false",
      "1\n in s && 4\n not in s",
      "(not(false) & false) && (not (false) & false) && not(1) == 2 && not(1, \"b\") in pairs",
  };
  for (size_t i = 0; i < COUNT_OF(truths); i++)
    EXPECT_TEXT(run_body(members, format("require %s", truths[i])), "");
}

Test(convenience, statements) {
  static const char *const bodies[] = {
      "let (a, (b, _)) = (1, (\"x\", 2.0)); require a == 1 && b == \"x\" && (b, a) == (\"x\", 1)",
      "var (c, n) = (s, 0); c += 4; n++; require size(c) == 4 && size(s) == 3 && n == 1",
      "for (n, t) in pairs { m[n] = size(t) + n }; require m[1] == 2 && m[2] == 3",
      "m[1]++\n m[1]++; m[2]--\n var f = 0.5; f++; require m[1] == 2 && m[2] == -1 && f == 1.5",
      "m[2] = 7; m[5] = 7\n require (m & s) == {2} && s - m == {1, 3} && m - {2} == {5}",
      "m[2] = 7; m[5] = 7\n require (s | m) == {1, 2, 3, 5} && (m & m) == {2, 5}",
  };
  for (size_t i = 0; i < COUNT_OF(bodies); i++)
    EXPECT_TEXT(run_body(members, bodies[i]), "");
}

Test(convenience, the_words_still_name_variables) {
  EXPECT_TEXT(run_body("var min = 1; var not = true; var and = 2; var or = 3; var sum = 4",
                       "min = min(min, 0); and = and--1\n or = 5\n not = not\n"
                       "require not && not in {true} && [and\n or\n sum] == [3, 5, 4] && min == 0"),
              "");
  EXPECT_TEXT(run_body("function max(a: int) = 7; function sum(a: int, b: int) = a + b",
                       "let a = 1; require max(1) == 7 && sum(a, a) in {2}"),
              "");
}

Test(convenience, a_function_or_a_record_may_be_named_not) {
  EXPECT_TEXT(run_body("function not(n: int) = n + 1",
                       "require 2 * not(1) + 3 == 7 && -not(not(1)) + 1 == -2 && not (1) == 2\n"
                       "for i in not(1)..2 { require i == 2 }"),
              "");
  EXPECT_TEXT(failures(start("spec S { invariant not(1, 2).b == 2 && not(1, 2) != not(2, 1) }\n"
                             "record not { a: int, b: int }",
                             NULL)),
              "");
}

Test(convenience, failures) {
  EXPECT_TEXT(run_body(members, "require forall (n, t) in pairs, x in s: n + x < 5 || t == \"\""),
              "require: require forall (n, t) in pairs, x in s: n + x < 5 || t == \"\" failed | "
              "n = 2, x = 3, t = \"b\"");
  EXPECT_TEXT(run_body(members, "require max(s) < 3"),
              "require: require max(s) < 3 failed | max(s) = 3, s = {1, 2, 3}");
  EXPECT_TEXT(run_body(members, "let v = min(none)"),
              "missing: min(none) failed: there are no entries | none = {}");
  EXPECT_TEXT(run_body("", "let v = abs(-9223372036854775808)"),
              "overflow: abs(-9223372036854775808) failed: the result does not fit in 64 bits");
}

Test(convenience, errors) {
  static const char *const cases[][2] = {
      {"let (a, b, c) = (1, 2)",
       "this names the parts of a tuple of 3, but the value is `(int, int)`"},
      {"for (k, v) in m {}", "this names the parts of a tuple of 2, but the value is `int`"},
      {"let (a, a) = (1, 2)", "there is already a part named `a`"},
      {"let (a, b) = (1, 2); a = 2", "`a` is a `let`, so it cannot change"},
      {"let v = min(1)", "`min` takes two or more numbers, or one collection of numbers"},
      {"let v = max(1, \"a\")", "`max` takes two or more numbers, or one collection of numbers"},
      {"let v = abs(true)", "`abs` takes one number"},
      {"let v = contains(s, 1)", "`contains` takes strings: test a collection with `x in c`"},
      {"let v = ends_with(\"a\", 1)", "expected `string`, but this is `int`"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(body_error(members, cases[i][0]), cases[i][1]);
  EXPECT_TEXT(body_error("let (a, b) = (1, 2)", ""),
              "each variable of a spec is declared by itself");
}

Test(convenience, constants_may_be_tuples_and_records) {
  EXPECT_TEXT(
      failures(start("record Item { name: string, sizes: list<int> }\n"
                     "const Pen = Item(\"pen\", [1, 2]); const Pair = (Pen.sizes.last, \"b\")\n"
                     "const Moves = {(1, 2), (2, 3)}\n"
                     "spec S { invariant Pen.name == \"pen\" && Pair == (2, \"b\")\n"
                     "         invariant (2, 3) in Moves && (3, 2) not in Moves }",
                     NULL)),
      "");
}
