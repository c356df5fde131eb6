/* What a report and the summary say. */
#include <string.h>

#include "tests/check/journal.h"

TestSuite(reports, .fini = clear_journal);

static const char sessions[] = "event open(id: int, at: time<ms>); event use(id: int, n: int)\n"
                               "event close(id: int); event kill(id: int)\n"
                               "spec S each (id: int) {\n"
                               "  state Closed { on open(id, t) -> Open(t) }\n"
                               "  state Open(start: time) pending within 5s {\n"
                               "    on use(id, n) if n > 0\n"
                               "    on close(id) -> Closed\n"
                               "    on kill(id) { require false } -> Closed\n"
                               "  }\n"
                               "}";

Test(reports, a_key_shows_its_first_event_and_its_latest) {
  open_journal(sessions, 0);
  log_records("open 1 100; open 2 100");
  for (int i = 1; i <= 10; i++)
    log_records("use 1 %d; use 2 1", i);
  log_records("use 1 0");
  cr_expect_str_eq(full_reports(),
                   "log.vd:5:9: violation of S (unexpected): no handler takes use in state Open\n"
                   "    5 |   state Open(start: time) pending within 5s {\n"
                   "      |         ^~~~\n"
                   "  key:    id = 1\n"
                   "  values: start = 100\n"
                   "  expected: use(id, n) if n > 0, or close(id)\n"
                   "  blame:  the program\n"
                   "  events of this key:\n"
                   "      1  open(id: 1, at: 100)\n"
                   "      (3 more)\n"
                   "      9  use(id: 1, n: 4)\n"
                   "      11  use(id: 1, n: 5)\n"
                   "      13  use(id: 1, n: 6)\n"
                   "      15  use(id: 1, n: 7)\n"
                   "      17  use(id: 1, n: 8)\n"
                   "      19  use(id: 1, n: 9)\n"
                   "      21  use(id: 1, n: 10)\n"
                   "    > 23  use(id: 1, n: 0)\n");
}

Test(reports, a_key_that_ended_lately_shows_how) {
  open_journal(sessions, 0);
  log_records("open 1 100; use 1 1; close 1; open 2 100; close 2; close 1");
  cr_expect(strstr(full_reports(), "  events of this key:\n"
                                   "      1  open(id: 1, at: 100)\n"
                                   "      2  use(id: 1, n: 1)\n"
                                   "      3  close(…)\n"
                                   "    > 6  close(id: 1)\n"));
  for (int i = 3; i < 258; i++)
    log_records("open %d 100; close %d", i, i);
  log_records("close 2; close 1");
  cr_expect_str_eq(histories(), "4 5 517; 518");
  log_records("close 1");
  cr_expect(
      strstr(full_reports(), "  events of this key, which is not among the last 256 to end:\n"));
}

Test(reports, a_deadline_says_when_it_passed_and_what_would_have_met_it) {
  open_journal(sessions, 0);
  log_records("open 1 100; use 1 1; open 2 5101");
  cr_expect_str_eq(full_reports(), "log.vd:5:9: violation of S (obligation): state Open is still "
                                   "pending after its deadline of 5s\n"
                                   "    5 |   state Open(start: time) pending within 5s {\n"
                                   "      |         ^~~~\n"
                                   "  key:    id = 1\n"
                                   "  values: start = 100\n"
                                   "  expected: close(id)\n"
                                   "  blame:  the program\n"
                                   "  since:  1  open(id: 1, at: 100)\n"
                                   "  due:    before line 3\n"
                                   "  events of this key:\n"
                                   "      1  open(id: 1, at: 100)\n"
                                   "      2  use(id: 1, n: 1)\n");
}

static const char files[] = "event open(mode: string, file: string); event close(file: string)\n"
                            "event write(file: string); event check(n: int)\n"
                            "spec S {\n"
                            "  var opened: set<string>; eventually empty opened\n"
                            "  on open(_, f) { opened += f }\n"
                            "  on write(f) { require f in opened }\n"
                            "  on close(f) { take opened[f] }\n"
                            "  on check(n) { require n > 0 }\n"
                            "}";

Test(reports, an_entry_shows_the_events_that_used_it_as_a_key) {
  open_journal(files, 0);
  log_records("open r a; open a b; write a; close a");
  for (int i = 0; i < 100; i++)
    log_records("write b");
  log_records("close a; write a; check 0");
  cr_expect_str_eq(histories(), "1 3 4 105; 1 3 4 105 106; 99 100 101 102 103 104 105 106 107");
  close_journal(true);
  cr_expect_str_eq(histories(), "2 97 98 99 100 101 102 103 104");
}

