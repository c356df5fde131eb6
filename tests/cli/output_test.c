/* What `vedette check` prints and writes: the summary, JSON and JUnit XML. */
#include <criterion/criterion.h>
#include <string.h>
#include <sys/resource.h>

#include "tests/cli/shell.h"
#include "tests/qemu.h"

TestSuite(output, .init = enter_shell_with_logs, .fini = leave_shell, .timeout = 60);

static void write_two_specs(void) {
  write_text("two.vd", "import \"files.vd\"\n"
                       "event lock(name: string)\n"
                       "spec Locks each (name: string) {\n"
                       "  state Free { on lock(name) -> Held }\n"
                       "  state Held { on close(name) if false -> Free }\n"
                       "}\n"
                       "event other()\n"
                       "spec Idle { on other() {} }\n");
}

Test(output, the_summary_precedes_the_verdict) {
  expect_run("vedette check files.vd bad.csv", 1,
             "spec Files: 1 instance, 1 event checked, 1 violation\n"
             "  never fired: on open(f) (files.vd:5:6)\n"
             "not declared, so skipped: 2 \"opne\" (from line 2), 1 \"\\x1b[2J\" (line 1)\n"
             "violation: 1 event, 1 spec, 1 violation, 3 skipped\n",
             NULL);
  expect_run("seq 9 | vedette check files.vd - --format csv", 3, "\"5\" (line 5), and 4 more\n",
             NULL);
}

Test(output, a_file_is_as_private_as_the_one_that_it_replaces_and_as_the_umask) {
  expect_run(
      "umask 022; for mode in new 600 664; do [ $mode = new ] || chmod $mode out.xml;"
      " vedette check files.vd good.csv --junit out.xml >/dev/null; stat -c %a out.xml; done",
      0, "644\n600\n644\n", NULL);
}

Test(output, json_describes_each_spec) {
  expect_run("vedette check files.vd bad.csv --json", 1, "", NULL);
  expect_json("values", "\"opened = {}, f = \\\"a\\\"\"");
  expect_json("history", "[{\"event\": 4, \"text\": \"close(file: \\\"a\\\")\"}]");
  expect_json("skipped", "3");
  expect_json("skipped_names", "[{\"name\": \"opne\", \"count\": 2, \"line\": 2},"
                               " {\"name\": \"\\u001b[2J\", \"count\": 1, \"line\": 1}]");
  expect_json("specs", "[{\"name\": \"Files\", \"verdict\": \"violation\", \"instances\": 1,"
                       " \"events\": 1, \"violations\": 1, \"never_fired\":"
                       " [{\"pattern\": \"open(f)\", \"file\": \"files.vd\", \"line\": 5}]}]");
}

Test(output, json_gives_the_key_and_what_was_expected) {
  write_two_specs();
  expect_run("printf 'lock,a\\nlock,a\\n' | vedette check two.vd - --format csv --json", 1,
             "{\"name\": \"Idle\", \"verdict\": \"unchecked\"", NULL);
  expect_json("key", "\"name = \\\"a\\\"\"");
  const json_t *violation = json_array_get(json_object_get(printed_json(), "violations"), 0);
  cr_expect_not_null(strstr(json_string_value(json_object_get(violation, "expected")), "close"));
  cr_expect_eq(json_array_size(json_object_get(violation, "history")), 2);
}

Test(output, json_does_not_hold_its_violations_in_memory) {
  skip_under_qemu("the emulator's own memory would be counted");
  expect_run("seq -f close,%g 100000 >many.csv", 0, NULL, NULL);
  expect_run("vedette check files.vd many.csv --json | tr { '\\n' | grep -c '^\"spec\"'", 0,
             "100000\n", NULL);
#ifndef __SANITIZE_ADDRESS__
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  cr_expect_lt(usage.ru_maxrss, 18L * 1024, "KiB, for 25 MB of output");
#endif
  expect_run("head -n 9000 many.csv >some.csv; vedette check files.vd some.csv --json", 1, "",
             NULL);
  cr_expect_eq(json_array_size(json_object_get(printed_json(), "violations")), 9000);
  expect_run("TMPDIR=missing vedette check files.vd some.csv --json", 2, NULL, "$TMPDIR");
}

Test(output, junit_has_a_case_for_each_spec) {
  write_two_specs();
  expect_run("printf 'lock,a\\nclose,b\\n' | vedette check two.vd - --format csv --junit a.xml", 1,
             "violation: 2 events", NULL);
  expect_run("cat a.xml", 0, "tests=\"3\" failures=\"2\" errors=\"0\" skipped=\"1\">", NULL);
  expect_run("grep -A 1 Files\\\" a.xml", 0, "<failure type=\"violation\" message=\"take ", NULL);
  expect_run("grep -A 1 Idle a.xml", 0, "<skipped ", NULL);
}

Test(output, junit_is_green_only_for_a_pass) {
  expect_run("vedette check files.vd good.csv --junit a.xml >/dev/null; cat a.xml", 0,
             "tests=\"1\" failures=\"0\" errors=\"0\" skipped=\"0\">", NULL);
  expect_run("vedette check files.vd good.csv --cut --junit a.xml >/dev/null; cat a.xml", 0,
             "<error type=\"inconclusive\" message=\"the log is cut", NULL);
  expect_run("vedette check files.vd - --format csv --junit a.xml >/dev/null; cat a.xml", 0,
             "tests=\"2\" failures=\"0\" errors=\"1\" skipped=\"1\">", NULL);
  write_text("till.vd",
             "import \"shop.vd\"\nspec S for Till { on react pay(_) { require false } }");
  expect_run(
      "vedette check till.vd run.vdt --junit a.xml >/dev/null; cat a.xml", 0,
      "<testcase classname=\"run.vdt\" name=\"S\" file=\"till.vd\" time=\"0\">\n      <failure",
      NULL);
}

Test(output, junit_is_bounded_and_escaped) {
  write_text("<\x01\xff.csv", "close,]]><&\xEF\xBF\xBF\x02\n");
  expect_run("vedette check files.vd ./'<'* --junit a.xml >/dev/null; cat a.xml", 0,
             "classname=\"./&#60;\\x01\\xff.csv\"", NULL);
  expect_run("cat a.xml", 0, "&#34;]]&#62;&#60;&#38;\\xef\\xbf\\xbf\\x02&#34;", NULL);
  expect_run("seq -f close,%g 500 | vedette check files.vd - --format csv --junit a.xml >/dev/null;"
             "cat a.xml",
             0, "\n490 more not shown\n</failure>", NULL);
}

Test(output, a_junit_file_that_cannot_be_written_is_an_error) {
  expect_run("vedette check files.vd good.csv --json --junit no/a.xml", 2, NULL,
             "cannot write no/a.xml");
  expect_run("vedette check files.vd bad.csv --junit no/a.xml", 2, NULL, "cannot write no/a.xml");
  expect_run("mkfifo f; vedette check files.vd good.csv --junit f", 2, NULL, "not a regular file");
}
