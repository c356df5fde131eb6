/* `vedette check` on logs: formats, options, verdicts and streams. */
#include <criterion/criterion.h>

#include "tests/cli/shell.h"

TestSuite(log, .init = enter_shell_with_logs, .fini = leave_shell, .timeout = 60);

#define PASS "pass: 2 events, 1 spec, 0 violations\n"

Test(log, the_extension_or_an_option_gives_the_format) {
  write_text("a.jsonl", "{\"event\":\"open\",\"file\":1}\n{\"event\":\"close\",\"file\":\"1\"}\n");
  expect_run("vedette check files.vd good.csv", 0, PASS, NULL);
  expect_run("tr , '\\t' <good.csv >a.TSV && vedette check files.vd a.TSV", 0, PASS, NULL);
  expect_run("vedette check files.vd a.TSV --format csv --separator tab", 0, PASS, NULL);
  expect_run("vedette check files.vd a.jsonl", 0, PASS, NULL);
  expect_run("cp a.jsonl a.ndjson && vedette check files.vd a.ndjson", 0, PASS, NULL);
  expect_run("vedette check files.vd - --format jsonl <a.jsonl", 0, PASS, NULL);
  expect_run("cp good.csv a.txt && vedette check files.vd a.txt --format csv", 0, PASS, NULL);
  expect_run("vedette check files.vd a.txt", 2, NULL,
             "file does; if it is a log, pass --format csv");
  expect_run("vedette check files.vd - <a.txt", 2, NULL, "if it is a log, pass --format csv");
  expect_run("vedette check files.vd missing.csv", 2, NULL, "cannot open missing.csv");
  expect_run("mkdir d.csv && vedette check files.vd d.csv", 2, NULL, "Is a directory");
}

Test(log, a_trace_is_one_under_any_name) {
  write_text("till.vd", "import \"shop.vd\"\nspec S for Till { on react pay(_) {} }\n");
  expect_run("cp run.vdt run.csv && vedette check till.vd run.csv", 0, "pass: 28 events", NULL);
  expect_run("cp run.vdt run && vedette check till.vd run", 0, "pass: 28 events", NULL);
  expect_run("vedette check files.vd run --format csv", 2, NULL, "pass --format vdt");
  expect_run("vedette check run till.vd", 2, NULL, "the specs come first");
  expect_run("vedette check good.csv files.vd", 2, NULL, "the specs come first");
  expect_run("vedette draw run", 2, NULL, "`vedette show` pictures one");
}

Test(log, options_that_make_no_sense_are_refused) {
  expect_run("vedette check files.vd run.vdt --cut", 2, NULL, "`--cut` is for logs");
  expect_run("vedette check files.vd - --event open", 2, NULL, "pass --format csv");
  expect_run("vedette check files.vd a.jsonl --separator ';'", 2, NULL, "is for CSV");
  expect_run("vedette check files.vd good.csv --separator ab", 2, NULL, "one ASCII character");
  expect_run("vedette check files.vd good.csv --header --no-header", 2, NULL, "contradicts");
  expect_run("vedette check files.vd good.csv --max-memory lots", 2, NULL, "is no size");
  expect_run("vedette check files.vd good.csv --junit ./good.csv", 2, NULL, "will not overwrite");
  expect_run("vedette check files.vd - --format csv --junit good.csv <good.csv", 2, NULL,
             "will not overwrite");
  expect_run("vedette check --help", 0, "| vedette check --format jsonl", NULL);
}

Test(log, options_reach_the_reader) {
  write_text("rising.vd", "event reading(at: time, value: float)\n"
                          "spec Rising {\n  var last: float = 0.0\n"
                          "  on reading(_, v) { require v > last; last = v }\n}\n");
  write_text("a.csv", "t:v\n3:1,5\n1:0,5\n2:2,5\n");
  expect_run("vedette check rising.vd a.csv --json --event reading --sort-by at --separator : "
             "--header --decimal-comma",
             1, "", NULL);
  expect_json("event", "2");
}

Test(log, what_checked_nothing_does_not_pass) {
  write_text("idle.vd", "event open(file: string)\nevent other()\nspec S { on other() {} }\n");
  expect_run("vedette check files.vd - --format csv", 3, "; the log has no records\n", NULL);
  expect_run("echo opne,a | vedette check files.vd - --format csv", 3,
             "0 violations, 1 skipped; no declared event occurs", NULL);
  expect_run("vedette check idle.vd good.csv", 3, "; no spec checked any of the log's events\n",
             NULL);
}

Test(log, a_cut_log_never_passes) {
  expect_run("vedette check files.vd good.csv --cut", 3, "; the log is cut", NULL);
  expect_run("echo open,a | vedette check files.vd - --format csv", 1, "1 violation\n", NULL);
  expect_run("echo open,a | vedette check files.vd - --format csv --cut --json", 3, "", NULL);
  expect_json("violations", "[]");
  cr_expect_eq(json_array_size(json_object_get(printed_json(), "inconclusive")), 2);
  expect_run("vedette check files.vd bad.csv --cut", 1, "1 violation, 3 skipped; the log is cut",
             NULL);
}

