/* States, `otherwise`, invariants and obligations. */
#include "monitor/lang/ir.h"
#include "tests/lang/support.h"

static const char *spec(const char *members) {
  return format("const Soon = 1.5ms\n"
                "actor L(limit: int) { lock(who: string); unlock(who: string); peek(); end()\n"
                "  probe held: int }\n"
                "spec S for L { %s }",
                members);
}

static struct run *start_lock(const char *members) {
  return start(spec(members), "create 1 L 2");
}

static const char mutex[] = "state Free { on react lock(t) -> Held(t) }\n"
                            "state Held(owner: string) pending within Soon {\n"
                            "  on react unlock(t) if t == owner -> Free }\n";

Test(state, only_what_some_state_handles_is_unexpected) {
  struct run *run = start_lock(mutex);
  EXPECT_TEXT(feed(run, "react 1 L.peek; react 1 L.unlock a"),
              "unexpected: no handler takes react unlock in state Free");
  EXPECT_TEXT(feed(run, "react 1 L.lock a; react 1 L.unlock b"),
              "unexpected: no handler takes react unlock in state Held | owner = \"a\"");
  EXPECT_TEXT(obligations(run),
              "obligation: state Held is still pending | owner = \"a\" (since 3)");
  EXPECT_TEXT(feed(run, "react 1 L.unlock a"), "");
  EXPECT_TEXT(obligations(run), "");
  cr_expect_eq(run->spec->automaton->states.items[1].obligation->deadline, VD_MICROSECONDS(1500));
}

Test(state, handlers_of_the_spec_follow_those_of_the_state) {
  struct run *run = start_lock("on react lock(_) { require false, \"spec\" }\n"
                               "state A { on react lock(\"x\") { require false, \"A\" } -> B }\n"
                               "state B");
  EXPECT_TEXT(feed(run, "react 1 L.lock y; react 1 L.lock x; react 1 L.lock x"),
              "require: require false failed: spec\nrequire: require false failed: A\n"
              "require: require false failed: spec");
}

Test(state, a_transition_ends_its_handler_and_a_fault_prevents_it) {
  struct run *run = start_lock("state A { on react lock(w) { if w == \"x\" { -> B(w, \"y\", 0) }\n"
                               "    require false } -> B(w, w, 1 / (limit - 2)) }\n"
                               "state B(a: string, b: string, n: int) {\n"
                               "  on react peek() -> B(b, a, n + 1) }");
  EXPECT_TEXT(feed(run, "react 1 L.lock z"),
              "require: require false failed\n"
              "division: 1 / (limit - 2) failed: the divisor is zero | limit = 2");
  EXPECT_TEXT(feed(run, "react 1 L.lock x; react 1 L.peek; react 1 L.lock x"),
              "unexpected: no handler takes react lock in state B | a = \"y\", b = \"x\", n = 1");
}

Test(state, otherwise) {
  EXPECT_TEXT(feed(start_lock(format("%s otherwise ignore", mutex)), "react 1 L.unlock a"), "");
  struct run *strict = start_lock("on react peek() {}; on stop if limit == 0 {}; otherwise reject");
  cr_expect_eq(strict->spec->verbs, 1U << VERB_REACT | 1U << VERB_STOP);
  EXPECT_TEXT(feed(strict, "react 1 L.peek; emit 1 L.end; react 1 L.end; stop 1 L"),
              "unexpected: no handler takes react end\nunexpected: no handler takes stop");
  cr_expect_eq(start_lock("otherwise reject")->spec->verbs,
               1U << VERB_REACT | 1U << VERB_EMIT | 1U << VERB_LOG);
  EXPECT_TEXT(feed(start_lock("otherwise reject; state A { on react peek() {}; otherwise -> B }\n"
                              "state B"),
                   "react 1 L.end; react 1 L.end"),
              "unexpected: no handler takes react end in state B");
}

Test(state, a_final_state_starts_afresh) {
  struct run *run = start_lock("var held: set<string>; var n = limit; eventually empty held\n"
                               "state A { on react lock(w) { held += w; n += 1 }\n"
                               "  on react end() -> Done }\n"
                               "state Done final");
  struct run *fresh = copy_run(run);
  EXPECT_TEXT(feed(run, "react 1 L.lock a; react 1 L.end"),
              "obligation: eventually empty held failed: \"a\" is still there (since 1)");
  cr_expect(same_state(run, fresh));
}

Test(state, invariants_hold_at_first_and_after_each_handler) {
  struct run *run = start_lock("var n = 3; invariant n <= limit; on react peek() { n -= 1 }\n"
                               "on react end() { n += 5 }");
  EXPECT_TEXT(failures(run), "invariant: invariant n <= limit failed | n = 3, limit = 2");
  EXPECT_TEXT(feed(run, "react 1 L.lock a; react 1 L.peek; react 1 L.end"),
              "invariant: invariant n <= limit failed | n = 7, limit = 2");
}

