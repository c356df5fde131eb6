/* Declarations: their layout, their order, and printing them. */
#include "tests/lang/support.h"

static const char *printed(const struct schema *schema) {
  struct text out = {0};
  vd__schema_print(&out, schema, NULL);
  const char *text = format("%s", vd__text_string(&out));
  vd__text_free(&out);
  return text;
}

Test(declaration, payloads_have_the_layout_of_c_structs) {
  struct inner {
    bool flag;
    int color;
  };
  struct outer {
    bool flag;
    struct inner inner;
    int64_t number;
    const char *string;
    vd_bytes bytes;
    vd_list list;
    vd_ref actor;
    bool last;
  };
  const struct schema *schema =
      load("actor A { m(flag: bool, inner: Inner, number: 0..9, string: string, bytes: bytes,\n"
           "  list: list<Inner>, actor: A, last: bool) }\n"
           "record Inner { flag: bool, color: Color }; enum Color { Red }")
          ->schema;
  const struct fields *fields = &schema->messages[0]->parameters;
  const size_t offsets[] = {offsetof(struct outer, flag),   offsetof(struct outer, inner),
                            offsetof(struct outer, number), offsetof(struct outer, string),
                            offsetof(struct outer, bytes),  offsetof(struct outer, list),
                            offsetof(struct outer, actor),  offsetof(struct outer, last)};
  cr_assert_eq(fields->count, COUNT_OF(offsets));
  for (size_t i = 0; i < fields->count; i++)
    cr_expect_eq(fields->items[i].offset, offsets[i]);
  cr_expect_eq(fields->size, sizeof(struct outer));
  cr_expect_eq(fields->items[1].type->size, sizeof(struct inner));
  cr_expect_eq(schema->messages[0]->results.size, 0);
}

Test(declaration, contents_are_known_at_any_depth) {
  const struct schema *schema =
      load("record R { a: list<list<A>> }; record B { b: buffer }\n"
           "actor A { names(r: R); buffers(b: list<B>); flat(o: opaque) }")
          ->schema;
  const struct fields *names = &schema->messages[0]->parameters;
  const struct fields *buffers = &schema->messages[1]->parameters;
  const struct fields *flat = &schema->messages[2]->parameters;
  cr_expect(names->has_names && !names->has_buffer && !names->is_flat);
  cr_expect(!buffers->has_names && buffers->has_buffer && !buffers->is_flat);
  cr_expect(!flat->has_names && !flat->has_buffer && flat->is_flat);
}

Test(declaration, an_actor_takes_the_messages_of_its_interfaces) {
  const struct schema *schema = load("actor A is I, J { b() constrained in order; own() }\n"
                                     "interface I { a(); b() }; interface J { c() }")
                                    ->schema;
  const struct protocol *actor = vd__schema_protocol(schema, "A");
  const struct protocol *first = vd__schema_protocol(schema, "I");
  cr_expect_eq(actor->message_count, 1);
  cr_assert_eq(actor->handled_count, 4);
  for (size_t i = 0; i < 4; i++) {
    cr_expect_eq(actor->handled[i].message, schema->messages[i]);
    cr_expect_eq(schema->messages[i]->id, i);
    cr_expect_eq(actor->handled[i].constraint, i == 2 ? VD_CONSTRAINED_IN_ORDER : VD_UNCONSTRAINED);
  }
  cr_expect_eq(actor->handled[2].message, &first->messages[1]);
  cr_expect(vd__protocol_is(actor, first) && !vd__protocol_is(first, actor));
  cr_expect_null(vd__schema_protocol(schema, "Missing"));
}

