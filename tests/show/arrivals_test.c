/* `vedette show` and `vedette check` on a trace whose arrivals are events of their own. */
#include <criterion/criterion.h>

#include "tests/show/scenes.h"

static void enter(void) {
  static const char specs[] = "spec Fifo for Till {\n"
                              "  var mail: queue<int>\n"
                              "  on arrive count(n) { mail += n }\n"
                              "  on react count(n) { require mail.first == n; take mail }\n"
                              "}\n"
                              "spec Rising for Till {\n"
                              "  var last = 0\n"
                              "  on arrive count(n) { require n > last; last = n }\n"
                              "}\n";
  enter_shell();
  record_overtaking("held.vdt");
  write_text("order.vd", specs);
}

TestSuite(arrivals, .init = enter, .fini = leave_shell);

Test(arrivals, they_are_listed_filtered_and_counted) {
  expect_run("vedette show held.vdt", 0, "    11  arrive /left -> /till.count(n: 1)\n", NULL);
  expect_numbers("held.vdt --actor /left --message count", "5 11 14");
  expect_run("vedette show held.vdt --stats --json --message count", 0, "{", NULL);
  expect_json("verbs", "{\"emit\": 2, \"arrive\": 2, \"react\": 2}");
  expect_json("most_in_flight", "2");
  expect_json("messages",
              "[{\"message\": \"Counter.count\", \"events\": 6, \"sent\": 2, \"dropped\": 0}]");
}

Test(arrivals, one_follows_its_emit_and_is_a_cause_only_of_its_own_react) {
  expect_numbers("held.vdt --causes 11", "1 2 5 11");
  expect_numbers("held.vdt --causes 12", "1 2 3 4 7 10 12");
}

Test(arrivals, an_export_gets_the_reports_of_its_trace) {
  expect_run("vedette check order.vd held.vdt >direct 2>&1; cat direct", 0,
             "> 11  arrive /left -> /till.count(n: 1)\n", NULL);
  expect_run("tail -n 1 direct", 0, "15 events, 2 specs, 1 violation", NULL);
  expect_run("vedette show held.vdt -o held.jsonl; vedette check order.vd held.jsonl 2>&1 | "
             "cmp - direct",
             0, NULL, NULL);
}

Test(arrivals, an_export_may_not_have_them_out_of_place) {
  expect_run("vedette show held.vdt -o held.jsonl", 0, NULL, NULL);
  expect_run("sed 's/\"held\":true,//' held.jsonl | vedette check order.vd -", 2, NULL,
             "no message with this id awaits an arrive");
  expect_run("sed 's/\"react\"/\"arrive\"/' held.jsonl | vedette check order.vd - 2>&1", 2,
             "no message with this id awaits an arrive", NULL);
  expect_run("sed 's/\"arrive\"/\"react\"/' held.jsonl | vedette check order.vd -", 2, NULL,
             "the message with this id has not arrived");
}

Test(arrivals, pictures_have_no_mark_for_them) {
  expect_run("vedette show held.vdt --format mermaid --message count", 0,
             "  a0-)a1: 5 count(n: 1)\n"
             "  a2-)a1: 7 count(n: 2)\n"
             "  Note over a1: 14 react count\n",
             NULL);
  expect_run("vedette show held.vdt --format perfetto -o run.json; grep -c arrive run.json", 1, "0",
             NULL);
  expect_run("grep flow_in run.json | grep -c '\"name\":\"count\"'", 0, "2", NULL);
}
