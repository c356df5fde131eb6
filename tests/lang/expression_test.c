/* What expressions are worth, how they fail, and which are ill-typed. */
#include "tests/lang/support.h"

static const char members[] = "var s = {1, 2, 3}; var b: bag<int> = [1, 1, 2]; var l = [10, 20]\n"
                              "var q: queue<string>; var m: map<string, int>; var p = Point(1, 2)\n"
                              "var big = 9223372036854775807; var zero = 0; var r: 1..3";

Test(expression, values) {
  static const char *const truths[] = {
      "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 10 - 2 - 3 == 5",
      "-7 / 2 == -3 && -7 % 2 == -1 && (-big - 1) % -1 == 0 && +1 == 1",
      "(6 & 3) == 2 && (6 | 3) == 7 && (6 ^ 3) == 5 && ~0 == -1 && (true ^ false)",
      "1 << 62 == 0x4000000000000000 && -8 >> 1 == -4 && -1 << 63 == -big - 1",
      "1 < 2 && 2 <= 2 && 3 > 2 && 2 >= 2 && 1 != 2 && !(2 < 1)",
      "1 / 2.0 == 0.5 && 1.5 + 1 == 2.5 && 2 > 1.5 && -1e3 == -1000 && 2.0 * 3 - 1 == 5",
      "(zero > 0 ? 1 : 2.5) == 2.5 && (true ? \"a\" : \"b\") == \"a\"",
      "true || 1 / zero == 0",
      "!(false && 1 / zero == 0)",
      "\"a\" < \"ab\" && \"ab\" < \"b\" && \"\" < \"a\" && \"\\x41\\n\" == \"A\\n\"",
      "size(\"abc\") == 3 && size(s) == 3 && size(b) == 3 && size(q) == 0",
      "Green == Color.Green && Green < Blue && Red != Color.Blue && Wine.White != Red",
      "2 in s && !(4 in s) && 20 in l && 2 in 1..Max && !(0 in 1..3) && Blue in {Red, Blue}",
      "b[1] == 2 && b[9] == 0 && l[1] == 20 && l.first == 10 && l.last == 20",
      "(s & {2, 9}) == {2} && (s | {9}) == {9, 3, 2, 1} && s - {1} == {2, 3} && s != {}",
      "(b & [1, 2, 2]) == [2, 1] && (b | [2, 2]) == [1, 1, 2, 2] && b - [1] == [1, 2]",
      "[10, 20] == l && l != [20, 10]",
      "p.x == 1 && p == Point(1, 2) && p != Point(2, 1)",
      "(1, (2, \"x\")).1.1 == \"x\" && (1, \"a\") != (1, \"b\")",
      "forall x in s: x > 0 && exists y in s: y == x",
      "!(exists x in q: true) && (forall x in q: false) && forall i in big..big: i == big",
      "sum x in b: x == 4 && sum i in 1..4: i * 0.5 == 5 && sum i in 1..0: i == 0",
      "r == 1 && self != null && self == self",
      "1 +\n 2 == 3\n && (2\n in s)",
  };
  for (size_t i = 0; i < COUNT_OF(truths); i++)
    EXPECT_TEXT(run_body(members, format("require %s", truths[i])), "");
}

