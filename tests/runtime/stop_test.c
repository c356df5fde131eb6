/* A stop takes effect between turns, closes a subtree going down, and finishes it going up. */
#include "puppet.h"

static Puppet_ref callee;
static Puppet_ref child;

static void say_goodbye(vd_ctx *cx, Puppet *self, int64_t value) {
  char path[32];
  cr_assert_gt(vd_path(cx, vd_self(cx), path, sizeof path), 0);
  FAILS(Puppet_spawn(cx, NULL, NULL, 0, NULL), VD_ECANCELED);
  FAILS(Puppet_ask_note(cx, Puppet_self(cx), 0, PATIENTLY, record_status, 0), VD_ECANCELED);
  record("fini %s", path);
}

static void grow(vd_ctx *cx, Puppet *self, int64_t depth) {
  self->at_fini = say_goodbye;
  if (depth > 0)
    OK(Puppet_spawn(cx, NULL, grow, depth - 1, &child));
  else
    record("grown");
}

Test(stop, it_overtakes_the_backlog_but_not_the_turn) {
  vd_ctx *host = start(2);
  const Puppet_ref puppet = spawn(host, "a", grow);
  run(host, puppet, block, 0);
  OK(Puppet_send_note(host, puppet, 1));
  await_entry("blocked");
  OK(vd_stop(host, puppet.any));
  sleep_for(VD_MILLISECONDS(5));
  record("unblocking");
  unblock();
  finish(host);
  cr_assert_str_eq(journal(), "grown, blocked, unblocking, fini /a");
}

Test(stop, descendants_finish_first_and_others_go_on) {
  vd_ctx *host = start(2);
  Puppet_ref top;
  OK(Puppet_spawn(host, "a", grow, 2, &top));
  const Puppet_ref other = spawn(host, NULL, NULL);
  await_entry("grown");
  OK(vd_stop(host, top.any));
  await_entry("fini /a/#1, fini /a");
  FAILS(Puppet_wait_note(host, child, 1, PATIENTLY), VD_EDEAD);
  OK(Puppet_wait_note(host, other, 2, PATIENTLY));
  finish(host);
  cr_assert_str_eq(journal(), "grown, fini /a/#1/#1, fini /a/#1, fini /a, note 2");
}

static void spawn_and_stop(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(vd_stop(cx, spawn(cx, "b", grow).any));
}

Test(stop, init_runs_even_if_the_stop_came_first) {
  vd_ctx *host = start(1);
  spawn(host, "a", spawn_and_stop);
  finish(host);
  cr_assert_str_eq(journal(), "grown, fini /a/b");
}

static void call_and_ask(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_fini = say_goodbye;
  OK(Puppet_ask_draw(cx, callee, 1, VD_FOREVER, record_status, 2));
  OK(Puppet_call_stall(cx, callee, VD_FOREVER, record_stall, 1));
}

Test(stop, it_overtakes_a_hold_whose_continuations_run_cancelled_before_fini) {
  vd_ctx *host = start(2);
  callee = spawn(host, NULL, NULL);
  const Puppet_ref caller = spawn(host, "a", call_and_ask);
  await_entry("stalled");
  OK(vd_stop(host, caller.any));
  await_entry("fini");
  OK(Puppet_send_fund(host, callee, 1));
  finish(host);
  cr_assert_str_eq(journal(), "stalled, 1: VD_ECANCELED, 2: VD_ECANCELED, fini /a");
}

static void ask_three_ways(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_ask_stall(cx, callee, VD_FOREVER, record_stall, 1));
  OK(Puppet_ask_draw(cx, callee, 1, VD_FOREVER, record_status, 2));
  OK(Puppet_send_run(cx, callee, block, 0));
  OK(Puppet_ask_note(cx, callee, 0, VD_FOREVER, record_status, 3));
}

Test(stop, it_fails_started_disabled_and_queued_calls_at_once) {
  vd_ctx *host = start(2);
  callee = spawn(host, NULL, NULL);
  run_now(host, spawn(host, NULL, NULL), ask_three_ways, 0);
  await_entry("blocked");
  OK(vd_stop(host, callee.any));
  unblock();
  finish(host);
  cr_assert_str_eq(journal(), "stalled, blocked, 1: VD_EUNKNOWN, 2: VD_EDEAD, 3: VD_EDEAD");
}

static void call_parent(vd_ctx *cx, Puppet *self, int64_t value) {
  block(cx, self, 0);
  OK(Puppet_call_note(cx, callee, 0, VD_FOREVER, record_status, 1));
}

static void spawn_calling_child(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_fini = say_goodbye;
  spawn(cx, NULL, call_parent);
}

Test(stop, a_child_that_calls_its_stopping_parent_does_not_hang) {
  vd_ctx *host = start(2);
  callee = spawn(host, "a", spawn_calling_child);
  await_entry("blocked");
  OK(vd_stop(host, callee.any));
  FAILS(Puppet_wait_note(host, callee, 0, PATIENTLY), VD_EDEAD);
  unblock();
  finish(host);
  cr_assert_str_eq(journal(), "blocked, 1: VD_ECANCELED, fini /a");
}

static void count_down(vd_ctx *cx, Puppet *self, int64_t left) {
  self->at_fini = say_goodbye;
  if (left > 0)
    run(cx, Puppet_self(cx), count_down, left - 1);
  else
    record("counted");
}

Test(stop, finishing_runs_until_no_message_is_enabled) {
  vd_ctx *host = start(2);
  run(host, spawn(host, "a", NULL), count_down, 100000);
  finish(host);
  cr_assert_str_eq(journal(), "counted, fini /a");
}

Test(stop, finishing_cancels_a_call_that_nobody_will_answer) {
  vd_ctx *host = start(2);
  callee = spawn(host, "b", NULL);
  OK(Puppet_send_note(host, spawn(host, "a", call_and_ask), 1));
  finish(host);
  cr_assert_str_eq(journal(),
                   "stalled, the run ended with messages stuck at /b: 1 draw disabled, the run "
                   "ended with messages stuck at /a: 1 note behind an unanswered call, "
                   "1: VD_ECANCELED, 2: VD_ECANCELED, fini /a");
}
