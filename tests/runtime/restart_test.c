/* What a restart keeps and ends, and what may overtake it. */
#include <string.h>

#include "rehearsal.h"

#define SECOND VD_SECONDS(1)

static const vd_policy at_once = {.on_failure = VD_RESTART};
static const vd_policy in_a_second = {.on_failure = VD_RESTART, .backoff = SECOND};

static Puppet_ref begin_under(vd_policy policy) {
  begin();
  const Puppet_ref puppet = spawn_under(policy, "a");
  EXPECT("init /a");
  return puppet;
}

static void spawn_unnamed(vd_ctx *cx, Puppet *self, int64_t value) {
  self->count = value_of(spawn(cx, NULL, introduce));
}

static Puppet *state_of(Puppet_ref puppet) {
  return vd_state(host, puppet.any);
}

Test(restart, it_stops_the_children_first_and_keeps_their_count) {
  const Puppet_ref puppet = begin_under(at_once);
  run(host, puppet, spawn_unnamed, 0);
  EXPECT("init /a/#1");
  run(host, puppet, break_down, 0);
  run(host, puppet, spawn_unnamed, 0);
  EXPECT("fini /a/#1, fini /a, init /a, init /a/#2");
  end();
}

static void supervise(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(vd_supervise(cx, &at_once));
}

Test(restart, it_zeroes_the_state_and_ends_the_policy) {
  const Puppet_ref puppet = begin_under(at_once);
  OK(Puppet_send_fund(host, puppet, 5));
  run(host, puppet, supervise, 0);
  run(host, puppet, break_down, 0);
  run(host, puppet, spawn_unnamed, 0);
  settle();
  cr_assert_eq(state_of(puppet)->funds, 0);
  run(host, puppet_of(state_of(puppet)->count), break_down, 0);
  EXPECT("fini /a/#1, /a hears failed: oops");
  end();
}

Test(restart, a_second_failure_loses_none_of_the_backlog) {
  const Puppet_ref puppet = begin_under(in_a_second);
  OK(Puppet_send_queue(host, puppet, 1));
  OK(Puppet_send_draw(host, puppet, 2));
  run(host, puppet, break_down, 0);
  OK(Puppet_send_note(host, puppet, 1));
  run(host, puppet, break_down, 0);
  OK(Puppet_send_note(host, puppet, 2));
  OK(Puppet_send_queue(host, puppet, 3));
  EXPECT("fini /a");
  EXPECT_AFTER(SECOND, "init /a, note 1, fini /a");
  OK(Puppet_send_note(host, puppet, 3));
  OK(Puppet_send_fund(host, puppet, 6));
  EXPECT_AFTER(2 * SECOND, "init /a, note 2, note 3, queue 1, draw 2, queue 3");
  cr_assert_eq(counters().dead_letters, 0);
  end();
}

static atomic_long next_expected;

static void count_and_fail(vd_ctx *cx, Puppet *self, int64_t value) {
  if (value != next_expected++)
    record("out of order");
  if (value % 7 == 0)
    break_down(cx, self, 0);
}

static void send_many(vd_ctx *cx, Puppet *self, int64_t target) {
  for (int i = 0; i < 1000; i++)
    run(cx, puppet_of(target), count_and_fail, i);
}

Test(restart, failures_amid_packed_messages_lose_and_repeat_none) {
  begin_with((vd_config){.threads = 2});
  OK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART, .max_restarts = VD_UNLIMITED}));
  run(host, spawn(host, NULL, NULL), send_many, value_of(spawn(host, NULL, NULL)));
  end();
  EXPECT_NEWS("");
  cr_assert_eq(next_expected, 1000);
}

static void fund_at_init(vd_ctx *cx, Puppet *self, int64_t value) {
  self->funds = value;
}

Test(restart, a_disabled_message_that_the_new_state_enables_goes_first) {
  begin();
  OK(vd_supervise(host, &at_once));
  Puppet_ref puppet;
  OK(Puppet_spawn(host, NULL, fund_at_init, 5, &puppet));
  OK(Puppet_send_draw(host, puppet, 4));
  OK(Puppet_send_draw(host, puppet, 3));
  run(host, puppet, break_down, 0);
  OK(Puppet_send_note(host, puppet, 1));
  EXPECT("draw 4, draw 3, note 1");
  end();
}

Test(restart, a_call_waits_through_the_back_off_or_times_out) {
  const Puppet_ref puppet = begin_under(in_a_second);
  FAILS(Puppet_wait_run(host, puppet, break_down, 0, VD_FOREVER), VD_EUNKNOWN);
  FAILS(Puppet_wait_note(host, puppet, 1, SECOND / 2), VD_EWITHDRAWN);
  OK(Puppet_wait_note(host, puppet, 2, SECOND));
  cr_assert_eq(vd_now(host), SECOND);
  EXPECT("fini /a, init /a, note 2");
  end();
}

