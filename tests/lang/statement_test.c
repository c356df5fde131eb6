/* What statements do to variables and collections. */
#include <stdlib.h>

#include "tests/lang/support.h"

/* The value of `v` after the statements. */
static const char *value_after(const char *members, const char *statements) {
  const char *log = run_body(members, format("%s\n require v != v", statements));
  static const char prefix[] = "require: require v != v failed | v = ";
  return strncmp(log, prefix, strlen(prefix)) == 0 ? log + strlen(prefix) : log;
}

Test(statement, results) {
  static const char *const cases[][3] = {
      {"var v = 7", "v += 5; v -= 2; v *= 3; v /= 4; v %= 4; v <<= 3; v >>= 1", "12"},
      {"var v = 12", "v &= 6; v |= 1; v ^= 7", "2"},
      {"var v: float = 1", "v += 1; v /= 4", "0.5"},
      {"var v: (2..5, bool, Color, string, A)", "", "(2, false, Red, \"\", null)"},
      {"var v = (1, 2)", "v = (v.1, v.0); v.0 += 5", "(7, 1)"},
      {"var v = 0", "if v > 0 { v = 1 }\n else if v == 0 { v = 2 } else { v = 3 }", "2"},
      {"var v = 0", "let a = 1; if true { let a = 2; v += a }; var b = a; b += 1; v += b", "4"},
      {"var v = 0; var take = 1; var in = 2", "take += 1\n in = 3\n v = take + in", "5"},
      {"var v: set<int>", "v += 1; v += 1; v += {2, 3}; v -= 9; v -= 3; delete v[9]", "{1, 2}"},
      {"var v: set<int>; let w = {1}", "v += true ? w : w; v += false ? 2 : 3", "{1, 3}"},
      {"var v = {1, 2, 3}", "v &= {2, 3}; v |= {4}; v -= {2}; take v[4]", "{3}"},
      {"var v: bag<string>", "v += \"a\"; v += v; v += v; take v[\"a\"]; v -= \"a\"",
       "{\"a\", \"a\"}"},
      {"var v: queue<int> = [1, 2, 3, 2, 4]", "take v; take v[2]; v += 5; take v.first",
       "[2, 4, 5]"},
      {"var v: queue<int>", "delete v.first; v += 1; v += 2; v.first = 3; v.last += 1", "[3, 3]"},
      {"var v = [1, 2]", "v += 3; v[0] = v[2]; v -= 2", "[3, 3]"},
      {"var v: map<int, string>", "v[1] = \"a\"; v[2] = v[1]; v[1] = \"b\"; v -= 1", "{2: \"a\"}"},
      {"var v: map<(int, int), int> default Max", "v[1, 2] += v[3, 4]", "{(1, 2): 6}"},
      {"var v: map<(0..3, float), int>", "let i = 1; v[i, 2] = 3", "{(1, 2.0): 3}"},
      {"var v: map<int, map<int, int>> default 1 + 1", "v[1][2] *= 5", "{1: {2: 10}}"},
      {"var v: map<int, set<int>>", "v[1] += 2; v[3] += 4; take v[3][4]; v[5] -= 6", "{1: {2}}"},
      {"var v: map<int, queue<int>>", "v[1] += 2; v[1] += 3; take v[1].first; v[2] = []",
       "{1: [3], 2: []}"},
      {"var v: map<int, Point>", "v[1] = Point(1, 2); v[1].y = 5", "{1: Point(x: 1, y: 5)}"},
      {"var v: Named", "v.name = \"n\"; v.tags += 4", "Named(name: \"n\", tags: [4])"},
      {"var v: set<set<int>>", "v += {1, 2}; v += {2, 1}; v += {}", "{{1, 2}, {}}"},
      {"var v: set<float>", "let n = 1e308 * 9 - 1e308 * 9; v += n; v += -n; v += 0; v += 0 * -1.0",
       "{nan, 0.0}"},
      {"var v = {1}; var w: set<int>", "w = v; w += 2; let x = v; v += 3; require x == {1}",
       "{1, 3}"},
      {"var v: map<int, list<int>>", "v[1] += 1; v[2] = v[1]; v[2] += 2", "{1: [1], 2: [1, 2]}"},
      {"var v = {1, 2}", "for x in v { v -= x; v += x + 10 }", "{11, 12}"},
      {"var v = 0; var b: bag<int> = [2, 2, 3]", "for x in b { for i in 1..x { v += 1 } }", "7"},
      {"var v: map<int, Point>",
       "v[0] = Point(1, 2); for i in 1..99 { v[i] = v[i - 1]; v -= i - 1 }",
       "{99: Point(x: 1, y: 2)}"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(value_after(cases[i][0], cases[i][1]), cases[i][2]);
}

Test(statement, a_failed_check_goes_on_and_blames_its_side) {
  struct run *run = start("actor A { m(n: int) }; spec S for A {\n"
                          "  on react m(n) { require n > 1; assume n > 2, \"too few\" } }",
                          "create 1 A");
  EXPECT_TEXT(feed(run, "react 1 A.m 0"), "require: require n > 1 failed | n = 0\n"
                                          "assume: assume n > 2 failed: too few | n = 0");
  cr_expect_eq(run->last.blame, BLAME_ENVIRONMENT);
}

Test(statement, any_other_failure_changes_nothing_and_ends_the_handler) {
  static const char *const cases[][3] = {
      {"var v: set<int>", "take v[1], \"why\"", "take: take v[1] failed: why | v = {}"},
      {"var v: queue<int>", "take v", "take: take v failed: there is no such entry | v = []"},
      {"var v: map<int, set<int>>", "take v[1][2]",
       "take: take v[1][2] failed: there is no such entry | v[1] = {}"},
      {"var v: map<int, int>", "v[1] += 1", "missing: v[1] failed: there is no such key | v = {}"},
      {"var v: map<int, map<int, Point>>", "v[1][2].x = 1",
       "missing: v[1][2] failed: there is no such key | v[1] = {}"},
      {"var v = [1]", "v[1] = 2", "range: v[1] failed: the index is outside the list | v = [1]"},
      {"var v: 0..3 = 3", "v += 1", "range: v += 1 failed: the value is outside its range | v = 3"},
      {"var v: set<0..3>", "let n = 4; v -= n; v += n",
       "range: n failed: the value is outside its range | n = 4"},
      {"var v: map<0..3, (int, set<int>)> default (0, {})", "let n = 4; v[n].1 -= 1",
       "range: n failed: the value is outside its range | n = 4"},
      {"var v: map<int, int> default 9223372036854775807", "v[1] += 1",
       "overflow: v[1] += 1 failed: the result does not fit in 64 bits"
       " | v[1] = 9223372036854775807"},
      {"var v = 9223372036854775807", "v += 1",
       "overflow: v += 1 failed: the result does not fit in 64 bits | v = 9223372036854775807"},
      {"var v = -9223372036854775807", "v -= 2",
       "overflow: v -= 2 failed: the result does not fit in 64 bits | v = -9223372036854775807"},
      {"var v = {\"a\"}", "for x in v { take v[\"b\"] }",
       "take: take v[\"b\"] failed: there is no such entry | v = {\"a\"}"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(run_body(format("%s; let before = v; invariant v == before", cases[i][0]),
                         format("%s; require false", cases[i][1])),
                cases[i][2]);
}

/* An array of counts is the model, over enough keys to grow the table and to chain its buckets. */
Test(statement, a_bag_agrees_with_a_model) {
  enum { KEYS = 300 };
  struct run *run = start("actor A { add(k: string, n: int); remove(k: string, n: int) }\n"
                          "spec S for A { var b: bag<(string, int)>; var q: queue<string>\n"
                          "  on react add(k, n) { require b[k, 1] == n; b += (k, 1); q += k }\n"
                          "  on react remove(k, n) { require b[k, 1] == n; b -= (k, 1); q -= k }\n"
                          "  invariant size(b) == size(q) }",
                          "create 1 A");
  int counts[KEYS] = {0};
  unsigned seed = 1;
  for (int i = 0; i < 20000; i++) {
    const int key = rand_r(&seed) % KEYS;
    const bool adds = rand_r(&seed) % 5 < 2;
    cr_assert_str_empty(
        feed(run, format("react 1 A.%s k%d %d", adds ? "add" : "remove", key, counts[key])));
    counts[key] += adds ? 1 : -(counts[key] > 0);
  }
}

Test(statement, errors) {
  static const char *const cases[][3] = {
      {"var v = 0", "v = 1.5", "expected `int`, but this is `float`"},
      {"var v = 0", "v += 1.5", "expected `int`, but this is `float`"},
      {"var v: 0..3", "v = 4", "4 is outside the range 0..3"},
      {"var v = \"\"", "v += \"a\"", "`+=` does not apply to `string` and `string`"},
      {"var v: map<int, int>", "v += 1", "add to a map with `map[key] = value`"},
      {"var v: map<int, int>", "v = {1}", "a map starts empty: assign its keys one by one"},
      {"var v: bag<int>", "v[1] = 2", "only a `var`, or a part of one, can change"},
      {"", "Max = 1", "only a `var`, or a part of one, can change"},
      {"", "let a = 1; a = 2", "`a` is a `let`, so it cannot change"},
      {"", "for i in 1..2 { i = 2 }", "`i` is a loop's variable, so it cannot change"},
      {"", "self = self", "`self` is fixed at creation, so it cannot change"},
      {"", "let true = 1", "`true` is built in, so it cannot name a variable"},
      {"", "if true { let a = 1 }; require a == 1", "there is nothing named `a` here"},
      {"var v: set<int>", "take v",
       "`take` needs an entry of a collection, as in `take c[x]` or `take q.first`"},
      {"var v = [1]", "delete v[0]",
       "a list loses an item only by `delete list.first` or `list -= item`"},
      {"var v: int default 0", "", "only a map has a `default`, and not one of collections"},
      {"var v = 1; var v = 2", "", "there is already a variable named `v`"},
      {"var n = 1; var v: 0..n", "", "`n` is not a constant"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(body_error(cases[i][0], cases[i][1]), cases[i][2]);
}

Test(statement, a_key_that_was_given_an_empty_collection_outlasts_a_change_of_nothing) {
  EXPECT_TEXT(
      run_body("var m: map<int, set<int>>",
               "m[1] = {}; m[1] -= 2; m[1] += m[2]; m[3] -= 2; require 1 in m && size(m) == 1"),
      "");
}

Test(statement, a_local_copy_lasts_through_changes_for_as_long_as_it_is_used) {
  static const char members[] = "var c = {1, 2, 3}; var n = 0";
  EXPECT_TEXT(run_body(members, "let s = c; c -= 1; require size(s) == 3"), "");
  EXPECT_TEXT(run_body(members, "let s = c; c -= s; require c == {}"), "");
  EXPECT_TEXT(run_body(members, "let s = c; for x in s { c -= x; n += x }; require n == 6"), "");
  EXPECT_TEXT(
      run_body(members, "let s = c; for i in 1..2 { n += size(s); c -= i }; require n == 6"), "");
  EXPECT_TEXT(run_body(members, "var s = c; s += 4; c -= 1; s += 5; require size(s) == 5"), "");
}
