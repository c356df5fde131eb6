/* Text that does not parse, text that is too much, and text that is not supported yet. */
#include "tests/lang/support.h"

Test(syntax, an_error_shows_its_line_and_a_caret) {
  static const char text[] = "actor A {\n  m(x: Nope)\n}\n";
  struct text error = {0};
  cr_expect_null(vd__unit_parse("a.vd", text, strlen(text), NULL, &error));
  EXPECT_TEXT(vd__text_string(&error), "a.vd:2:8: error: there is no type named `Nope`\n"
                                       "    2 |   m(x: Nope)\n"
                                       "      |        ^~~~\n");
  vd__text_free(&error);
}

Test(syntax, errors_say_where_and_why) {
  static const char *const cases[][2] = {
      {"", ""},
      {"/* open", "1:1: this comment is never closed"},
      {"const S = \"open\n\"", "1:11: this string is not closed on its line"},
      {"const S = \"\\q\"", "1:12: unknown escape: use \\n, \\r, \\t, \\0, \\\\, \\\" or \\xNN"},
      {"const N = 9223372036854775808", "1:11: this number is too large"},
      {"const N = 99999999999999999999", "1:11: this number is too large"},
      {"const N = 1e999", "1:11: this number is too large"},
      {"const N = 9999999999h", "1:11: this number is too large"},
      {"const N = 010", "1:11: a number cannot start with 0: there is no octal"},
      {"const N = 5days",
       "1:11: this is neither a number nor a duration in ns, us, ms, s, min or h"},
      {"const é = 1", "1:7: unexpected character `é`"},
      {"const N = \x1b", "1:11: unexpected character `\\x1b`"},
      {"const N =", "1:9: expected an expression, but the file ends here"},
      {"const N = 1 const M = 2", "1:13: expected a new line or `;`, but found `const`"},
      {"actor A {\n m()", "1:9: this `{` is never closed"},
      {"actor A { m(x: int y: int) }", "1:20: expected `,` or `)`, but found `y`"},
      {"actor A { m(int) }", "1:16: expected `:`, but found `)`"},
      {"class A", "1:1: expected `actor`, `interface`, `event`, `record`, `enum`, `const`, "
                  "`function`, `import`, "
                  "`spec`, `map`, `network`, `property` or `abstraction`, but found `class`: "
                  "did you mean `actor`?"},
      {"import \"a.vd\"", "1:8: this text is not a file, so it cannot import"},
      {"spec S { on done { x } }",
       "1:20: this is not a statement: expected an assignment, or a word such as `require`"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(error_of(cases[i][0]), cases[i][1]);
}

static void expect_cause(const char *text, const char *cause) {
  const char *error = error_of(text);
  EXPECT_TEXT(*error ? strchr(error, ' ') + 1 : error, cause);
}

Test(syntax, deep_nesting_is_refused) {
  static const char *const openers[] = {"(", "-", "!", "[", "1 + ", "true ? 1 : ", "size("};
  static const char too_deep[] = "this is nested more than 256 deep";
  for (size_t i = 0; i < COUNT_OF(openers); i++)
    expect_cause(format("const N = %s1", repeat(openers[i], 50000)), too_deep);
  expect_cause(format("const N = x%s", repeat(".x", 50000)), too_deep);
  expect_cause(format("actor A(x: %s", repeat("list<", 50000)), too_deep);
  expect_cause(format("spec S { on done { %s", repeat("if true {", 50000)), too_deep);
  expect_cause(format("spec S { on done { %s", repeat("if true {} else ", 50000)), too_deep);
  expect_cause(format("const N = %s1", numbered("N%1$zu\nconst N%1$zu = ", 300)), too_deep);
  expect_cause(format("const N = %s1%s", repeat("(", 200), repeat(")", 200)), "");
  expect_cause(format("actor A(x: %sint%s)", repeat("list<", 33), repeat(">", 33)),
               "this type is nested more than 32 deep");
}

Test(syntax, large_counts_are_refused) {
  expect_cause(format("actor %s", repeat("a", 256)), "a name has at most 255 characters");
  expect_cause(format("actor A { %s }", numbered("m%zu();", 1024)), "");
  expect_cause(format("actor A { %s }", numbered("m%zu();", 1025)),
               "`A` takes more than 1024 messages");
  expect_cause(format("record R { %s }; record S { a: R, b: R }", numbered("f%zu: int,", 513)),
               "this has more than 1024 fields, counting those of its parts");
  expect_cause(format("enum E { %s }", numbered("e%zu,", 4097)),
               "an enum has from 1 to 4096 enumerators");
  expect_cause(format("actor A is %s {}", numbered("I%zu,", 65)),
               "an actor has at most 64 interfaces");
  expect_cause(format("spec S { %s }", numbered("state S%zu;", 1025)),
               "a spec has at most 1024 states");
  expect_cause(format("spec S { %s }", numbered("var v%zu = 0;", 8193)),
               "the variables of this spec take more than 8192 words");
  expect_cause(format("spec S { on done { %s } }", repeat("let v = 0;", 8193)),
               "the locals and temporaries here take more than 8192 words");
  expect_cause(format("const L = [%s]", repeat("1,", 1025)), "a literal has at most 1024 items");
  expect_cause(repeat(" ", (4 << 20) + 1), "the file is larger than 4 MiB");
}

Test(syntax, many_declarations_load, .timeout = 60) {
  const char *text = numbered("actor A%1$zu { m%1$zu(a: A%1$zu) }\n"
                              "spec S%1$zu for A%1$zu { on react m%1$zu(_) {} }\n",
                              20000);
  cr_expect_eq(load_for(load(text)->schema, text)->spec_count, 20000);
}

/* Declarations come from trace headers, which may be cut or damaged anywhere. */
Test(syntax, damaged_text_is_an_error_at_worst) {
  static const char whole[] =
      "const N = 2; enum E { X, Y }; record R { e: E, l: list<0..N> }\n"
      "interface I { m(r: R) -> (s: string) }; actor A(n: int) is I { probe p: float }\n"
      "spec S for A { var m: map<(int, E), queue<R>>; eventually empty m within 1.5s\n"
      "  invariant self.p > -1 && forall k in m: k.0 in {1, n}, \"\\x41\"\n"
      "  state T pending { on reply (a: I).m(r) -> (\"x\") if r.e == X { take m[n, Y].first } -> "
      "U(1) }\n"
      "  state U(i: 0..3) { otherwise { for j in 0..i { m[j, E.X] += R(Y, [j]) } } } }";
  load(whole);
  for (int cut = 0; cut < (int)strlen(whole); cut++) {
    error_of(format("%.*s", cut, whole));
    for (const char *patch = " (}.,_0\"[-n"; *patch; patch++)
      error_of(format("%.*s%c%s", cut, whole, *patch, whole + cut + 1));
  }
}

Test(syntax, characters_that_pass_for_others_are_named) {
  EXPECT_TEXT(error_of("actor\u00A0A"), "1:6: this is a no-break space: use a plain space");
  EXPECT_TEXT(error_of("const S = \u201Cs\u201D"), "1:11: this is a curly quote: use `\"`");
  EXPECT_TEXT(error_of("actor A\n\uFEFFactor B"),
              "2:1: this is a byte order mark, which can only start a file: delete it");
  EXPECT_TEXT(error_of("const S = \"\u00A0\u201C\" // \u200B"), "");
}
