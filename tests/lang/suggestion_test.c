/* What errors suggest for a misspelt name, and for the habits of other languages. */
#include "tests/lang/support.h"

static const char declarations[] =
    "const Limit = 3; const Patience = 5s; enum Color { Red, Green }; record Point { across: int "
    "}\n"
    "interface Sink { put(n: int) }; actor Store is Sink { clear(); probe count: int }\n"
    "event open(file: string); function square(x: int) = x * x\n";

static const char *suggestion_in(const char *error) {
  const char *found = strstr(error, "did you mean ");
  return found ? found + strlen("did you mean ") : error;
}

Test(suggestion, every_kind_of_name) {
  static const char *const cases[][2] = {
      {"spec S { var balance = 1; invariant balnace > 0 }", "`balance`?"},
      {"spec S each (file: string) { invariant fiel != \"\" }", "`file`?"},
      {"const A = limit", "`Limit`?"},
      {"const A = sqare(2)", "`square`?"},
      {"const A = len(\"a\")", "`size`?"},
      {"const A = startswith(\"a\", \"b\")", "`starts_with`?"},
      {"const A = Piont(1)", "`Point`?"},
      {"const A = True", "`true`?"},
      {"const A = Gren", "`Green`?"},
      {"const A = Color.red", "`Red`?"},
      {"const A = Colour.Red", "`Color`?"},
      {"const A = Point(1).accross", "`across`?"},
      {"const A = [1].frist", "`first`?"},
      {"record R { x: Colr }", "`Color`?"},
      {"record R { x: str }", "`string`?"},
      {"spec S { var q: qeue<int> }", "`queue`?"},
      {"spec S for Store { invariant self.cuont > 0 }", "`count`?"},
      {"spec S for Stroe {}", "`Store`?"},
      {"actor B is Snik", "`Sink`?"},
      {"spec S for Store { on react pt(n) }", "`put`?"},
      {"spec S { on react claer() }", "`clear`?"},
      {"spec S { on opne(f) }", "`open`?"},
      {"spec S for Store { on stpo }", "`stop`?"},
      {"spec S { on raect clear() }", "`react`?"},
      {"spec S { state Idle { on open(f) -> idle } }", "`Idle`?"},
      {"spec S { var owed: set<int>; eventually empty owde }", "`owed`?"},
      {"spec S for Store { state A pending within Patiance }", "`Patience`?"},
      {"const A = 5sec", "`s`?"},
      {"event e(t: time<msec>)", "`ms`?"},
      {"evnet e", "`event`?"},
      {"def f() = 1", "`function`?"},
      {"spec S eahc (k: int) {}", "`each`?"},
      {"spec S { invarient true }", "`invariant`?"},
      {"spec S { state A pendng {} }", "`pending`?"},
      {"spec S { var m: map<int, int> defualt 0 }", "`default`?"},
      {"spec S { otherwise ignroe }", "`ignore`?"},
      {"spec S { on open(f) { requre f != \"\" } }", "`require`?"},
      {"spec S { on open(f) { assert(true) } }", "`require`?"},
      {"spec S { on open(f) { if true {} esle {} } }", "`else`?"},
      {"spec S { invariant foral x in 1..2: x > 0 }", "`forall` in place of `foral`?"},
      {"actor B { m() constraned }", "`constrained`?"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(suggestion_in(error_of(format("%s%s", declarations, cases[i][0]))), cases[i][1]);
}

Test(suggestion, names_of_the_program) {
  const struct schema *program = load(declarations)->schema;
  EXPECT_TEXT(suggestion_in(error_for(program, "actor Store { claer() }")), "`clear`?");
  EXPECT_TEXT(suggestion_in(error_for(program, "actor Store { probe cont: int }")), "`count`?");
  EXPECT_TEXT(suggestion_in(error_for(program, "actor Stor; spec S for Stor {}")), "`Store`?");
}

Test(suggestion, none_when_nothing_fitting_is_near) {
  EXPECT_TEXT(body_error("var x = 1", "x = y"), "there is nothing named `y` here");
  EXPECT_TEXT(body_error("var total = 1", "total = tally"), "there is nothing named `tally` here");
  EXPECT_TEXT(body_error("", "if true { let inner = 1 }; let v = iner"),
              "there is nothing named `iner` here");
  EXPECT_TEXT(body_error("var total = 1", "var v: totl"), "there is no type named `totl`");
}

Test(suggestion, among_many_long_names, .timeout = 60) {
  const char *stem = repeat("a", 200);
  const char *text = numbered(format("const %s%%05zu = 1\n", stem), 15000);
  EXPECT_TEXT(suggestion_in(error_of(format("%sconst B = %sx14999", text, stem))),
              format("`%s14999`?", stem));
}

Test(suggestion, habits_from_other_languages) {
  static const char *const cases[][2] = {
      {"require n = 1", "`=` assigns: write `==` to compare"},
      {"if (n = 1) {}", "`=` assigns: write `==` to compare"},
      {"require n > 0 => n > 1", "there is no `=>`: write `!a || b`"},
      {"n = s.size", "`set<int>` has no field `size`: write `size(c)`"},
      {"n = s.length", "`set<int>` has no field `length`: write `size(c)`"},
      {"n = s.size()", "there are no methods: write `size(c)`"},
      {"s.add(1)", "there are no methods: write `c += x`"},
      {"s.frob()", "there are no methods: write a call as `f(x)`"},
      {"s++", "`++` does not apply to `set<int>`"},
      {"++n", "`++` and `--` follow their variable"},
      {"if true {} elif false {}", "there is no `elif`: write `else if`"},
      {"for a, b in s {}", "expected `in`: the parts of a tuple go in brackets, as in `(a, b) in "
                           "pairs`, and each other variable needs its own `in`"},
      {"require \"a\" in \"ab\"", "expected a collection or an interval, but this is `string`: "
                                  "look for a part with `contains(s, part)`"},
      {"require !n in s", "`!` binds tighter than `in`: write `x not in c`"},
      {"require s & s != {}", "`&` does not apply to `set<int>` and `bool`: as in C, a comparison "
                              "binds tighter, so write `(a & b) == c`"},
      {"# note", "unexpected character `#`: a comment starts with `//`"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(body_error("var n = 0; var s: set<int>", cases[i][0]), cases[i][1]);
}
