/* What a parent's policy does about a failure. */
#include <string.h>

#include "rehearsal.h"

#define SECOND VD_SECONDS(1)

static vd_policy policy;
static Puppet_ref children[2];

static void raise_children(vd_ctx *cx, Puppet *self, int64_t value) {
  introduce(cx, self, 0);
  OK(vd_supervise(cx, &policy));
  children[0] = spawn(cx, "a", introduce);
  children[1] = spawn(cx, "b", introduce);
}

static Puppet_ref begin_family(vd_policy chosen) {
  policy = chosen;
  begin();
  const Puppet_ref parent = spawn(host, "p", raise_children);
  EXPECT("init /p, init /p/a, init /p/b");
  return parent;
}

static void fail(Puppet_ref puppet) {
  run(host, puppet, break_down, 0);
}

static void fail_and_go_on(vd_ctx *cx, Puppet *self, int64_t value) {
  char reason[] = "first\n";
  OK(vd_fail(cx, reason));
  reason[0] = 'x';
  OK(vd_fail(cx, "second"));
  record("went on");
}

Test(supervision, with_no_policy_it_stops_when_the_turn_ends_for_its_first_reason) {
  hears_failures = true;
  begin();
  const Puppet_ref puppet = spawn(host, "a", introduce);
  run(host, puppet, fail_and_go_on, 0);
  OK(Puppet_send_note(host, puppet, 1));
  EXPECT("init /a, went on, /a failed: first\\n; it stops, fini /a");
  cr_assert(counters().failures == 1 && counters().restarts == 0 && counters().dead_letters == 1);
  end();
}

Test(supervision, a_parent_hears_unasked_of_a_failure_but_not_of_a_stop) {
  const Puppet_ref parent = begin_family((vd_policy){0});
  fail(children[0]);
  EXPECT("fini /p/a, /p hears failed: oops");
  cr_assert_eq(((Puppet *)vd_state(host, parent.any))->count, value_of(children[0]));
  OK(vd_stop(host, children[1].any));
  EXPECT("fini /p/b");
  end();
}

Test(supervision, one_for_one_restarts_only_the_child_that_failed) {
  begin_family((vd_policy){.on_failure = VD_RESTART});
  hears_failures = true;
  fail(children[0]);
  EXPECT("/p/a failed: oops; it restarts, fini /p/a, init /p/a");
  cr_assert(counters().failures == 1 && counters().restarts == 1 && counters().stops == 0);
  end();
}

Test(supervision, one_for_all_restarts_a_sibling_before_its_next_message) {
  begin_family((vd_policy){.on_failure = VD_RESTART, .one_for_all = true});
  fail(children[0]);
  OK(Puppet_send_note(host, children[1], 1));
  EXPECT("fini /p/a, init /p/a, fini /p/b, init /p/b, note 1");
  cr_assert(counters().failures == 1 && counters().restarts == 2);
  end();
}

Test(supervision, one_for_all_shares_one_limit_and_stops_them_all_past_it) {
  begin_family((vd_policy){.on_failure = VD_RESTART, .one_for_all = true, .max_restarts = 1});
  fail(children[0]);
  settle();
  fail(children[1]);
  EXPECT("fini /p/b, fini /p/a, /p hears failed: oops");
  end();
}

Test(supervision, one_for_all_shares_its_back_off) {
  begin_family((vd_policy){.on_failure = VD_RESTART, .one_for_all = true, .backoff = SECOND});
  fail(children[0]);
  EXPECT("fini /p/a, fini /p/b");
  EXPECT_IN(SECOND - 1, "");
  OK(vd_advance(host, 1));
  cr_assert_eq(counters().restarts, 2);
  end();
}

Test(supervision, each_call_of_vd_supervise_makes_a_group_of_its_own) {
  begin();
  const Puppet_ref before = spawn(host, "before", introduce);
  const vd_policy all = {.on_failure = VD_RESTART, .one_for_all = true};
  const Puppet_ref first = spawn_under(all, "first");
  spawn_under(all, "second");
  const Puppet_ref after = spawn(host, "after", introduce);
  settle();
  fail(first);
  fail(before);
  fail(after);
  EXPECT("fini /first, init /first, fini /before, fini /after");
  end();
}