Test(reports, keys_that_a_note_cuts_are_still_told_apart) {
  open_journal(files, 0);
  log_records("open r %090d; open r %090d; close %090d; close %090d", 1, 2, 1, 1);
  cr_expect_str_eq(histories(), "1 3 4");
}

Test(reports, short_notes_outlast_the_first_long_one) {
  open_journal("event n(v: int); event s(v: string)\n"
               "spec S { on n(v) { require v > 0 }; on s(_) }",
               0);
  for (int i = 1; i <= 10; i++)
    log_records("n %d", i);
  log_records("s %050d; n 0", 7);
  const char *report = full_reports();
  cr_expect(strstr(report, "      4  n(v: 4)\n      5  n(v: 5)\n"), "%s", report);
  cr_expect(strstr(report, "      10  n(v: 10)\n      11  s(v: \"0000"), "%s", report);
  cr_expect(strstr(report, "07\")\n    > 12  n(v: 0)\n"), "%s", report);
}

Test(reports, an_entry_says_how_far_back_it_looked) {
  open_journal(files, 0);
  log_records("open r a; close a");
  for (int i = 0; i < 2000; i++)
    log_records("check 1");
  log_records("close a");
  cr_expect(strstr(full_reports(), "  events of this entry of opened, among the last 1024:\n"
                                   "    > 2003  close(file: \"a\")\n"));
}

static void expect_accepted(const char *statement, const char *expected) {
  struct text spec = {0};
  struct text line = {0};
  vd__text_printf(
      &spec,
      "event e(n: int, s: string); const Most = 3\n"
      "spec S { var b = 10; var c = {1, 7}; var p = {(1, \"x\")}; var m: map<int, int>\n"
      "  on e(n, s) { m[1] = 2; %s } }",
      statement);
  vd__text_printf(&line, "\n  expected: %s\n", expected);
  open_journal(vd__text_string(&spec), 0);
  log_records("e 5 y");
  const char *report = full_reports();
  cr_expect(strstr(report, vd__text_string(&line)), "%s", report);
  vd__text_free(&spec);
  vd__text_free(&line);
}

Test(reports, a_failed_condition_says_what_would_have_been_accepted) {
  expect_accepted("require n > b * 2", "n > 20");
  expect_accepted("require b <= n", "n >= 10");
  expect_accepted("require Most >= n + 1", "n + 1 <= 3");
  expect_accepted("require n > 0 && s == \"x\" && false", "s == \"x\"");
  expect_accepted("assume n in c || n in b..b + 1", "n in {1, 7}, or n in 10..11");
  expect_accepted("require n + 2 not in c", "n + 2 not in {1, 7}");
  expect_accepted("require forall x in c: n > x", "n > 7");
  expect_accepted("require exists x in c: x == n", "exists x in c: x == n");
  expect_accepted("delete m[1]; take m[n]", "n in m, which is empty");
  expect_accepted("take p[n, s]", "(n, s) in {(1, \"x\")}");
  expect_accepted("m[n] += 1", "n in {1: 2}");
}

Test(reports, a_quantifier_that_no_member_decided_shows_its_other_names) {
  open_journal("event e(n: int); spec S { let c = {(1, 2)}\n"
               "  on e(n) { require exists (a, b) in c: exists x in a..b: x == n } }",
               0);
  log_records("e 5");
  const char *report = full_reports();
  cr_expect(strstr(report, "  values: c = {(1, 2)}, n = 5\n"), "%s", report);
}

Test(reports, an_entry_that_the_event_names_only_in_part_has_the_latest_events) {
  open_journal("event e(a: int); spec S { var s: set<(int, int)>; var last: int\n"
               "  on e(a) { require (a, last) not in s; s += (last, a); last = a } }",
               0);
  log_records("e 1; e 2; e 1");
  cr_expect_str_eq(histories(), "1 2 3");
}

Test(reports, the_summary_shows_what_never_ran) {
  open_journal("event a(k: int); event b(k: int); event c\n"
               "spec Used each (k: int) {\n"
               "  state Off { on a(k) -> On }\n"
               "  state On { on b(k) if k > 5 -> On; on b(k) -> Off }\n"
               "}\n"
               "spec Unused { on c {} }",
               0);
  log_records("a 1; a 2; b 1; a 1; b 3");
  close_journal(true);
  cr_expect_str_eq(summary(), "spec Used: 3 instances, 5 events checked, 1 violation\n"
                              "  never fired: on b(k) if k > 5, in state On (log.vd:4:17)\n"
                              "spec Unused: 1 instance, 0 events checked: it checked nothing\n"
                              "  never fired: on c (log.vd:6:18)\n");
}
