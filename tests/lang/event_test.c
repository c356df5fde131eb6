/* Declaring the events of logs, their clock, keys and deadlines. */
#include "monitor/lang/ir.h"
#include "tests/lang/support.h"

static void expect_errors(const char *const (*cases)[2], size_t count) {
  for (size_t i = 0; i < count; i++) {
    const char *error = error_of(cases[i][0]);
    EXPECT_TEXT(*error ? strchr(error, ' ') + 1 : error, cases[i][1]);
  }
}

Test(event, labels_and_times) {
  const struct unit *unit =
      load("event tick\nevent get(path: string as \"url path\", at: time<ms>) as \"GET\"\n"
           "event as(as: int)");
  cr_assert_eq(unit->event_count, 3);
  const struct field *fields = unit->events[1].parameters.items;
  EXPECT_TEXT(unit->events[0].label, "tick");
  EXPECT_TEXT(unit->events[1].label, "GET");
  EXPECT_TEXT(fields[0].label, "url path");
  EXPECT_TEXT(fields[1].label, "at");
  cr_expect_eq(fields[0].time_scale, 0);
  cr_expect_eq(fields[1].time_scale, VD_MILLISECONDS(1));
  cr_expect_eq(unit->clock, CLOCK_KIND_NANOSECONDS);
  cr_expect_eq(load("event e(t: time)")->clock, CLOCK_KIND_TICKS);
  cr_expect_eq(load("event e(t: int)")->clock, CLOCK_KIND_NONE);
}

Test(event, declaration_errors) {
  static const char *const cases[][2] = {
      {"event e; event e", "the event `e` is already declared at t.vd:1:7"},
      {"event a as \"b\"; event b", "an earlier name is also spelled \"b\" in the log"},
      {"event e(a: int, b: int as \"a\")", "an earlier name is also spelled \"a\" in the log"},
      {"event e as \"\"", "this is not a log's spelling of the name"},
      {"event e as E", "expected a log's spelling of the name in quotes, but found `E`"},
      {"event e(p: opaque)",
       "a log holds no references, buffers or pointers: use a `string` or an `int`"},
      {"event e(s: set<int>)", "only a spec can have a set: use a list here"},
      {"event a(t: time); event b(t: time<s>)",
       "a log has one clock, so either every `time` has a unit or none has"},
      {"event e(t: time<days>)", "a time's unit is ns, us, ms, s, min or h, as in `time<ms>`"},
      {"event e(t: list<time>)", "a `time` sets a log's clock, so only an `event` has one, as a "
                                 "field of its own: use `int` here"},
      {"event e(n: int); spec S { on e(a, b) }",
       "the fields are `(n: int)`, but this pattern has 2"},
      {"event e; actor A { m() }; spec S { on e; on react m() }",
       "a spec is about the events of a log or about actors, and cannot see both"},
  };
  expect_errors(cases, COUNT_OF(cases));
}

Test(event, any_word_names_one) {
  static const char *const names[] = {"stop", "create", "done", "emit",  "react", "reply", "drop",
                                      "tick", "on",     "if",   "state", "fresh", "not",   "event"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const struct unit *unit =
        load(format("event %1$s(x: int)\nspec S { state A {\n"
                    "on %1$s(x) if x > 0 {}\n on %1$s(1) -> A\n"
                    "on %1$s if true\n on %1$s -> A; on %1$s {}\n on %1$s\n otherwise ignore } }",
                    names[i]));
    const struct automaton *automaton = unit->specs[0].automaton;
    cr_expect_eq(automaton->handlers.count, 6, "%s", names[i]);
    for (size_t j = 0; j < automaton->handlers.count; j++)
      cr_expect_eq(automaton->handlers.items[j]->message, &unit->events[0], "%s", names[i]);
  }
  const struct unit *both = load("event stop(x: int); actor A; spec S for A { on stop }");
  cr_expect_eq(both->specs[0].automaton->handlers.items[0]->verb, VERB_STOP);
}

Test(event, a_verb_names_one_before_a_guard_or_a_member) {
  static const char *const verbs[] = {"reply", "drop", "emit", "stop"};
  static const char *const sequels[] = {
      " if (n > 0)",          " if(n > 0)",        " if (up)",
      "\n if (n) > 0 {}",     " if [n] == [1]",    " if ~n > 0",
      "\n otherwise { n++ }", "\n otherwise -> A", "\n invariant (up)",
      "\n invariant(n > 0)",  "\n on if"};
  for (size_t i = 0; i < COUNT_OF(verbs); i++)
    for (size_t j = 0; j < COUNT_OF(sequels); j++) {
      const struct unit *unit =
          load(format("event %1$s; event if\n"
                      "spec S { var n = 1; var up = true; state A; on %1$s%2$s }",
                      verbs[i], sequels[j]));
      cr_expect_eq(unit->specs[0].automaton->handlers.items[0]->message, &unit->events[0], "%s%s",
                   verbs[i], sequels[j]);
    }
  const struct unit *unit =
      load("actor A { if(n: int) }; spec S for A { on react if(-1); on react if {} }");
  cr_expect_eq(unit->specs[0].verbs, verb_bit(VERB_REACT));
}

