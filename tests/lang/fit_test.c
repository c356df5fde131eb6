/* Loading specs for a program that has its own declarations. */
#include "monitor/lang/ir.h"
#include "tests/lang/support.h"

static const struct schema *program(void) {
  return load("enum E { X, Y }; enum F { X }; record R { a: int, e: E }\n"
              "interface I { ping(n: int) }; interface J { get() }\n"
              "actor A(r: R) is I { get() -> (v: int) constrained; put(v: int); probe p: int }")
      ->schema;
}

Test(fit, specs_point_at_the_declarations_of_the_program) {
  const struct schema *schema = program();
  const struct unit *unit = load_for(schema, "actor A(r: R) { put(v: int) constrained }\n"
                                             "spec S for A { on react ping(n) if r.e == Y {} }");
  cr_expect_eq(unit->schema, schema);
  cr_expect_eq(unit->specs[0].subject, vd__schema_protocol(schema, "A"));
  cr_expect_eq(unit->specs[0].automaton->handlers.items[0]->message, schema->messages[0]);
}

Test(fit, what_a_file_declares_hides_rivals_in_the_program) {
  const struct unit *unit = load_for(program(), "enum F { X }; interface J { get() }\n"
                                                "spec S { var f = X; on react j.get() {} }");
  EXPECT_TEXT(unit->specs[0].automaton->handlers.items[0]->message->protocol->name, "J");
}

#define EXTRAS                                                              \
  "enum G { Z }; const C = G.Z; record Q { g: G }; interface K { hum() }\n" \
  "actor B(q: Q) is I, K { put(v: int); ping(n: int) constrained }\n"

Test(fit, what_the_program_lacks_may_be_declared) {
  const struct unit *unit = load_for(program(), EXTRAS "spec S { on react a.ping(n) {} }");
  EXPECT_TEXT(unit->specs[0].automaton->handlers.items[0]->message->protocol->name, "I");
}

Test(fit, specs_may_have_enums_and_records_of_their_own) {
  const struct unit *unit = load_for(
      program(), EXTRAS "spec S { var q: set<Q>; var g = C; on react a.ping(n) { q += Q(Z) } }");
  cr_expect_eq(unit->spec_count, 1);
  EXPECT_TEXT(error_for(program(), EXTRAS "actor A(r: Q)"),
              "3:9: the parameters of `A` are `(r: Q)` here, but `(r: R)` in the program");
}

Test(fit, an_actor_or_interface_that_the_program_lacks_may_not_be_used) {
  static const char *const cases[][4] = {
      {"spec S for B {}", "2:7", "B", "3:12"},
      {"spec S { on stop b: B {} }", "2:7", "B", "3:21"},
      {"spec S { on react b.put(v) {} }", "2:7", "B", "3:21"},
      {"spec S { on react k.hum() {} }", "1:59", "K", "3:21"},
      {"actor A(r: R) is K", "1:59", "K", "3:18"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(error_for(program(), format(EXTRAS "%s", cases[i][0])),
                format("%s: the program does not declare `%s`, which is used at t.vd:%s",
                       cases[i][1], cases[i][2], cases[i][3]));
}

Test(fit, a_disagreement_gives_both_sides) {
  static const char *const cases[][2] = {
      {"actor I", "1:7: `I` is an actor here, but an interface in the program"},
      {"enum E { X, Z }", "1:13: this enumerator of `E` is `Z`, but the program has `Y`"},
      {"enum E { X }", "1:6: the enumerators of `E` number 1 here, but 2 in the program"},
      {"record R { a: int, e: F }",
       "1:20: the fields of `R` are `(a: int, e: F)` here, but `(a: int, e: E)` in the program"},
      {"actor A", "1:7: the parameters of `A` are `()` here, but `(r: R)` in the program"},
      {"actor A(r: R) is J", "1:18: `A` implements `J` here, but not in the program"},
      {"actor A(r: R) { pop() }", "1:17: `A` takes `pop` here, but not in the program"},
      {"actor A(r: R) { put(v: 0..9) }",
       "1:21: this is `put(v: 0..9)`, but the program has `put(v: int)`"},
      {"actor A(r: R) { get() }", "1:17: this is `get()`, but the program has `get() -> (v: int)`"},
      {"actor A(r: R) { probe q: int }",
       "1:23: `A` has the probe `q` here, but not in the program"},
      {"actor A(r: R) { probe p: bool }",
       "1:26: the probe `p` is `bool` here, but `int` in the program"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(error_for(program(), cases[i][0]), cases[i][1]);
}