Test(declaration, printing_round_trips_with_keywords_as_names) {
  static const char expected[] = "enum in {\n  state\n  do\n}\n"
                                 "record R {\n  in: in\n  probe: list<list<-2..6>>\n}\n"
                                 "actor T(of: R) is I {\n"
                                 "  probe(stop: int) -> ()\n"
                                 "  constrained() constrained\n"
                                 "  in()\n"
                                 "  do(x: float) -> (y: T) constrained in order\n"
                                 "  probe probe: -9223372036854775808..0\n"
                                 "}\n"
                                 "interface I {\n  do(x: float) -> (y: T)\n}\n"
                                 "actor Bare {\n}\n";
  const struct schema *schema =
      load("/* a\n comment */ actor T(of: R,) is I { // another\n"
           "  probe probe: -9223372036854775808..0; probe(stop: int) -> ()\n"
           "  do(\n x: float\n) -> (y: T) constrained in order\n"
           "  constrained() constrained\n  in()\n}\n"
           "record R { in: in\n probe: list<list<-2..N * 2>>; }\n"
           "interface I { do(x: float) -> (y: T) }\n"
           "enum in { state, do, }; const N = M + 1; const M = 0x2\nactor Bare")
          ->schema;
  EXPECT_TEXT(printed(schema), expected);
  EXPECT_TEXT(printed(load(expected)->schema), expected);
}

Test(declaration, an_interface_constrains_its_actors_unless_they_say_how) {
  const struct schema *written = load("interface I { m() constrained }\n"
                                      "actor Silent is I; actor Plain is I { m() }\n"
                                      "actor Ordered is I { m() constrained in order }")
                                     ->schema;
  const struct schema *schemas[] = {written, load(printed(written))->schema};
  for (size_t i = 0; i < COUNT_OF(schemas); i++) {
    cr_expect_eq(vd__schema_protocol(schemas[i], "Silent")->handled[0].constraint, VD_CONSTRAINED);
    cr_expect_eq(vd__schema_protocol(schemas[i], "Plain")->handled[0].constraint, VD_CONSTRAINED);
    cr_expect_eq(vd__schema_protocol(schemas[i], "Ordered")->handled[0].constraint,
                 VD_CONSTRAINED_IN_ORDER);
  }
}

Test(declaration, errors_say_where_and_why) {
  static const char *const cases[][2] = {
      {"actor A { m(x: Nope) }", "1:16: there is no type named `Nope`"},
      {"actor A\nenum A { X }", "2:6: `A` is already declared at t.vd:1:7"},
      {"actor int", "1:7: `int` is built in, so it cannot name an actor"},
      {"actor A { m(); m() }", "1:16: there is already a message named `m`"},
      {"actor A(x: int, x: int)", "1:17: there is already a field named `x`"},
      {"enum E { X, X }", "1:13: there is already an enumerator named `X`"},
      {"enum E {}", "1:6: an enum has from 1 to 4096 enumerators"},
      {"record R {}", "1:8: a record needs at least one field"},
      {"record R { s: list<S> }; record S { r: R }", "1:40: the record `R` contains itself"},
      {"actor A(s: set<int>)", "1:12: only a spec can have a set: use a list here"},
      {"actor A(t: (int, int))", "1:12: only a spec can have a tuple: use a record here"},
      {"actor A(l: list)", "1:12: `list` takes one type, as in `list<int>`"},
      {"actor A(l: int<int>)", "1:12: `int` takes no types in `<>`"},
      {"actor A(r: 3..1)", "1:12: the range 3..1 is empty"},
      {"const N = 1; actor A(n: N)", "1:25: `N` is a constant, not a type"},
      {"actor A; actor B is A", "1:21: `A` is an actor, not an interface"},
      {"interface I { m() }; interface J { m() }; actor A is I, J",
       "1:57: `I` and `J` both declare a message `m`"},
      {"interface I { m(x: int) }; actor A is I { m(y: int) constrained }",
       "1:45: this is `m(y: int)`, but I has `m(x: int)`"},
      {"interface I { probe p: int }",
       "1:21: an interface has no state to probe: declare the probe in an actor"},
      {"record R { b: buffer }; actor A { probe p: list<R> }",
       "1:44: a probe only lends its value, so it cannot hold a `buffer`: use `bytes`"},
      {"const A = B; const B = A", "1:24: the constant `A` is defined by itself"},
      {"const A = 1 / 0", "1:11: this has no value: the divisor is zero"},
      {"const A = sum i in 1..9: i", "1:11: a constant cannot use a quantifier"},
      {"const A = [[1]]",
       "1:11: a constant cannot use set algebra, a map, or a collection inside another"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(error_of(cases[i][0]), cases[i][1]);
}