static void use_up_restarts(Puppet_ref puppet, int count) {
  const uint64_t before = counters().restarts;
  for (int i = 0; i < count; i++)
    fail(puppet);
  settle();
  cr_assert_eq(counters().restarts - before, (uint64_t)count);
}

Test(supervision, by_default_each_child_may_restart_ten_times_in_ten_seconds) {
  begin_family((vd_policy){.on_failure = VD_RESTART});
  EXPECT_IN(3 * SECOND, "");
  use_up_restarts(children[0], 10);
  use_up_restarts(children[1], 10);
  EXPECT_IN(10 * SECOND - 1, "");
  hears_failures = true;
  fail(children[0]);
  EXPECT("/p/a failed: oops; it has restarted too often, so it stops, fini /p/a, "
         "/p hears failed: oops");
  EXPECT_IN(1, "");
  use_up_restarts(children[1], 10);
  end();
}

Test(supervision, restarts_can_be_unlimited) {
  begin_family((vd_policy){.on_failure = VD_RESTART, .max_restarts = VD_UNLIMITED});
  use_up_restarts(children[0], 100);
  end();
}

static void expect_back_off(vd_duration wait) {
  fail(children[0]);
  EXPECT("fini /p/a");
  EXPECT_AFTER(wait, "init /p/a");
}

Test(supervision, back_off_doubles_up_to_its_most_until_the_child_lasts_a_period) {
  begin_family((vd_policy){.on_failure = VD_RESTART, .backoff = SECOND, .max_backoff = 5 * SECOND});
  expect_back_off(SECOND);
  expect_back_off(2 * SECOND);
  expect_back_off(4 * SECOND);
  EXPECT_IN(10 * SECOND - 1, "");
  expect_back_off(5 * SECOND);
  EXPECT_IN(10 * SECOND, "");
  expect_back_off(SECOND);
  end();
}

Test(supervision, back_off_is_at_most_thirty_seconds_by_default) {
  begin_family((vd_policy){.on_failure = VD_RESTART, .backoff = 20 * SECOND});
  expect_back_off(20 * SECOND);
  expect_back_off(30 * SECOND);
  end();
}

Test(supervision, escalation_fails_the_parent_with_the_whole_story) {
  const Puppet_ref parent = begin_family((vd_policy){.on_failure = VD_ESCALATE});
  run(host, spawn(host, "w", listen_for_notices), watch, value_of(parent));
  settle();
  fail(children[0]);
  EXPECT("fini /p/a, fini /p/b, fini /p, /w hears failed: /p/a failed: oops");
  cr_assert_eq(counters().failures, 2);
  end();
}

Test(supervision, past_the_limit_it_can_escalate_to_a_parent_that_restarts_afresh) {
  policy = (vd_policy){.on_failure = VD_RESTART, .max_restarts = 1, .past_limit = VD_ESCALATE};
  begin();
  OK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART}));
  spawn(host, "p", raise_children);
  settle();
  for (int round = 0; round < 2; round++) {
    use_up_restarts(children[0], 1);
    fail(children[0]);
    EXPECT("fini /p/a, fini /p/b, fini /p, init /p, init /p/a, init /p/b");
  }
  end();
}

static void stall_on(vd_ctx *cx, Puppet *self, int64_t callee) {
  OK(Puppet_call_stall(cx, puppet_of(callee), VD_FOREVER, record_stall, 1));
}

Test(supervision, the_policy_acts_while_the_parent_is_held_by_the_child_that_fails) {
  const Puppet_ref parent = begin_family((vd_policy){.on_failure = VD_RESTART});
  run(host, parent, stall_on, value_of(children[0]));
  EXPECT("stalled");
  fail(children[0]);
  EXPECT("fini /p/a, init /p/a, 1: VD_EUNKNOWN");
  end();
}