Test(state, probes_are_read_at_done) {
  struct run *run = start_lock("var n = 0; invariant self.held == n; on react lock(_) { n += 1 }");
  cr_expect_eq(run->spec->verbs, 1U << VERB_REACT | 1U << VERB_DONE);
  EXPECT_TEXT(feed(run, "react 1 L.lock a; done 1 L 1; done 2 L 9; done 1 L 2"),
              "invariant: invariant self.held == n failed | self.held = 2, n = 1");
  EXPECT_TEXT(
      feed(start("actor L { probe p: string }; spec S { on done l: L { require l.p == \"\" } }",
                 NULL),
           "done 5 L x"),
      "require: require l.p == \"\" failed | l.p = \"x\"");
}

#define OWED(variable, who, since) \
  "obligation: eventually empty " variable " failed: \"" who "\" is still there (since " since ")"

Test(state, obligations_are_discharged_and_reported_oldest_first) {
  struct run *run =
      start_lock("var b: bag<string>; var m: map<string, queue<int>>\n"
                 "eventually empty m; eventually empty b within 5s\n"
                 "on react lock(w) { b += w }; on react unlock(w) { take b[w] }\n"
                 "on emit lock(w) { m[w] += 1 }; on emit unlock(w) { take m[w].first }");
  EXPECT_TEXT(feed(run, "react 1 L.lock a; react 1 L.lock b; emit 1 L.lock c; react 1 L.lock a;"
                        "react 1 L.lock a; react 1 L.unlock a; emit 1 L.lock d; emit 1 L.unlock d"),
              "");
  EXPECT_TEXT(obligations(run), OWED("b", "b", "2") "\n" OWED("m", "c", "3") "\n" OWED(
                                    "b", "a", "4") "\n" OWED("b", "a", "5"));
  cr_expect_eq(run->spec->automaton->obligations.items[0]->deadline, VD_FOREVER);
  cr_expect_eq(run->spec->automaton->obligations.items[1]->deadline, VD_SECONDS(5));
}

Test(state, an_obligation_keeps_its_event_through_assignment_and_loops) {
  struct run *run =
      start_lock("var s: set<string>; eventually empty s\n"
                 "on react lock(w) { s += w }\n"
                 "on react peek() { for w in s { s -= \"c\" }; s = s - {\"a\"} | {\"z\"} }\n"
                 "on react end() { s = {} }");
  feed(run,
       "react 1 L.lock a; react 1 L.lock b; react 1 L.lock c; react 1 L.lock b; react 1 L.peek");
  EXPECT_TEXT(obligations(run), OWED("s", "b", "2") "\n" OWED("s", "z", "5"));
  feed(run, "react 1 L.end");
  EXPECT_TEXT(obligations(run), "");
}

Test(state, errors) {
  static const char *const cases[][2] = {
      {"state A; state A", "there is already a state named `A`"},
      {"state A(n: int)", "the first state is the initial one, so it cannot have parameters"},
      {"final state A", "a `final` state leads back to the first, so it cannot be the first"},
      {"state A; state B final pending",
       "a `final` state is left at once, so it cannot be pending or have handlers"},
      {"on done -> B", "`S` has no state `B`"},
      {"state A { on done -> B }; state B(n: int)", "`B(n: int)` takes 1, but this gives 0"},
      {"state A { on done { -> A; require true } }", "this can never run: `->` ends the handler"},
      {"state A; state B(n: int) { on done { n = 1 } }",
       "`n` is a state's parameter, so it cannot change"},
      {"otherwise ignore; otherwise reject", "there is already an `otherwise` here"},
      {"var n = 0; eventually empty n", "`n` is not a `var` of this spec that holds a collection"},
      {"state A pending within 5", "expected a duration such as `5s` or `250ms`, or its name"},
      {"var n = Soon",
       "a duration can only follow `within`, or be used with a log whose `time` fields have a "
       "unit, as in `time<ms>`"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    EXPECT_TEXT(strchr(error_of(spec(cases[i][0])), ' ') + 1, cases[i][1]);
}

Test(state, an_event_for_another_class_is_not_counted_as_checked) {
  struct run *run = start("actor A; actor B; spec S { on create b: B {} }", NULL);
  feed(run, "create 1 A; create 2 B; create 3 A");
  cr_expect_eq(run->witness.tally->events, 1);
}

Test(state, an_event_that_only_otherwise_takes_is_counted_as_checked) {
  struct run *run = start("actor A { go() }; spec S { var n = 0; otherwise { n += 1 } }", NULL);
  feed(run, "react 1 A.go");
  cr_expect_eq(run->witness.tally->events, 1);
}