Test(expression, a_fault_is_reported_and_ends_the_handler) {
  static const char too_large[] = "the result does not fit in 64 bits";
  static const char big[] = "big = 9223372036854775807";
  const char *const cases[][4] = {
      {"big + 1", "overflow", too_large, big},
      {"-big - 2", "overflow", too_large, big},
      {"big * 2", "overflow", too_large, big},
      {"(-big - 1) / -1", "overflow", too_large, big},
      {"big << 1", "overflow", too_large, big},
      {"sum x in l: big", "overflow", too_large, "l = [10, 20], big = 9223372036854775807"},
      {"1 % zero", "division", "the divisor is zero", "zero = 0"},
      {"1.0 / zero", "division", "the divisor is zero", "zero = 0"},
      {"zero >> 64", "range", "a shift is by 0 to 63 bits", "zero = 0"},
      {"zero << -1", "range", "a shift is by 0 to 63 bits", "zero = 0"},
      {"l[2]", "range", "the index is outside the list", "l = [10, 20]"},
      {"l[-1]", "range", "the index is outside the list", "l = [10, 20]"},
      {"q.first", "missing", "there are no entries", "q = []"},
      {"m[\"k\"]", "missing", "there is no such key", "m = {}"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(
        run_body(members, format("let v = %s; require false", cases[i][0])),
        format("%s: %s failed: %s | %s", cases[i][1], cases[i][0], cases[i][2], cases[i][3]));
}

Test(expression, a_failure_shows_what_was_read) {
  static const char *const cases[][2] = {
      {"zero > Max || zero > Max", "zero = 0, Max = 3"},
      {"l[zero] == p.y", "l[zero] = 10, zero = 0, p.y = 2"},
      {"size(b) == 0", "size(b) = 3, b = {1, 1, 2}"},
      {"forall x in s: x != 2", "x = 2"},
      {"exists x in s: x == 9", "s = {1, 2, 3}"},
      {"sum x in s: x == 0", "sum x in s: x = 6, s = {1, 2, 3}"},
      {"\"k\" in m && m[\"k\"] > 0", "m = {}"},
      {"p == Point(0, 0)", "p = Point(x: 1, y: 2)"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(run_body(members, format("require %s", cases[i][0])),
                format("require: require %s failed | %s", cases[i][0], cases[i][1]));
}

Test(expression, a_failure_is_one_short_line) {
  EXPECT_TEXT(run_body("", "require false || // no\n  /* nor */ \"a  //\" == \"\", \"why\\n\""),
              "require: require false || \"a  //\" == \"\" failed: why\\n");
  EXPECT_TEXT(run_body("var q: queue<int>", "for i in 1..99 { q += i }; require q == []"),
              "require: require q == [] failed | q = [1, 2, 3, 4, 5, 6, 7, 8, …]");
  EXPECT_TEXT(run_body("", format("let t = \"%s\"; require t == \"\"", repeat("x", 65))),
              format("require: require t == \"\" failed | t = \"%s\"…", repeat("x", 64)));
}

Test(expression, type_errors) {
  static const char *const cases[][2] = {
      {"nope", "there is nothing named `nope` here"},
      {"Point", "`Point` is a record, not a value"},
      {"Red", "`Red` is ambiguous: write `Color.Red` or `Wine.Red`"},
      {"Color.White", "`Color` has no enumerator `White`"},
      {"1 + \"a\"", "`+` does not apply to `int` and `string`"},
      {"1.5 % 2", "`%` does not apply to `float` and `int`"},
      {"Green == White", "`==` does not apply to `Color` and `Wine`"},
      {"p < p", "`<` does not apply to `Point` and `Point`"},
      {"~1.5", "`~` does not apply to `float`"},
      {"!1", "expected `bool`, but this is `int`"},
      {"\"a\" in s", "expected `int`, but this is `string`"},
      {"1 in 2", "expected a collection or an interval, but this is `int`"},
      {"1..2", "an interval can only follow `in`"},
      {"true ? 1 : \"a\"", "one choice is `int`, and the other is `string`"},
      {"s[1]", "`set<int>` cannot be indexed: test a member with `in`"},
      {"p.z", "`Point` has no field `z`"},
      {"(1, 2).2", "`(int, int)` has no part at this position"},
      {"Point(1)", "`Point(x: int, y: int)` takes 2, but this gives 1"},
      {"size(1)", "`size` takes one collection, string or bytes"},
      {"len(s)", "there is no function or record named `len`: did you mean `size`?"},
      {"sum x in q: x", "`sum` adds numbers, but this is `string`"},
      {"{}", "the type of this empty collection is not known"},
      {"null", "`null` does not say what type this has"},
      {"5s",
       "a duration can only follow `within`, or be used with a log whose `time` fields have a "
       "unit, as in `time<ms>`"},
      {"_", "`_` has no value: it only skips part of a pattern"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(body_error(members, format("let v = %s", cases[i][0])), cases[i][1]);
}

Test(expression, tuples_that_share_their_parts_are_bounded, .timeout = 60) {
  const char *body = "let a0 = 1; let b0 = 1\n";
  for (size_t i = 0; i < 14; i++)
    body = format("%1$slet a%2$zu = (%3$s); let b%2$zu = (%4$s)\n", body, i + 1,
                  repeat(format("[a%zu], ", i), 6), repeat(format("[b%zu], ", i), 6));
  EXPECT_TEXT(body_error("", format("%srequire a14 == b14", body)),
              "this type has more than 4096 others in it");
}