Test(supervision, the_policy_acts_while_the_parent_is_in_a_long_turn) {
  policy = (vd_policy){.on_failure = VD_RESTART};
  begin_with((vd_config){.threads = 2});
  run(host, spawn(host, "p", raise_children), block, 0);
  await_entry("blocked");
  fail(children[0]);
  OK(Puppet_wait_note(host, children[0], 1, PATIENTLY));
  cr_assert_eq(counters().restarts, 1);
  unblock();
  end();
}

static void fail_in_init(vd_ctx *cx, Puppet *self, int64_t value) {
  introduce(cx, self, 0);
  break_down(cx, self, 0);
}

Test(supervision, an_init_that_always_fails_uses_up_the_limit_and_takes_no_mail) {
  begin();
  OK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART, .max_restarts = 1}));
  FAILS(Puppet_wait_note(host, spawn(host, "a", fail_in_init), 1, VD_FOREVER), VD_EDEAD);
  EXPECT("init /a, fini /a, init /a, fini /a");
  end();
}

Test(supervision, a_failed_start_does_not_leave_its_name_taken) {
  begin();
  OK(vd_join(host, spawn(host, "a", fail_in_init).any, VD_FOREVER));
  spawn_under((vd_policy){.on_failure = VD_RESTART}, "a");
  EXPECT("init /a, fini /a, init /a");
  end();
}

Test(supervision, bad_policies_and_contexts_are_refused) {
  begin();
  FAILS(vd_fail(host, "no"), VD_ECONTEXT);
  const vd_policy bad[] = {{.on_failure = VD_ESCALATE},
                           {.past_limit = VD_ESCALATE},
                           {.past_limit = VD_RESTART},
                           {.on_failure = (vd_directive)3},
                           {.period = -1},
                           {.backoff = -1},
                           {.max_backoff = -1}};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    FAILS(vd_supervise(host, &bad[i]), VD_EINVAL);
  end();
}

static void record_dead_letter(const vd_dead_letter *letter, void *data) {
  cr_assert(vd_ref_equal(letter->to, ((Puppet_ref *)data)->any));
  record("dead %s.%s", letter->protocol, letter->message);
}

Test(supervision, dead_letters_are_counted_and_named_whether_they_waited_or_came_late) {
  Puppet_ref puppet;
  begin_with((vd_config){.dead_letter = record_dead_letter, .dead_letter_data = &puppet});
  puppet = spawn(host, "a", NULL);
  OK(Puppet_send_draw(host, puppet, 1));
  fail(puppet);
  OK(Puppet_send_give(host, puppet, buffer_of("unread")));
  EXPECT("dead Puppet.draw, dead Puppet.give");
  OK(Puppet_send_note(host, puppet, 1));
  EXPECT("dead Puppet.note");
  cr_assert_eq(counters().dead_letters, 3);
  end();
}

static void fail_and_stop(vd_ctx *cx, Puppet *self, int64_t value) {
  break_down(cx, self, 0);
  OK(vd_stop(cx, vd_self(cx)));
}

Test(supervision, a_stop_in_the_same_turn_overrules_the_policy_but_does_not_hide_the_failure) {
  begin_family((vd_policy){.on_failure = VD_RESTART, .one_for_all = true});
  hears_failures = true;
  run(host, children[0], fail_and_stop, 0);
  EXPECT("/p/a failed: oops; it stops, fini /p/a, /p hears failed: oops");
  cr_assert_eq(counters().failures, 1);
  end();
}

static void record_slowly(const vd_report *report, void *data) {
  sleep_for(VD_MILLISECONDS(20));
  record("%s", report->kind);
}

Test(supervision, the_caller_of_a_failing_turn_hears_only_once_the_policy_has_acted) {
  begin_with((vd_config){.threads = 2, .report = record_slowly});
  FAILS(Puppet_wait_run(host, spawn(host, "a", NULL), break_down, 0, PATIENTLY), VD_EUNKNOWN);
  EXPECT_NEWS("failure");
  spawn(host, "a", NULL);
  end();
}
