/* The filters and the other options of `vedette show`. */
#include <criterion/criterion.h>

#include "tests/show/scenes.h"

TestSuite(filter, .init = enter_scenes, .fini = leave_shell);

Test(filter, an_actor_has_the_events_at_either_end) {
  expect_numbers("town.vdt --actor /mall", "1 4 5 13 20 21 22 23");
  expect_numbers("town.vdt --actor /", "1 2 3");
  expect_numbers("town.vdt --actor /idle --actor /mallet", "2 3 8 9 10 11 12 15 16 18 19");
  expect_numbers("town.vdt --actor '/mall/#1' --range ..9", "4 6 7 8 9");
}

Test(filter, a_component_has_its_descendants_and_not_its_namesakes) {
  expect_numbers("town.vdt --component /mall/",
                 "1 4 5 6 7 8 9 11 12 13 14 15 17 18 19 20 21 22 23");
  expect_numbers("town.vdt --component / --range 22..", "22 23");
}

Test(filter, a_path_is_given_as_it_is_listed) {
  expect_numbers("odd.vdt --actor '/red;<b>\\n/\\xff\"end' --range ..3", "2 3");
}

Test(filter, a_message_may_name_its_class_or_interface) {
  expect_numbers("town.vdt --message pay", "9 11 12 15");
  expect_numbers("town.vdt --message Till.count --message shut", "13 18 19 20");
  expect_numbers("town.vdt --message Counter.count", "13 20");
}

Test(filter, kinds_of_filter_intersect) {
  expect_numbers("town.vdt --actor /mallet --component /mall", "8 9 11 12 15");
  expect_numbers("town.vdt --actor /mallet --message pay --range 10-12", "11 12");
  expect_numbers("town.vdt --range 7", "7");
}

Test(filter, what_matches_nothing_is_said) {
  expect_run("vedette show town.vdt --actor /mal", 2, NULL, "no actor in the trace has the path");
  expect_run("vedette show town.vdt --actor mall", 2, NULL, "a path begins with `/`");
  expect_run("vedette show town.vdt --message Clerk.pay", 2, NULL, "declares no message");
  expect_run("vedette show town.vdt --actor /idle --range 1", 0, NULL, "`/idle` by event 1");
  expect_run("vedette show town.vdt --message rename", 0, NULL, "none of the 23 events");
  expect_run("vedette show town.vdt --range 24..", 0, NULL, "none of the 23 events");
}

Test(filter, bad_ranges_are_refused) {
  expect_run("for range in '' 0 0..4 1..0 x 1..x 1...2 ' 1' 99999999999999999999; do "
             "vedette show town.vdt --range \"$range\"; [ $? = 2 ] || exit 1; done",
             0, NULL, "--range takes event numbers");
  expect_run("vedette show town.vdt --range 5..4", 2, NULL, "ends before it begins");
}

Test(filter, nothing_is_read_past_a_range) {
  expect_run("{ cat town.vdt; echo more; } >bad.vdt; vedette show bad.vdt", 2, "23", "goes on");
  expect_numbers("bad.vdt --range 2..3", "2 3");
}

Test(filter, only_the_ticks_beside_an_event_are_listed) {
  expect_run("vedette show town.vdt --times --range 10..19 --actor /idle", 0,
             "        tick 0.012000s\n    18  emit", NULL);
  expect_run("vedette show town.vdt --times --actor /idle | grep -c tick", 0, "4\n", NULL);
}

Test(filter, a_long_stopped_actor_loses_its_path) {
  record_crowd("crowd.vdt");
  expect_run("vedette show crowd.vdt --message count", 0, "react <actor 1.1> -> /keeper", NULL);
}

Test(filter, a_file_is_written_whole_or_not_at_all) {
  expect_run("vedette show town.vdt -o out && vedette show town.vdt | cmp - out", 0, NULL, NULL);
  expect_run("vedette show town.vdt -o out --actor /x", 2, NULL, "no actor");
  expect_run("vedette show town.vdt -o - | cmp - out && ! ls -A | grep vedette", 0, NULL, NULL);
  expect_run("vedette show town.vdt -o ./town.vdt", 2, NULL, "it is the trace");
  expect_run("vedette show town.vdt -o none/out", 2, NULL, "cannot write none/out");
}

Test(filter, an_interrupted_run_leaves_no_file) {
  expect_run("mkdir to; mkfifo in; \"$VEDETTE\" show in -o to/out & exec 3>in; "
             "ls -A to; kill $!; wait $! 2>/dev/null; [ $? = 3 ] && rmdir to",
             0, ".vedette-", "to/out is not written");
}

Test(filter, options_that_contradict_are_refused) {
  expect_run("vedette show town.vdt --format svg", 2, NULL, "--format takes text, jsonl");
  expect_run("vedette show town.vdt --format jsonl --stats", 2, NULL, "cannot be combined");
  expect_run("vedette show town.vdt --declarations --range 2", 2, NULL, "cannot be combined");
}

Test(filter, json_is_one_object) {
  expect_run("vedette show town.vdt --json --times --range 9..10", 0, "\"verb\":\"tick\"", NULL);
  expect_json("events", "2");
  cr_expect_eq(json_array_size(json_object_get(printed_json(), "trace")), 4);
  expect_run("vedette show town.vdt --json --range 30", 0, "[]", "none of");
  expect_json("events", "0");
  expect_run("vedette show town.vdt --json --declarations", 0, "actor Till", NULL);
  expect_json("verdict", "\"pass\"");
}