Test(event, key_errors) {
  static const char *const cases[][2] = {
      {"spec S each () {}", "`each` needs a key, as in `each (id: int)`"},
      {"spec S each (_: int) {}", "a key needs a name, by which patterns route to it"},
      {"spec S each (k: int, k: int) {}", "there is already a key named `k`"},
      {"spec S each (k: int) { var k = 1 }", "there is already a key or a variable named `k`"},
      {"spec S each (k: int) { state A; state B(k: int) }",
       "`k` is a key, which every state has already"},
      {"event e(s: string); spec S each (k: int) { on e(k) }",
       "the key `k` is `int`, but here it would be `string`"},
      {"event e(n: int); spec S each (k: int) { on e(k) { k = 1 } }",
       "`k` is a key, so it cannot change"},
  };
  expect_errors(cases, COUNT_OF(cases));
  EXPECT_TEXT(error_of(format("spec S each (%s) {}", numbered("k%zu: int, ", 17))),
              "1:6: a key has at most 16 parts");
}

static const char *with_deadline(const char *fields, const char *deadline) {
  return format("event e(%s); const Wait = 2s; const Ten = 10\n"
                "spec S { state A { on e -> B }; state B pending within %s { on e -> A } }",
                fields, deadline);
}

Test(event, deadlines) {
  static const struct {
    const char *fields;
    const char *text;
    vd_duration deadline;
  } cases[] = {
      {"t: time", "10", 10},
      {"t: time", "Ten + 1", 11},
      {"t: time<ms>", "10", VD_MILLISECONDS(10)},
      {"t: time<ms>", "1.5s", VD_MILLISECONDS(1500)},
      {"t: time<s>", "1ms", VD_MILLISECONDS(1)},
      {"t: time<ms>", "Wait", VD_SECONDS(2)},
      {"t: time<ms>", "2 * Wait + 1s", VD_SECONDS(5)},
      {"t: time<ms>, u: time<s>", "Wait", VD_SECONDS(2)},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    cr_expect_eq(load(with_deadline(cases[i].fields, cases[i].text))->specs[0].shortest_deadline,
                 cases[i].deadline, "%s", cases[i].text);
}

static const char ticks[] = "this log's clock counts ticks: write a plain number, or give the "
                            "`time` fields a unit, as in `time<ms>`";

Test(event, deadline_errors) {
  const char *const cases[][2] = {
      {with_deadline("t: time", "5s"), ticks},
      {with_deadline("t: time", "-1"), "this deadline is negative, or too far off"},
      {with_deadline("t: time<h>", "1 << 60"), "this deadline is negative, or too far off"},
      {with_deadline("t: time<s>", "5 s"), "a unit follows its number with no space, as in `5s`"},
      {with_deadline("t: time<ms>, u: time<s>", "5"),
       "the `time` fields have different units, so this needs one, as in `5s`"},
      {"actor A; spec S for A { state B pending within 5 }",
       "expected a duration such as `5s` or `250ms`, or its name"},
  };
  expect_errors(cases, COUNT_OF(cases));
}

Test(event, a_duration_is_a_number_of_the_logs_units) {
  EXPECT_TEXT(
      failures(start("event e(t: time<ms>); const Wait = 2s; function late(t: time) = t > Wait\n"
                     "spec S { invariant 1.5s == 1500 && late(2001) && !late(2s); on e }",
                     NULL)),
      "");
  static const char *const cases[][2] = {
      {"event e(t: time); spec S { on e(t) if t < 5s }", ticks},
      {"event e(t: time<s>); spec S { on e(t) if t < 1500ms }",
       "this is not a whole number of the unit that the `time` fields count"},
      {"event e(t: time<s>, u: time<ms>); spec S { on e(t, _) if t < 1s }",
       "the `time` fields have different units, so a duration is no one number"},
      {"event e(t: int); spec S { on e(t) if t < 1s }",
       "a duration can only follow `within`, or be used with a log whose `time` fields have a "
       "unit, as in `time<ms>`"},
  };
  expect_errors(cases, COUNT_OF(cases));
}

/* R0 holds 6 to the 14th copies of `innermost`. */
static const char *shared_records(const char *innermost) {
  const char *text = format("actor A; record R14 { x: %s }; event e(r: R0)\n", innermost);
  for (size_t i = 0; i < 14; i++)
    text = format("%srecord R%zu { %s }\n", text, i,
                  numbered(format("f%%zu: list<R%zu>, ", i + 1), 6));
  return text;
}

Test(event, records_that_share_their_parts_take_little_time, .timeout = 60) {
  static const char *const pointers[] = {"opaque", "buffer", "A"};
  EXPECT_TEXT(error_of(shared_records("int")), "");
  for (size_t i = 0; i < COUNT_OF(pointers); i++)
    cr_expect(strstr(error_of(shared_records(pointers[i])), "a log holds no references"));
}
