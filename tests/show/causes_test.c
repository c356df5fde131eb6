/* `vedette show --causes`. */
#include <criterion/criterion.h>

#include "tests/show/scenes.h"

TestSuite(causes, .init = enter_scenes, .fini = leave_shell);

Test(causes, a_first_event_follows_its_create) {
  expect_numbers("town.vdt --causes 1", "1");
  expect_numbers("town.vdt --causes 6", "1 4 6");
}

Test(causes, a_lookup_follows_the_publish_that_it_found) {
  expect_numbers("town.vdt --causes 8", "1 2 4 6 8");
  expect_numbers("service.vdt --causes 5", "1 3 5");
}

Test(causes, a_react_follows_its_emit_but_not_the_rest_of_that_turn) {
  expect_numbers("town.vdt --causes 11", "1 2 4 6 7 8 9 11");
}

Test(causes, a_resume_follows_its_reply) {
  expect_numbers("town.vdt --causes 15", "1 2 4 6 7 8 9 10 11 12 15");
}

Test(causes, a_resume_of_an_early_format_follows_its_callee) {
  expect_numbers(TRACE_TESTS "/version-2.vdt --causes 9", "1 2 3 5 6 7 8 9");
}

Test(causes, a_dead_letter_follows_its_emit_and_the_stop) {
  expect_numbers("town.vdt --causes 18", "1 2 3 18");
  expect_numbers("town.vdt --causes 19", "1 2 3 4 6 7 8 9 11 12 13 14 17 18 19");
}

Test(causes, a_notice_follows_the_stop) {
  expect_numbers("town.vdt --causes 21 --range 12..", "12 13 20 21");
  expect_numbers("town.vdt --causes 22 --range 12..", "12 13 14 17 20 21 22");
}

Test(causes, they_combine_with_filters_and_come_from_a_pipe) {
  expect_numbers("town.vdt --causes 15 --actor /mallet", "2 8 9 10 11 12 15");
  expect_run("cat town.vdt | vedette show - --causes 6", 0, "     6  publish", NULL);
}

Test(causes, the_event_must_exist) {
  expect_run("vedette show town.vdt --causes 24", 2, NULL, "no event 24: the trace has 23");
  expect_run("vedette show town.vdt --causes 0", 2, NULL, "the number of an event");
}

Test(causes, they_reach_across_a_long_trace) {
  record_crowd("crowd.vdt");
  expect_run("vedette show crowd.vdt --causes 140005 | cut -c 1-6 | tr -d '\\n'", 0,
             "     1     2     3140005", NULL);
}

/* Long enough that the notes move to a file. All but the reacts of /a are causes of the last. */
Test(causes, they_are_kept_in_a_temporary_file) {
  record_rally("rally.vdt", 400000);
  expect_run("vedette show rally.vdt --causes 1600002 --stats --json", 0, "{", NULL);
  expect_json("events", "1200002");
  expect_run("TMPDIR=none vedette show rally.vdt --causes 1600002", 2, NULL, "temporary file");
}
