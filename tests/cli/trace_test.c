/* `vedette check` and `vedette show`. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/cli/shell.h"

static void enter_with_specs(void) {
  enter_shell();
  write_text("fine.vd", "import \"shop.vd\"\n"
                        "spec Positive for Till { on react pay(n) { require n > 0 } }\n");
  write_text("strict.vd", "import \"shop.vd\"\n"
                          "spec Solvent for Till {\n"
                          "  on react pay(n) { require n <= opening, \"overdrawn\" }\n"
                          "}\n");
  write_text("owed.vd", "import \"shop.vd\"\n"
                        "spec Receipts for Till {\n"
                        "  var owed: bag<int>\n"
                        "  on react pay(n) { owed += n }\n"
                        "  eventually empty owed\n"
                        "}\n");
  write_text("nosy.vd", "import \"shop.vd\"\n"
                        "spec Odd for Till { on react count(n) { require n % 2 == 1 } }\n");
}

TestSuite(trace, .init = enter_with_specs, .fini = leave_shell, .timeout = 60);

/* The story without its last round, in which the till stops. */
#define CUT "head -c -70 run.vdt | "

static size_t count_printed(const char *part) {
  size_t count = 0;
  for (const char *at = standard_output.bytes; (at = strstr(at, part)); at++)
    count++;
  return count;
}

Test(trace, check_passes) {
  expect_run("vedette check fine.vd run.vdt", 0, "pass: 28 events, 1 spec, 0 violations\n", NULL);
  expect_run("cat run.vdt | vedette check fine.vd - --format vdt --json", 0, "", NULL);
  expect_json("verdict", "\"pass\"");
  expect_json("events", "28");
  expect_json("violations", "[]");
  expect_json("inconclusive", "[]");
}

Test(trace, check_finds_a_violation) {
  expect_run("vedette check strict.vd run.vdt", 1, "overdrawn", NULL);
  expect_run("vedette check --json strict.vd run.vdt", 1, "overdrawn", NULL);
  expect_json("verdict", "\"violation\"");
  expect_json("spec", "\"Solvent\"");
  expect_json("kind", "\"require\"");
  expect_json("event", "6");
  expect_json("file", "\"strict.vd\"");
  expect_json("line", "3");
  expect_json("blame", "\"component\"");
  expect_json("actor", "\"/till\"");

  expect_run("vedette check --json owed.vd run.vdt", 1, "", NULL);
  expect_json("kind", "\"obligation\"");
  expect_json("since", "6");
}

Test(trace, a_cut_trace_never_passes) {
  expect_run(CUT "vedette check fine.vd -", 3, "inconclusive: 19 events", NULL);
  expect_run(CUT "vedette check strict.vd -", 1, "the trace is cut: it has no end marker", NULL);
  expect_run(CUT "vedette check --json owed.vd -", 3, "the trace is cut", NULL);
  expect_json("verdict", "\"inconclusive\"");
  expect_json("violations", "[]");
  expect_run(CUT "vedette show - | tail -n 1", 0, "the trace is cut", NULL);
}

Test(trace, check_folds_repeats_but_json_has_them_all) {
  struct recorder *recorder = start_recording("many.vdt", 1, 0, NULL);
  struct recorder_lane *lane = vd__recorder_lane(recorder, 0);
  const struct protocol *till = vd__schema_protocol(shop, "Till");
  struct event done = {
      .verb = VERB_DONE, .to = ref_make(1, 1), .protocol = till, .results = &(int64_t){0}};
  vd__record(lane, &(struct event){.verb = VERB_CREATE,
                                   .from = REF_HOST,
                                   .to = done.to,
                                   .protocol = till,
                                   .ordinal = 1,
                                   .arguments = &(int64_t){0}});
  vd__record(lane, &done);
  for (int64_t n = 0; n < 20; n++) {
    record_count(lane, n);
    vd__record(lane, &done);
  }
  vd__recorder_close(recorder);

  expect_run("vedette check nosy.vd many.vdt", 1,
             "\n\nvedette: 7 more not shown: require in Odd at nosy.vd:2\n", NULL);
  cr_expect_eq(count_printed("\n\nnosy.vd:2:"), 2, "three reports, with blank lines between");
  cr_expect_eq(count_printed("1 spec, 10 violations"), 1);
  expect_run("vedette check --json nosy.vd many.vdt", 1, "", NULL);
  cr_expect_eq(json_array_size(json_object_get(printed_json(), "violations")), 10);
}

Test(trace, check_warns_of_a_file_with_no_spec) {
  expect_run("vedette check shop.vd run.vdt", 0, "0 specs", "warning: shop.vd has no spec");
}