static void refuse_new_business(vd_ctx *cx, Puppet *self, int64_t value) {
  FAILS(Puppet_spawn(cx, NULL, NULL, 0, NULL), VD_ECANCELED);
  FAILS(Puppet_ask_note(cx, Puppet_self(cx), 0, SECOND, NULL, 0), VD_ECANCELED);
  FAILS(Puppet_after_note(cx, Puppet_self(cx), 0, SECOND, NULL), VD_ECANCELED);
  FAILS(vd_watch(cx, vd_self(cx)), VD_ECANCELED);
  FAILS(vd_supervise(cx, NULL), VD_ECANCELED);
  FAILS(vd_fail(cx, "again"), VD_ECANCELED);
  OK(Puppet_send_note(cx, Puppet_self(cx), 7));
}

static void record_give(vd_ctx *cx, void *self, int status, const Puppet_give_result *result,
                        uint64_t tag) {
  record_status(cx, self, status, result, tag);
}

static void call_and_fail(vd_ctx *cx, Puppet *self, int64_t callee) {
  self->at_fini = refuse_new_business;
  OK(Puppet_call_give(cx, puppet_of(callee), buffer_of("gift"), SECOND, record_give, 1));
  OK(Puppet_ask_draw(cx, puppet_of(callee), 1, SECOND, record_status, 2));
  break_down(cx, self, 0);
}

Test(restart, its_own_calls_are_cancelled_once_and_its_fini_may_only_send) {
  const Puppet_ref puppet = begin_under(at_once);
  run(host, puppet, call_and_fail, value_of(spawn(host, NULL, NULL)));
  EXPECT_IN(2 * SECOND, "1: VD_ECANCELED, 2: VD_ECANCELED, init /a, note 7");
  end();
}

Test(restart, an_answer_that_comes_while_its_children_stop_is_not_for_the_next_incarnation) {
  const Puppet_ref puppet = begin_under(at_once);
  run(host, puppet, spawn_unnamed, 0);
  settle();
  run(host, puppet, call_and_fail, value_of(spawn(host, NULL, NULL)));
  EXPECT_IN(2 * SECOND, "fini /a/#1, 1: VD_ECANCELED, 2: VD_ECANCELED, init /a, note 7");
  end();
}

static Puppet_stall_promise old_promise;

static void answer_late(vd_ctx *cx, Puppet *self, int64_t value) {
  record("%s", vd_error_name(Puppet_reply_stall(cx, old_promise, 1)));
}

Test(restart, a_promise_of_the_last_incarnation_is_spent) {
  const Puppet_ref puppet = begin_under(at_once);
  OK(Puppet_send_stall(host, puppet));
  EXPECT("stalled");
  old_promise = state_of(puppet)->promise;
  run(host, puppet, break_down, 0);
  run(host, puppet, answer_late, 0);
  EXPECT("fini /a, init /a, VD_EPROMISE");
  end();
}

Test(restart, a_stop_overtakes_the_back_off_with_no_second_fini) {
  const Puppet_ref puppet = begin_under(in_a_second);
  run(host, spawn(host, "w", listen_for_notices), watch, value_of(puppet));
  run(host, puppet, break_down, 0);
  OK(Puppet_send_give(host, puppet, buffer_of("unread")));
  EXPECT("fini /a");
  OK(vd_stop(host, puppet.any));
  EXPECT_IN(2 * SECOND, "/w hears stopped");
  cr_assert_eq(counters().dead_letters, 1);
  end();
}

static Puppet_ref elder;

static void stop_elder(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(vd_stop(cx, elder.any));
}

static void stop_elder_at_fini(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_fini = stop_elder;
}

static void spawn_rebel(vd_ctx *cx, Puppet *self, int64_t value) {
  spawn(cx, NULL, stop_elder_at_fini);
}

Test(restart, a_stop_overtakes_it_while_the_children_stop) {
  elder = begin_under(at_once);
  run(host, elder, spawn_rebel, 0);
  run(host, elder, break_down, 0);
  EXPECT("fini /a");
  cr_assert_null(state_of(elder));
  end();
}

Test(restart, finishing_does_not_wait_for_the_back_off) {
  const Puppet_ref puppet = begin_under(in_a_second);
  run(host, puppet, break_down, 0);
  OK(Puppet_send_note(host, puppet, 1));
  end();
  EXPECT_NEWS("fini /a, the run ended with messages stuck at /a: 1 note behind its restart");
}

