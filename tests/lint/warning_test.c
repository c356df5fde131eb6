/* Which specs get which warnings, and which idioms get none. */
#include "tests/lang/support.h"
#include "tools/lint/lint.h"

static const char declarations[] =
    "enum Mode { Read, Write }; const Root = 0; const Modes = {\"r\", \"w\"}; event tock\n"
    "event e(a: int, b: int); event s(t: string); event m(mode: Mode, up: bool)\n"
    "event f(x: float); event batch(ids: list<int>)\n"
    "interface I { put(n: int) }; actor A(cap: int) is I; actor B is I\n";

/* A line for each warning: its line after the declarations, its kind, and perhaps its message. */
static const char *describe(const char *spec, bool has_messages) {
  struct warnings warnings = {0};
  cr_assert(lint_unit(load(format("%sspec S %s", declarations, spec)), &warnings));
  const char *all = "";
  for (size_t i = 0; i < warnings.list.count; i++) {
    const struct warning *warning = &warnings.list.items[i];
    all = format("%s%s%u %s%s%s", all, i > 0 ? "\n" : "", warning->span.line - 4, warning->kind,
                 has_messages ? ": " : "", has_messages ? warning->message : "");
  }
  free_warnings(&warnings);
  return all;
}

static void expect_kind(const char *frame, const char *const *parts, size_t count,
                        const char *kind) {
  for (size_t i = 0; i < count; i++) {
    const char *found = describe(format(frame, parts[i]), false);
    cr_expect(strcmp(found, kind) == 0, "%s\n--- got:\n%s", parts[i], found);
  }
}

#define EXPECT_EACH(frame, kind, ...)                 \
  do {                                                \
    static const char *const parts[] = {__VA_ARGS__}; \
    expect_kind(frame, parts, COUNT_OF(parts), kind); \
  } while (0)

Test(overlap, a_handler_that_can_never_run) {
  static const char *const specs[] = {
      "{ on e(a, b)\n on e(1, _) }",
      "{ on e(x, _) if x > 0\n on e(y, z) if z > 1 && 5 < y }",
      "{ on s(\"r\")\n on s(t) if t == \"r\" }",
      "{ on s(t) if t in Modes\n on s(\"w\") }",
      "{ on e(a, _) if a in 1..9\n on e(a, _) if a in {2, 9} }",
      "{ on f(x) if x > -1.5\n on f(x) if x >= 0 }",
      "{ on react put(n)\n on react (a: A).put(n) }",
      "each (k: int) { on e(k, _)\n on e(k, 2) }",
      "each (k: int, j: int) { state P { on tock -> Q }; state Q { on e(k, _)\n on e(k, j) } }",
  };
  for (size_t i = 0; i < COUNT_OF(specs); i++)
    EXPECT_TEXT(describe(specs[i], true),
                "2 overlap: this handler can never run: the one on line 5 takes all that it would");
  EXPECT_EACH("{ %s }", "2 overlap", "on m(Read, _); on m(Write, _)\n on m",
              "on m(_, true); on m(_, up) if !up\n on m",
              "on e(a, b) if a < b; on e(a, b) if b <= a\n on e", "\n on e(a, _) if a > 1 && a < 2",
              "\n on e(1, b) if b != b + 0 && false",
              "\n on tock\n state P { on tock -> Q }; state Q { on tock -> P }");
}

Test(overlap, two_that_may_both_match) {
  EXPECT_TEXT(describe("{ on e(1, _)\n on e(_, 2) }", true),
              "2 overlap: an event may match both this handler and the one on line 5, and then "
              "only that one runs");
  EXPECT_EACH("{ %s }", "2 overlap", "on e(a, _) if a >= 0\n on e(a, _) if a <= 0",
              "on f(x) if x > 1\n on f(x) if x < 2",
              "on s(t) if t != \"a\"\n on s(t) if t != \"b\"");
}