Test(trace, bad_specs) {
  write_text("typo.vd", "spec S for Till { on react pya(n) {} }\n");
  write_text("other.vd", "actor Till(opening: string) {}\n");
  expect_run("vedette check --json typo.vd run.vdt", 2, NULL, "typo.vd:1:");
  expect_run("vedette check other.vd run.vdt", 2, NULL, "other.vd:1:");
  expect_run("vedette check missing.vd run.vdt", 2, NULL, "missing.vd");
}

Test(trace, bad_traces) {
  expect_run("vedette check fine.vd missing.vdt", 2, NULL, "missing.vdt: No such file");
  expect_run("vedette check fine.vd fine.vd", 2, NULL, "fine.vd: error: not a Vedette trace");
  expect_run("vedette check fine.vd -", 2, NULL, "(standard input): error: not a Vedette trace");
  expect_run("vedette check fine.vd - --format xml", 2, NULL,
             "--format takes vdt, csv, tsv or jsonl, and not `xml`");
  expect_run("vedette show .", 2, NULL, "Is a directory");
  expect_run("vedette check shop.vd .", 2, NULL, "cannot open .: Is a directory\n");
  expect_run("(head -c -1 run.vdt; echo) >bad.vdt", 0, NULL, NULL);
  expect_run("vedette check --json fine.vd bad.vdt", 2, NULL, "does not match its checksum");
  expect_run("vedette check strict.vd bad.vdt", 2, "overdrawn", "the frame at byte");
  expect_run("vedette replay --spec fine.vd --until violation bad.vdt -- true", 2, NULL,
             "the frame at byte");
  expect_run("vedette show bad.vdt", 2, "    28  stop /#1\n", "the frame at byte");
}

Test(trace, show_names_actors_by_path) {
  expect_run("vedette show run.vdt", 0,
             "     1  create /till: Till(opening: 100)\n"
             "     2  done /till (cash: 100)\n"
             "     3  create /#1: Clerk(till: /till, motto: \"say \\\"hi\\\"\\x1b[2J\")\n",
             NULL);
  cr_expect_eq(count_printed("    27  drop / -> /till.shut() [dead]\n"), 1);
  cr_expect_eq(count_printed("\n"), STORY_LENGTH);
  expect_run("vedette show run.vdt >/dev/full", 2, NULL, "cannot write to standard output");
}

Test(trace, show_lists_ticks_only_when_asked) {
  record_timed_story("timed.vdt");
  expect_run("vedette show timed.vdt", 0, "    28  stop /#1\n", NULL);
  cr_expect_eq(count_printed("\n"), STORY_LENGTH);
  expect_run("vedette show --times timed.vdt", 0,
             "     4  done /#1\n        tick 1.500000s\n     5  emit", NULL);
}

static void write_deadline(const char *within) {
  struct text spec = {0};
  vd__text_printf(&spec,
                  "import \"shop.vd\"\n"
                  "spec Renamed for Till {\n"
                  "  var owed: set<int>\n"
                  "  on react pay(n) { owed += 1 }\n"
                  "  on react rename(_) { take owed[1] }\n"
                  "  eventually empty owed within %s\n"
                  "}\n",
                  within);
  write_text("due.vd", spec.bytes);
  vd__text_free(&spec);
}

/* The payment comes before the tick at 3 s, and the renaming after the one at 4.5 s. */
Test(trace, a_deadline_fires_only_if_the_ticks_prove_it) {
  write_deadline("1499ms");
  expect_run("vedette check --json due.vd " TRACE_TESTS "/version-2.vdt", 1, "", NULL);
  expect_json("events", "28");
  expect_json("event", "19");
  expect_json("since", "6");
  write_deadline("1501ms");
  expect_run("vedette check due.vd " TRACE_TESTS "/version-2.vdt", 0, "pass: 28 events", NULL);
}

Test(trace, without_ticks_only_a_deadline_longer_than_the_run_is_met) {
  write_deadline("1us");
  expect_run("vedette check due.vd " TRACE_TESTS "/version-1.vdt", 3, "the trace has no times",
             NULL);
  write_deadline("5s");
  expect_run("vedette check due.vd " TRACE_TESTS "/version-1.vdt", 0, "pass: 28 events", NULL);
}

Test(trace, shown_declarations_serve_new_specs) {
  expect_run("rm shop.vd && vedette show --declarations run.vdt >shop.vd", 0, NULL, NULL);
  expect_run("vedette check fine.vd run.vdt", 0, "pass", NULL);
}
