/* A disabled message waits, and after each turn the oldest enabled one goes first. */
#include "puppet.h"

static vd_ctx *host;
static Puppet_ref puppet;

static void set_up(void) {
  host = start(2);
  puppet = spawn(host, "puppet", NULL);
}

TestSuite(constraints, .init = set_up);

static void expect_journal(const char *expected) {
  finish(host);
  cr_assert_str_eq(journal(), expected);
}

Test(constraints, a_disabled_message_is_overtaken_and_then_goes_ahead_of_newer_mail) {
  OK(Puppet_send_draw(host, puppet, 5));
  OK(Puppet_send_note(host, puppet, 1));
  OK(Puppet_send_fund(host, puppet, 5));
  OK(Puppet_send_note(host, puppet, 2));
  expect_journal("note 1, draw 5, note 2");
}

Test(constraints, each_waiting_message_is_tested_and_keeps_its_place) {
  OK(Puppet_send_draw(host, puppet, 9));
  OK(Puppet_send_draw(host, puppet, 3));
  OK(Puppet_send_draw(host, puppet, 8));
  OK(Puppet_send_draw(host, puppet, 2));
  OK(Puppet_send_fund(host, puppet, 5));
  OK(Puppet_send_fund(host, puppet, 17));
  expect_journal("draw 3, draw 2, draw 9, draw 8");
}

Test(constraints, the_oldest_goes_first_across_kinds) {
  OK(Puppet_send_queue(host, puppet, 1));
  OK(Puppet_send_borrow(host, puppet, 2));
  OK(Puppet_send_draw(host, puppet, 3));
  OK(Puppet_send_queue(host, puppet, 4));
  OK(Puppet_send_draw(host, puppet, 5));
  OK(Puppet_send_fund(host, puppet, 15));
  expect_journal("queue 1, borrow 2, draw 3, queue 4, draw 5");
}

Test(constraints, in_order_an_enabled_message_waits_behind_an_older_one) {
  OK(Puppet_send_fund(host, puppet, 2));
  OK(Puppet_send_queue(host, puppet, 9));
  OK(Puppet_send_queue(host, puppet, 1));
  OK(Puppet_send_note(host, puppet, 0));
  OK(Puppet_send_fund(host, puppet, 8));
  expect_journal("note 0, queue 9, queue 1");
}

Test(constraints, in_order_the_cost_is_constant_however_many_wait) {
  enum { COUNT = 100000 };
  run(host, puppet, keep_quiet, 0);
  int errors = 0;
  for (int i = 0; i < COUNT; i++)
    errors += Puppet_send_queue(host, puppet, 1);
  for (int i = 0; i < COUNT; i++)
    errors += Puppet_send_fund(host, puppet, 1);
  OK(errors);
  expect_journal("");
  cr_assert_leq(constraint_tests, 2L * COUNT + 1);
}

Test(constraints, a_withdrawn_call_frees_those_behind_it_in_order) {
  OK(Puppet_send_fund(host, puppet, 1));
  FAILS(Puppet_wait_queue(host, puppet, 9, VD_MILLISECONDS(5)), VD_EWITHDRAWN);
  OK(Puppet_wait_queue(host, puppet, 1, PATIENTLY));
  OK(Puppet_send_fund(host, puppet, 9));
  expect_journal("queue 1");
}

static void ask_too_much_then_little(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_ask_queue(cx, puppet, 9, VD_MILLISECONDS(20), NULL, 0));
  OK(Puppet_send_queue(cx, puppet, 0));
}

Test(constraints, they_are_freed_with_no_further_mail) {
  spawn(host, NULL, ask_too_much_then_little);
  await_entry("queue 0");
  expect_journal("queue 0");
}

Test(constraints, finishing_reports_what_is_left_stuck) {
  OK(Puppet_send_draw(host, puppet, 1));
  OK(Puppet_send_draw(host, puppet, 2));
  OK(Puppet_send_queue(host, puppet, 3));
  expect_journal("the run ended with messages stuck at /puppet: 2 draw disabled, 1 queue disabled");
}
