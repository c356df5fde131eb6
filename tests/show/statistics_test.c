/* `vedette show --stats`. */
#include <criterion/criterion.h>
#include <sys/stat.h>

#include "tests/show/scenes.h"

TestSuite(statistics, .init = enter_scenes, .fini = leave_shell);

Test(statistics, everything_is_counted) {
  expect_run("cat town.vdt | vedette show - --stats --json", 0, "{", NULL);
  expect_json("events", "23");
  expect_json("seconds", "0.491");
  expect_json("most_in_flight", "2");
  expect_json("most_in_flight_at", "18");
  expect_json("drops", "{\"dead\": 1, \"withdrawn\": 0, \"refused\": 0}");
  expect_json("classes", "[{\"class\": \"Till\", \"events\": 20, \"created\": 4}]");
  expect_json("actors", "[{\"actor\": \"/mall/#1\", \"events\": 8},"
                        " {\"actor\": \"/mall\", \"events\": 6},"
                        " {\"actor\": \"/mallet\", \"events\": 5},"
                        " {\"actor\": \"/\", \"events\": 3},"
                        " {\"actor\": \"/idle\", \"events\": 1}]");
  struct stat file;
  MUST(stat("town.vdt", &file) == 0);
  cr_expect_eq(json_integer_value(json_object_get(printed_json(), "bytes")), file.st_size);
  cr_expect_float_eq(json_real_value(json_object_get(printed_json(), "bytes_per_event")),
                     (double)file.st_size / 23, 0.01);
}

Test(statistics, the_text_has_tables) {
  expect_run("vedette show town.vdt --stats", 0,
             "    events        sent     dropped  message\n"
             "         4           1           0  Till.pay\n"
             "         2           1           0  Counter.count\n"
             "         2           1           1  Till.shut\n",
             NULL);
}

Test(statistics, they_are_of_the_selected_events) {
  expect_run("vedette show town.vdt --stats --json --range 11..13", 0, "{", NULL);
  expect_json("verbs", "{\"emit\": 1, \"react\": 1, \"reply\": 1}");
  expect_json("most_in_flight", "1");
  cr_expect_null(json_object_get(printed_json(), "bytes"));
}

Test(statistics, the_busiest_are_found_among_many) {
  record_crowd("crowd.vdt");
  expect_run("vedette show crowd.vdt --stats", 0,
             "actor\n     70002  /\n         2  /first\n         1  /passer\n", NULL);
}

Test(statistics, a_cut_trace_says_so) {
  expect_run("head -c -1 town.vdt | vedette show - --stats --json", 0, "no end marker", NULL);
  expect_json("verdict", "\"inconclusive\"");
}
