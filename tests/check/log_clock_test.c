/* Deadlines on the clock of a log. */
#include "tests/check/journal.h"

TestSuite(log_clock, .fini = clear_journal);

#define EVENTS                                                              \
  "event ask(id: int, at: time<ms>); event answer(id: int, at: time<ms>)\n" \
  "event beat(at: time<s>); event hint(id: int); event look\n"

static const char owed[] =
    EVENTS "spec S {\n"
           "  var owed: bag<int>; var seen: bag<int>\n"
           "  on ask(id, _) { owed += id }; on hint(id) { owed += id }\n"
           "  on answer(id, _) { take owed[id] }\n"
           "  on look { seen = owed; seen += 0; for id in owed { owed -= 9 } }\n"
           "  eventually empty owed within 2s\n"
           "}";

static const char pending[] = EVENTS "spec S each (id: int) {\n"
                                     "  state Idle { on ask(id, _) -> Asked }\n"
                                     "  state Asked pending within 2s {\n"
                                     "    on answer(id, _) -> Idle\n"
                                     "    on ask(id, _) -> Asked\n"
                                     "    on hint(id)\n"
                                     "  }\n"
                                     "}";

Test(log_clock, exactly_at_the_deadline_is_in_time) {
  open_journal(owed, 0);
  log_records("ask 1 1000; answer 1 3000");
  cr_expect_eq(close_journal(true), VD_EXIT_PASS);
}

Test(log_clock, a_late_answer_is_one_violation) {
  open_journal(owed, 0);
  log_records("ask 1 1000; ask 2 1500; answer 1 3001; beat 4; beat 9");
  close_journal(true);
  cr_expect_str_eq(outline(), "3 obligation since 1; 4 obligation since 2");
}

Test(log_clock, an_answer_meets_the_oldest_copy) {
  open_journal(owed, 0);
  log_records("ask 1 0; ask 1 1500; answer 1 1900; beat 3; beat 4");
  cr_expect_str_eq(outline(), "5 obligation since 2");
}

Test(log_clock, the_clock_never_goes_back) {
  open_journal(owed, 0);
  log_records("beat 10; ask 1 0; hint 2; beat 12; beat 13");
  cr_expect_str_eq(outline(), "5 obligation since 2; 5 obligation since 3");
}

Test(log_clock, what_is_opened_before_any_time_dates_from_the_first) {
  open_journal(owed, 0);
  log_records("hint 1; beat 100; beat 102; beat 103");
  cr_expect_str_eq(outline(), "4 obligation since 1");
}

Test(log_clock, with_no_time_at_all_a_deadline_is_not_known) {
  open_journal("event a; event b\n"
               "spec S { state A { on a -> B }; state B pending within 1s { on b -> A } }",
               0);
  log_records("a; b");
  cr_expect_eq(close_journal(true), VD_EXIT_INCONCLUSIVE);
  cr_expect_str_eq(outline(), "0 untimed");
}

Test(log_clock, removing_from_a_missing_key_opens_no_deadline) {
  open_journal("event a\n"
               "spec S { var m: map<int, set<int>>; eventually empty m within 1s\n"
               "  on a { m[1] -= 2 } }",
               0);
  log_records("a");
  cr_expect_eq(close_journal(true), VD_EXIT_PASS);
}

Test(log_clock, a_copy_of_a_collection_owes_nothing) {
  open_journal(owed, 0);
  log_records("ask 1 0; ask 9 0; ask 2 0; look; answer 1 5; beat 3");
  close_journal(true);
  cr_expect_str_eq(outline(), "6 obligation since 3");
}

Test(log_clock, only_a_transition_restarts_a_state) {
  open_journal(pending, 0);
  log_records("ask 1 0; ask 2 0; ask 1 1500; hint 2; beat 3; beat 4; answer 1 4000");
  cr_expect_str_eq(outline(), "5 obligation since 2 id = 2; 6 obligation since 3 id = 1");
}

Test(log_clock, in_a_cut_log_only_a_passed_deadline_is_a_violation) {
  open_journal(pending, 0);
  log_records("ask 1 0; beat 1");
  cr_expect_eq(close_journal(false), VD_EXIT_INCONCLUSIVE);
  open_journal(pending, 0);
  log_records("ask 1 0; beat 3");
  cr_expect_eq(close_journal(false), VD_EXIT_VIOLATION);
}

Test(log_clock, an_entry_of_a_queue_keeps_its_deadline_through_an_assignment) {
  open_journal(EVENTS "spec S {\n"
                      "  var owed: queue<int>; eventually empty owed within 2s\n"
                      "  on ask(id, _) { owed += id }\n"
                      "  on hint(id) {\n"
                      "    var rest: queue<int> = [9]\n"
                      "    for other in owed { if other != id { rest += other } }\n"
                      "    owed = rest\n"
                      "  }\n"
                      "  on look { let same = owed; owed = same }\n"
                      "}",
               0);
  log_records("ask 1 0; ask 2 0; ask 1 500; beat 2; hint 2; look; beat 3; look; beat 9");
  close_journal(true);
  cr_expect_str_eq(outline(), "7 obligation since 1; 7 obligation since 3; 9 obligation since 5");
}

Test(log_clock, what_is_left_open_dates_from_the_first_of_its_pending_states) {
  static const char stages[] =
      EVENTS "spec S each (id: int) {\n"
             "  state Idle { on ask(id, _) -> Asked }\n"
             "  state Asked pending { on hint(id) -> Hinted; on ask(id, _) -> Asked }\n"
             "  state Hinted pending within 2s { on ask(id, _) -> Asked }\n"
             "}";
  open_journal(stages, 0);
  log_records("ask 1 0; ask 2 0; ask 3 0; hint 3; ask 2 0; beat 3; hint 1");
  close_journal(true);
  cr_expect_str_eq(outline(), "6 obligation since 4 id = 3; 7 obligation since 1 id = 1; "
                              "7 obligation since 2 id = 2");
}