Test(overlap, idioms) {
  EXPECT_EACH("%s", "", "{ on e(1, _); on e(2, _); on e(a, _) if a > 2; on e }",
              "{ on s(\"a\"); on s(\"b\"); on s(t) if t in Modes; on s(_) }",
              "{ var owner = \"\"; on s(t) if t == owner; on s(u) if owner != u }",
              "{ var c = {1}; on e(a, _) if a in c; on e(x, y) if x not in c && y > 0 }",
              "{ on e(a, _) if a > 10; on e(a, _) if a > 5; on e(a, _) if a > 0 }",
              "{ on e(a, _) if a > 1; on e(a, _) if a < 2 }",
              "{ on f(x) if x > 1; on f(x) if x <= 1.0 }",
              "{ on e(a, b) if a > 0 || b > 0; on e(a, b) if a <= 0 && b < 0 }",
              "{ function p(n: int) = n > 0; on e(a, _) if p(a); on e(b, _) if !p(b) }",
              "{ on m(Read, true); on m(Write, true); on m(_, false) }",
              "{ on react (a: A).put(n); on react (b: B).put(n); on react put(n) }",
              "{ on tock; state P { on tock -> Q }; state Q { on s -> P } }",
              "each (k: int) { on e(k, _); on e(_, k) }",
              "each (k: int, j: int) { on e(k, _); on e(k, j) }");
}

Test(overlap, many_handlers_take_little_time, .timeout = 60) {
  EXPECT_TEXT(describe(format("{ %s }", numbered("on e(%zu, _)\n", 30000)), false), "");
  EXPECT_TEXT(
      describe(format("{ %s on e }", numbered("on e(a, b) if a == %1$zu && b == %1$zu\n", 300)),
               false),
      "");
}

Test(states, unreachable_and_stuck) {
  EXPECT_TEXT(describe("{ state P { on tock -> Q }\n state Q pending { on tock -> Q }\n"
                       "state R { on tock -> T }\n state T pending }",
                       true),
              "2 stuck: `Q` is pending and leads to no state that is not, so it always ends in a "
              "violation\n3 unreachable: nothing leads from `P` to the state `R`\n"
              "4 unreachable: nothing leads from `P` to the state `T`");
  EXPECT_EACH(
      "{ %s }", "", "on s -> Q; on tock -> P; state P; state Q pending",
      "state P { on e(a, _) { if a > 0 {} else { -> Q } } }; state Q pending { otherwise -> P }",
      "otherwise -> Q; on tock; state P pending; state Q final");
}

Test(states, a_deadline_needs_a_clock) {
  static const char spec[] = "{ var c: set<int>; on e(a, b) { c += a; c -= b }\n"
                             "eventually empty c within 5 }";
  EXPECT_TEXT(describe(spec, true),
              "2 clock: this deadline can never pass: no event has a `time` field");
  EXPECT_TEXT(describe(format("%s; event now(t: time)", spec), true), "");
  EXPECT_TEXT(describe("for A { state P pending within 1s { on stop -> Q }; state Q }", true), "");
}

static const char collections[] =
    "{ var c: set<int>; var q: queue<bool>; var k: map<int, int> default 0; var few: set<(Mode, "
    "bool)>;"
    "var n: map<int, set<int>>; var by: map<bool, set<int>>; var two: (set<int>, set<int>);"
    "var deep: map<int, map<int, set<int>>>; var votes: bag<bool>\n"
    "on e(a, b) { %s } // lint: allow scan\n}";

Test(growth, at_any_depth) {
  EXPECT_EACH(collections, "1 growth", "c += a", "c |= {a}", "c = {a} | c", "q += true", "k[a]++",
              "k[a] = b", "n[a] += b", "n[a] = {b}", "by[a > 0] += b", "two.0 += a; two.1 -= a",
              "n[a] += b; n[b] = {}");
  EXPECT_TEXT(
      describe(format(collections, "by[true] += b"), true),
      "1 growth: a collection in `by` only grows: line 6 adds to it, and nothing removes from it");
}

Test(growth, not_with_a_removal_a_reset_or_few_values) {
  EXPECT_EACH(collections, "", "c += a; c -= b", "c += a; c = {}", "c += a; c &= {b}", "c += 1",
              "q += true; take q", "k[a] = b; delete k[b]", "n[a] += b; n[b] -= a",
              "n[a] += b; delete n[b]", "deep[a][b] += 1; deep[b][a] -= 1", "few += (Read, a > 0)",
              "by[true] += b; by[false] = {}", "two.0 += a; two = ({}, {})", "votes += a > 0",
              "var local: set<int>; local += a");
  EXPECT_TEXT(
      describe(
          "{ var c: set<int>; state P { on e(a, _) { c += a }; on tock -> Z }; state Z final }",
          true),
      "");
}