Test(log, a_spec_that_outgrows_its_memory_is_inconclusive) {
  expect_run("(seq -f open,%g 50000; seq -f close,%g 50000) >many.csv", 0, NULL, NULL);
  expect_run("vedette check files.vd many.csv --max-memory 100M", 0, "pass: 100000 events", NULL);
  expect_run("vedette check files.vd many.csv --max-memory 256K", 3, "inconclusive: 100000", NULL);
}

Test(log, a_malformed_record_ends_the_check) {
  write_text("a.csv", "close,a\nopen\nclose,b\n");
  expect_run("vedette check files.vd a.csv", 2, "> 1  close(file: \"a\")", "a.csv:2:5: error: ");
  expect_run("vedette check files.vd a.csv --json --junit a.xml", 2, NULL, "a.csv:2:5: error: ");
  expect_run("test -e a.xml", 1, NULL, NULL);
}

Test(log, a_guess_at_a_column_is_announced) {
  write_text("pair.vd", "event e(a: int, b: int)\nspec S { on e(a, b) { require a < b } }\n");
  expect_run("printf 'event,a,x\\ne,1,2\\n' | vedette check pair.vd - --format csv", 0, "pass",
             ":1: warning: no column is named `b`, so `e` reads it from \"x\"");
}

Test(log, a_name_that_is_nearly_declared_is_announced) {
  expect_run("echo Open.,b >>good.csv; vedette check files.vd good.csv --json", 0, "\"skipped\": 1",
             "good.csv:3: warning: \"Open.\" is skipped, since it is not spelled exactly as");
}

Test(log, a_doubtful_reading_is_announced) {
  expect_run("printf 'note,\"a\\nclose,b\\nclose,c\"\\n' | cat good.csv - >a.csv; vedette check "
             "files.vd a.csv",
             0, "pass", "a.csv:3: warning: a quoted cell takes in later lines");
  expect_run("printf 'note,\"a\\nclose\"\\n' | cat good.csv - >a.csv; vedette check files.vd a.csv",
             0, "pass", NULL);
  expect_run("echo set,file | cat good.csv - >a.csv; vedette check files.vd a.csv", 0, "pass",
             NULL);
  expect_run("printf 'boot\\nset,file\\n' | cat - good.csv >a.csv; vedette check files.vd a.csv", 0,
             "pass", "a.csv:2: warning: this row names a field");
}

Test(log, a_title_is_warned_of_however_the_input_is_cut) {
  expect_run("printf 'Open\\nevent,file\\n' | vedette check files.vd - --format csv", 3,
             "no records", ":1: warning: \"Open\"");
  expect_run("(echo Open; sleep 0.2; echo event,file) | vedette check files.vd - --format csv", 3,
             "no records", ":1: warning: \"Open\"");
}

Test(log, the_place_of_names_is_told_and_can_be_chosen) {
  write_text("a.csv", "at,type,file\n1,open,a\n2,close,a\n");
  expect_run("vedette check files.vd a.csv", 3, "occurs in the column \"at\"; pass --name-from",
             NULL);
  expect_run("vedette check files.vd a.csv --name-from type", 0, PASS, NULL);
  expect_run("echo {} | vedette check files.vd - --format jsonl", 3, "in the key \"event\"", NULL);
}

/* The writer keeps the pipe open until it has seen the report, so a late one is a deadlock. */
#define UNTIL_REPORTED(writer, format)                 \
  "rm -f seen; mkfifo seen; (" writer "; cat seen) | " \
  "vedette check files.vd - --format " format " | (grep -m 1 '^ *> '; : >seen; cat >/dev/null)"

Test(log, a_violation_is_printed_before_more_arrives) {
  expect_run(UNTIL_REPORTED("printf 'close,a\\r'", "csv"), 0, "> 1  close", NULL);
  expect_run(UNTIL_REPORTED("yes other | head -n 200000; printf 'close,a\\nopen,\"b\\n'", "csv"), 0,
             "> 200001  close", "never closed");
  expect_run(
      UNTIL_REPORTED("yes {} | head -n 200000; echo '{\"event\":\"close\",\"file\":1}'", "jsonl"),
      0, "> 200001  close", NULL);
}

Test(log, a_name_that_binds_by_mistake_gets_a_warning_and_growth_none) {
  write_text("slip.vd", "event open(file: string)\n"
                        "spec S { var last: string; var all: set<string>\n"
                        "  on open(last) { all += last } }\n");
  expect_run("echo open,a | vedette check slip.vd - --format csv", 0, "pass: ", "[binding]\n");
  cr_expect(!strstr(vd__text_string(&standard_error), "[growth]"));
}

Test(log, empty_and_long_strings_are_keys_like_any_other) {
  write_text("pairs.vd", "event put(n: int, a: string, b: string)\n"
                         "spec S each (b: string) {\n"
                         "  var seen = {\"\"}\n"
                         "  on put(_, a, b) { require a not in seen; seen += a } }\n");
  expect_run("printf 'put,1,%0200d,\\nput,2,%0200d,k\\nput,3,,k\\nput,4,%0200d,\\n' 1 1 1 |"
             "vedette check pairs.vd - --format csv",
             1, "2 instances, 4 events checked, 2 violations", NULL);
}