/* The ways in which a callee can end. `parent` has spawned `callee` and `sibling`. */
static Puppet_ref parent;
static Puppet_ref callee;
static Puppet_ref sibling;
static vd_policy family_policy;

static void raise_pair(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(vd_supervise(cx, &family_policy));
  callee = spawn(cx, NULL, NULL);
  sibling = spawn(cx, NULL, NULL);
}

static void stop_self(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(vd_stop(cx, vd_self(cx)));
}

static void ask_twice(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_ask_stall(cx, callee, VD_SECONDS(3600), record_stall, 1));
  OK(Puppet_ask_draw(cx, callee, 1, VD_SECONDS(3600), record_status, 2));
}

Test(restart, no_way_of_ending_leaves_a_caller_to_wait_out_its_timeout) {
  const char *const stopped = "1: VD_EUNKNOWN, 2: VD_EDEAD";
  const char *const restarted = "1: VD_EUNKNOWN";
  const vd_policy all_restart = {.on_failure = VD_RESTART, .one_for_all = true, .backoff = SECOND};
  const struct {
    vd_policy of_parent;
    vd_policy of_callee;
    const Puppet_ref *who;
    act *does;
    const char *outcomes;
  } ways[] = {
      {{0}, {0}, &callee, stop_self, stopped},
      {{0}, {0}, &callee, break_down, stopped},
      {{0}, {0}, &parent, stop_self, stopped},
      {{0}, {0}, &parent, break_down, stopped},
      {in_a_second, at_once, &parent, break_down, stopped},
      {{0}, {.on_failure = VD_ESCALATE}, &callee, break_down, stopped},
      {{0}, {.on_failure = VD_ESCALATE}, &sibling, break_down, stopped},
      {{0}, {.one_for_all = true}, &sibling, break_down, stopped},
      {{0}, at_once, &callee, break_down, restarted},
      {{0}, in_a_second, &callee, break_down, restarted},
      {{0}, all_restart, &sibling, break_down, restarted},
  };
  begin();
  const Puppet_ref caller = spawn(host, NULL, NULL);
  for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
    family_policy = ways[i].of_callee;
    OK(vd_supervise(host, &ways[i].of_parent));
    parent = spawn(host, NULL, raise_pair);
    settle();
    run(host, caller, ask_twice, 0);
    EXPECT("stalled");
    run(host, *ways[i].who, ways[i].does, 0);
    EXPECT(ways[i].outcomes);
    OK(vd_stop(host, parent.any));
    EXPECT(ways[i].outcomes == restarted ? "2: VD_EDEAD" : "");
  }
  end();
}

static void fail_after(vd_ctx *cx, void *self, int status, const void *result, uint64_t tag) {
  break_down(cx, self, 0);
}

static void call_and_fail_after(vd_ctx *cx, Puppet *self, int64_t target) {
  OK(Puppet_call_fund(cx, puppet_of(target), 1, VD_FOREVER, fail_after, 0));
}

Test(restart, failing_in_a_continuation_fails_the_call_that_it_was_serving) {
  const Puppet_ref puppet = begin_under(at_once);
  const int64_t target = value_of(spawn(host, NULL, NULL));
  FAILS(Puppet_wait_run(host, puppet, call_and_fail_after, target, VD_FOREVER), VD_EUNKNOWN);
  EXPECT("fini /a, init /a");
  end();
}

Test(restart, a_stop_during_its_fini_spares_it_another_init) {
  elder = begin_under(at_once);
  run(host, elder, stop_elder_at_fini, 0);
  run(host, elder, break_down, 0);
  EXPECT("");
  cr_assert_null(state_of(elder));
  end();
}

static void block_at_fini(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_fini = block;
}

Test(restart, a_sibling_that_fails_during_its_fini_does_not_make_it_restart_twice) {
  begin_with((vd_config){.threads = 2});
  OK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART, .one_for_all = true}));
  const Puppet_ref slow = spawn(host, NULL, NULL);
  const Puppet_ref quick = spawn(host, NULL, NULL);
  run_now(host, slow, block_at_fini, 0);
  run(host, quick, break_down, 0);
  await_entry("blocked");
  run(host, quick, break_down, 0);
  run_now(host, quick, NULL, 0);
  unblock();
  run_now(host, slow, NULL, 0);
  cr_assert_eq(counters().restarts, 3);
  end();
}

Test(restart, no_state_is_left_to_see_during_the_back_off) {
  const Puppet_ref puppet = begin_under(in_a_second);
  OK(Puppet_send_fund(host, puppet, 5));
  run(host, puppet, break_down, 0);
  EXPECT("fini /a");
  cr_assert_eq(state_of(puppet)->funds, 0);
  end();
}