static const char scanned[] =
    "{ var c: set<int>; var d: set<int>; var q: queue<int>; var n: map<int, set<int>>; let fixed = "
    "[1];"
    "var few: set<Mode>; function all(of: set<int>) = forall x in of: x > 0;"
    "function total() { let held = c; sum x in held: x }\n"
    "on e(a, b) { c += a; c -= b; d -= a; q += a; take q; n[a] += b; n[b] -= a; few += Read }\n"
    "on batch(ids) %s }";

Test(scan, of_a_whole_collection) {
  EXPECT_EACH(scanned, "3 scan", "{ require forall x in c: x > 0 }", "if exists k in n: k > 0",
              "{ for x in c { require x > 0 } }", "{ require size(c & d) == 0 }", "{ c |= {1} }",
              "{ require c - {1} == {} }", "{ require 1 in q }", "{ q -= 1 }", "{ d -= c }",
              "{ var copy = c; copy += 1 }", "{ let old = c; c += 1; require old != c }",
              "{ d = c }", "{ require all(c) }", "{ require total() > 0 }",
              "{ require max(c) > 0 }", "{ for i in 0..size(q) - 1 {} }",
              "; invariant sum x in c: x < 9");
  EXPECT_TEXT(describe(format(scanned, "{ require all(n[1]) && all(c) }"), true),
              "3 scan: this visits all of `c` each time, so events get slower as that grows");
}

Test(scan, not_of_one_keys_or_the_events_own) {
  EXPECT_EACH(scanned, "", "{ for i in ids { c += i } }", "{ require forall x in n[1]: x in c }",
              "{ require size(c & n[1]) == 0 && n[1] - c == {} }",
              "{ require 1 in ids && 1 in fixed }", "{ require all(n[1]) }",
              "{ let old = c; require 1 in old }", "{ d = c; c = {} }", "{ for mode in few {} }",
              "{ c += ids }", "{ for i in 1..3 {} }");
  EXPECT_EACH(
      "%s", "", "each (k: int) { var c: set<int>; on e(k, b) { c += b; for x in c { c -= x } } }",
      "for A { var c: set<int>; on react put(n) { c += n; c -= 1 }; on stop { for x in c {} } }");
}

Test(binding, of_a_name_that_means_something_else) {
  EXPECT_TEXT(describe("{ on e(Root, _) }", true),
              "1 binding: this binds a new `Root` that matches anything, although `Root` is a "
              "constant: to compare them, bind another name and add an `if` guard");
  EXPECT_TEXT(describe("{ on m(Wirte, _) }", true),
              "1 binding: this binds a new `Wirte` that matches anything: did you mean the "
              "enumerator `Write`?");
  EXPECT_EACH("%s", "1 binding", "{ var last = 0; on e(last, _) }", "{ on s(Read) }",
              "{ state P { on s(t) -> Q(t) }; state Q(owner: string) { on s(owner) -> P } }",
              "each (lock: string) { on s(lokc) }", "for A { on react put(cap) }");
  EXPECT_EACH("%s", "", "each (node: int) { on e(node, node2) }",
              "each (lock: string) { on e(locks, _) }", "{ on m(mode, up) }",
              "for A { on create(cap) }", "for A { var b: B; on create fresh b: B }");
}

Test(comment, allows_the_kinds_that_it_lists) {
  EXPECT_EACH("{ %s\n}", "", "on e(Root, _) // lint: allow binding",
              "on e(Root, _) /* lint: allow scan, binding: on purpose */",
              "\n  // lint: allow binding\n  on e(Root, _)");
  EXPECT_EACH("{ %s\n}", "2 binding", "\n on e(Root, _) // lint: allow scan: binding",
              "\n on e(Root, _) // lint: allow bindings",
              "on tock // lint: allow binding\n on e(Root, _)");
}
