/* Call, ask and wait: holding, promises and timeouts. */
#include <string.h>

#include "puppet.h"

static vd_ctx *host;
static Puppet_ref caller;
static Puppet_ref callee;

static void set_up(void) {
  host = start(2);
  caller = spawn(host, "caller", NULL);
  callee = spawn(host, "callee", NULL);
}

TestSuite(calls, .init = set_up);

static void expect_journal(const char *expected) {
  finish(host);
  cr_assert_str_eq(journal(), expected);
}

static void call_stall(vd_ctx *cx, Puppet *self, int64_t timeout) {
  OK(Puppet_call_stall(cx, callee, timeout, record_stall, 1));
}

static void ask_stall(vd_ctx *cx, Puppet *self, int64_t timeout) {
  OK(Puppet_ask_stall(cx, callee, timeout, record_stall, 1));
}

static void answer(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_reply_stall(cx, self->promise, value));
  FAILS(Puppet_reply_stall(cx, self->promise, value), VD_EPROMISE);
}

Test(calls, a_held_caller_takes_its_continuation_before_other_mail) {
  run(host, caller, call_stall, VD_FOREVER);
  OK(Puppet_send_note(host, caller, 1));
  OK(Puppet_send_note(host, caller, 2));
  await_entry("stalled");
  run(host, callee, answer, 7);
  expect_journal("stalled, 1: 7, note 1, note 2");
}

Test(calls, an_ask_holds_nothing) {
  run_now(host, caller, ask_stall, VD_FOREVER);
  await_entry("stalled");
  OK(Puppet_wait_note(host, caller, 1, PATIENTLY));
  run(host, callee, answer, 7);
  expect_journal("stalled, note 1, 1: 7");
}

static void ask_and_call_twice(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_ask_echo(cx, callee, 10, PATIENTLY, record_echo, 1));
  OK(Puppet_send_note(cx, Puppet_self(cx), 0));
  OK(Puppet_call_echo(cx, callee, 20, PATIENTLY, record_echo, 2));
  OK(Puppet_call_echo(cx, callee, 30, PATIENTLY, record_echo, 3));
}

Test(calls, a_hold_lasts_until_every_call_has_ended_and_defers_asks_too) {
  run(host, caller, ask_and_call_twice, 0);
  finish(host);
  const char *entries = journal();
  cr_assert(strcmp(entries, "2: 20, 3: 30, 1: 10, note 0") == 0 ||
                strcmp(entries, "2: 20, 3: 30, note 0, 1: 10") == 0,
            "%s", entries);
}

static void call_caller(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_call_run(cx, caller, call_stall, VD_FOREVER, VD_FOREVER, record_status, 2));
}

Test(calls, a_message_with_no_result_replies_after_the_held_calls_that_it_made) {
  spawn(host, NULL, call_caller);
  await_entry("stalled");
  run(host, callee, answer, 7);
  expect_journal("stalled, 1: 7, 2: OK");
}

static Puppet_stall_promise borrowed;

static void lend_promise(vd_ctx *cx, Puppet *self, int64_t value) {
  borrowed = self->promise;
}

static void use_borrowed_promise(vd_ctx *cx, Puppet *self, int64_t value) {
  FAILS(Puppet_reply_stall(cx, borrowed, 1), VD_EPROMISE);
  FAILS(Puppet_reply_stall(cx, (Puppet_stall_promise){0}, 1), VD_EPROMISE);
}

Test(calls, only_the_callee_can_use_a_promise) {
  OK(Puppet_send_stall(host, callee));
  run_now(host, callee, lend_promise, 0);
  run_now(host, caller, use_borrowed_promise, 0);
  FAILS(Puppet_reply_stall(host, borrowed, 1), VD_ECONTEXT);
  run_now(host, callee, answer, 0);
  expect_journal("stalled");
}

static void call_note(vd_ctx *cx, Puppet *self, int64_t timeout) {
  OK(Puppet_call_note(cx, callee, 5, timeout, record_status, 1));
}

Test(calls, a_call_that_times_out_while_queued_is_withdrawn_and_never_runs) {
  run(host, callee, block, 0);
  await_entry("blocked");
  run(host, caller, call_note, VD_MILLISECONDS(10));
  FAILS(Puppet_wait_note(host, callee, 6, VD_MILLISECONDS(1)), VD_EWITHDRAWN);
  await_entry("1: ");
  unblock();
  expect_journal("blocked, 1: VD_EWITHDRAWN");
}

Test(calls, a_call_that_times_out_once_started_is_unknown_and_a_late_reply_is_harmless) {
  run(host, caller, call_stall, VD_MILLISECONDS(200));
  await_entry("1: ");
  run_now(host, callee, answer, 7);
  FAILS(Puppet_wait_stall(host, callee, VD_MILLISECONDS(200), NULL), VD_EUNKNOWN);
  run_now(host, callee, answer, 8);
  expect_journal("stalled, 1: VD_EUNKNOWN, stalled");
}

static void check_not_early(vd_ctx *cx, void *state, int status, const void *result, uint64_t due) {
  Puppet *self = state;
  if (status != VD_EWITHDRAWN || now() < (vd_duration)due)
    record("early");
  if (--self->count == 0)
    record("all ended");
}

static void ask_in_vain(vd_ctx *cx, Puppet *self, int64_t left) {
  const vd_duration timeout = VD_MILLISECONDS(left * 37 % 90);
  OK(Puppet_ask_draw(cx, callee, 1, timeout, check_not_early, (uint64_t)(now() + timeout)));
  self->count += self->funds++ == 0 ? left : 0;
  sleep_for(VD_MICROSECONDS(200));
  if (left > 1)
    run(cx, caller, ask_in_vain, left - 1);
}

Test(calls, timeouts_are_never_early_and_each_continuation_runs_once) {
  run(host, caller, ask_in_vain, 200);
  await_entry("all ended");
  expect_journal("all ended");
}

static void call_echo(vd_ctx *cx, Puppet *self, int64_t timeout) {
  OK(Puppet_call_echo(cx, callee, 7, timeout, record_echo, 1));
}

Test(calls, an_answered_timeout_does_not_delay_the_end, .timeout = 20) {
  run(host, caller, call_echo, VD_SECONDS(3600));
  run(host, caller, call_echo, VD_FOREVER - 1);
  expect_journal("1: 7, 1: 7");
}

static void misuse(vd_ctx *cx, Puppet *self, int64_t value) {
  FAILS(Puppet_wait_note(cx, callee, 1, PATIENTLY), VD_ECONTEXT);
  FAILS(vd_finish(cx), VD_ECONTEXT);
  FAILS(Puppet_call_note(cx, callee, 1, -1, record_status, 1), VD_EINVAL);
  FAILS(Puppet_call_note(cx, (Puppet_ref){0}, 1, PATIENTLY, record_status, 1), VD_EINVAL);
}

Test(calls, no_worker_blocks_and_a_refused_call_has_no_continuation) {
  run_now(host, caller, misuse, 0);
  FAILS(Puppet_call_note(host, callee, 1, PATIENTLY, record_status, 1), VD_ECONTEXT);
  FAILS(Puppet_ask_note(host, callee, 1, PATIENTLY, record_status, 1), VD_ECONTEXT);
  expect_journal("");
}
