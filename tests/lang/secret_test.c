/* What a spec may do with a secret, which is to compare it with another. */
#include "tests/lang/support.h"

static const char *error_in(const char *body) {
  return error_of(format("record Card { owner: string, number: secret string }\n"
                         "event e(n: secret int, r: secret 1..9, s: secret string, "
                         "b: secret bytes, l: list<secret int>, c: Card, plain: int)\n"
                         "function same(a: secret int, b: secret int) = a == b\n"
                         "spec S { var last: secret int; var seen: set<secret string>\n"
                         "var uses: map<secret int, int> default 0; var open: set<string>\n"
                         "var count = 0; var ratio = 0.5; var digit: 0..9\n"
                         "on e(n, r, s, b, l, c, plain) { %s } }",
                         body));
}

Test(secret, can_be_compared_kept_and_used_as_a_key) {
  static const char *const bodies[] = {
      "require n == r && n != last && same(n, r) && b == b && c == c",
      "last = plain > 0 ? n : r",
      "seen += s; seen -= c.number; require s in seen && seen == {s}",
      "uses[n] += 1; delete uses[r]",
      "require n in l && n in {r, last} && size(l) > 0 && (forall x in l: x != n)",
      "let both = {n, r}; require last in both && (n, s) != (r, c.number)",
      "require Card(\"ann\", s) == c",
  };
  for (size_t i = 0; i < COUNT_OF(bodies); i++)
    EXPECT_TEXT(error_in(bodies[i]), "");
}

Test(secret, gives_nothing_else_away) {
  static const char *const bodies[] = {
      "require n == 1234",
      "require 1234 != r",
      "require n == plain",
      "require n == 1.5",
      "require s == \"\"",
      "require \"x\" == b",
      "require s == c.owner",
      "require n < last",
      "require s >= s",
      "require n + r == n",
      "require -n == n",
      "require ~n == n",
      "require abs(n) == n",
      "require min(n, r) == n",
      "require max(l) == n",
      "require (sum x in l: x) == n",
      "require size(s) > 3",
      "require starts_with(s, s)",
      "require n in 1..9",
      "require contains(c.owner, s)",
      "require n in {1, 2}",
      "require plain in l",
      "require \"x\" in seen",
      "require l[n] == n",
      "require uses[1] == 0",
      "require (n, 1) == (1, 1)",
      "require l == [1]",
      "require c == Card(\"ann\", \"1\")",
      "count = n",
      "count += n",
      "ratio = n",
      "digit = r",
      "last = 0",
      "last++",
      "last += n",
      "open += s",
      "seen += \"x\"",
      "let x = plain > 0 ? n : 0",
      "for i in 1..n { }",
      "let x = plain > 0 ? n : 0.5",
      "require same(n, plain)",
      "let x = {1, n}",
  };
  for (size_t i = 0; i < COUNT_OF(bodies); i++)
    cr_expect(strstr(error_in(bodies[i]), "secret"), "%s: %s", bodies[i], error_in(bodies[i]));
  EXPECT_TEXT(error_in("require n == 1234"),
              "7:41: this is `secret int`, so a spec has only its hash, and can only compare it "
              "with another secret by `==` or `!=`");
}

Test(secret, is_refused_where_it_cannot_be_kept) {
  static const char *const cases[][2] = {
      {"actor A(b: secret bool)", "only an integer, a string, bytes or a buffer"},
      {"actor A(l: secret list<int>)", "as in `list<secret string>`"},
      {"record R { x: int }; actor A(r: secret R)", "mark its fields"},
      {"event e(at: secret time<ms>)", "cannot be `secret`"},
      {"event e(s: secret string); spec S { on e(\"x\") {} }", "has only the hash"},
      {"event e(s: secret string); spec S each (k: string) { on e(k) {} }", "`secret string`"},
      {"actor A { probe p: secret int }; spec S for A { invariant self.p > 0 }", "only its hash"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    cr_expect(strstr(error_of(cases[i][0]), cases[i][1]), "%s", error_of(cases[i][0]));
}

Test(secret, marks_the_fields_that_hold_one) {
  const struct schema *schema =
      load("record R { s: secret string }; actor A(r: list<R>, l: list<secret int>) { m(n: int) }")
          ->schema;
  const struct fields *parameters = &schema->protocols[0]->parameters;
  cr_expect(parameters->has_secret && !schema->messages[0]->parameters.has_secret);
  cr_expect(!parameters->items[0].is_secret && parameters->items[1].is_secret);
}
