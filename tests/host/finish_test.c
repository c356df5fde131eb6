/* Shutting down, with and without a deadline. */
#include <string.h>

#include "scene.h"

TestSuite(finish, .timeout = 120);

static vd_ctx *host;

static Pipe_ref lay_paused_senders(Pipe_ref end, int senders, int64_t each) {
  const Pipe_ref middle = lay_pipe(host, "middle", end);
  for (int i = 0; i < senders; i++)
    OK(Pipe_send_pour(host, lay_pipe(host, NULL, middle), each, 7));
  return middle;
}

Test(finish, it_waits_for_paused_senders_and_loses_no_message) {
  for (unsigned threads = 1; threads <= 4; threads++) {
    poured = dripped = 0;
    host = open_scene((vd_config){.threads = threads, .overload_mark = MARK_BYTES});
    drip_time = VD_MICROSECONDS(2);
    lay_paused_senders(lay_end(host, "end"), 8, 5000);
    EVENTUALLY(counters_of(host).pauses > 0);
    finish(host);
    cr_assert(poured == 40000 && dripped == 40000);
  }
  cr_assert_str_eq(journal(), "");
}

static atomic_long dead_letters;

static void count_dead_letter(const vd_dead_letter *letter, void *data) {
  dead_letters++;
}

Test(finish, senders_that_a_stuck_actor_has_paused_run_to_their_end) {
  for (unsigned threads = 0; threads <= 2; threads++) {
    poured = dead_letters = 0;
    host = open_scene((vd_config){.threads = threads,
                                  .manual = threads == 0,
                                  .overload_mark = MARK_BYTES,
                                  .dead_letter = count_dead_letter});
    const Pipe_ref end = lay_end(host, "end");
    OK(Pipe_send_run(host, end, call_valve, (int64_t)spawn(host, NULL, NULL).any.id));
    lay_paused_senders(end, 8, 5000);
    finish(host);
    cr_assert(poured == 40000 && dead_letters == 40000);
  }
  cr_assert(strstr(journal(), "stuck at /end: 40000 drip behind an unanswered call"));
}

static Pipe_ref source;

static void pour_after_cycle(vd_ctx *cx, void *self, int status, const Puppet_echo_result *result,
                             uint64_t tag) {
  if (status == VD_ECYCLE)
    OK(Pipe_send_pour(cx, source, 10L * MARK, 1));
}

static Puppet_ref ring[2];

/* The search for a cycle through so wide a hold is put off, and so left to the end of the run. */
static void call_widely(vd_ctx *cx, Puppet *self, int64_t other) {
  for (int i = 0; i < 200; i++)
    OK(Puppet_call_echo(cx, ring[other], 0, VD_FOREVER, i == 0 ? pour_after_cycle : NULL, 0));
}

static void start_cycle(vd_ctx *cx, Puppet *self, int64_t value) {
  run(cx, ring[0], call_widely, 1);
  run(cx, ring[1], call_widely, 0);
}

Test(finish, so_does_one_that_is_first_paused_when_the_last_cycles_are_broken) {
  host = open_scene((vd_config){.threads = 1, .overload_mark = MARK_BYTES});
  const Pipe_ref end = lay_end(host, "end");
  shut_valve(host, end);
  source = lay_pipe(host, "source", end);
  ring[0] = spawn(host, NULL, NULL);
  ring[1] = spawn(host, NULL, NULL);
  spawn(host, NULL, start_cycle);
  finish(host);
  cr_assert(poured > 0 && poured % (10L * MARK) == 0, "%ld", (long)poured);
}

Test(finish, timers_fire_no_more) {
  host = open_scene((vd_config){.threads = 2});
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  OK(Puppet_after_note(host, puppet, 1, VD_SECONDS(3600), NULL));
  OK(Puppet_every_fund(host, puppet, 1, VD_MICROSECONDS(1), NULL));
  finish(host);
  cr_assert_str_eq(journal(), "");
}

Test(finish, a_limit_that_is_not_reached_changes_nothing) {
  host = open_scene((vd_config){.threads = 2});
  pour_into(host, lay_end(host, NULL), 1000);
  FAILS(vd_finish_within(host, -1), VD_EINVAL);
  cr_assert_eq(vd_finish_within(host, PATIENTLY), VD_EXIT_PASS);
  cr_assert_eq(dripped, 1000);
}

Test(finish, a_limit_of_zero_is_no_fault_of_a_run_that_is_at_rest) {
  host = open_scene((vd_config){.manual = true});
  run_now(host, spawn(host, NULL, NULL), NULL, 0);
  OK(vd_run_until_idle(host));
  cr_assert_eq(vd_finish_within(host, 0), VD_EXIT_PASS);
}

static void say_fini(vd_ctx *cx, Puppet *self, int64_t value) {
  record("fini");
}

static void go_on_for_ever(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_fini = say_fini;
  run(cx, Puppet_self(cx), go_on_for_ever, 0);
}

Test(finish, past_the_limit_every_actor_stops_and_the_verdict_is_inconclusive) {
  for (unsigned threads = 0; threads <= 2; threads += 2) {
    host = open_scene(
        (vd_config){.threads = threads, .manual = threads == 0, .overload_mark = MARK_BYTES});
    spawn(host, NULL, go_on_for_ever);
    lay_paused_senders(lay_end(host, NULL), 4, INT64_MAX);
    const vd_duration before = now();
    cr_assert_eq(vd_finish_within(host, VD_MILLISECONDS(50)), VD_EXIT_INCONCLUSIVE);
    cr_assert_geq(now() - before, VD_MILLISECONDS(50));
  }
#define CUT_SHORT "the time to finish has passed, so the mail that is left is dropped"
  cr_assert_str_eq(journal(), CUT_SHORT ", fini, " CUT_SHORT ", fini");
}

static void expect_to_time_out_once(void) {
  await_entry("blocked");
  const vd_duration before = now();
  FAILS(vd_finish_within(host, 0), VD_ETIMEDOUT);
  cr_assert_geq(now() - before, VD_SECONDS(1));
  unblock();
  cr_assert_eq(vd_finish(host), VD_EXIT_INCONCLUSIVE);
}

Test(finish, a_handler_that_does_not_return_is_named_and_the_host_can_finish_again) {
  host = open_scene((vd_config){.threads = 2});
  run(host, spawn(host, "slow", NULL), block, 0);
  expect_to_time_out_once();
  cr_assert(strstr(journal(), "/slow is stuck in Puppet.run, the run cannot finish"));
}

static void work_until_unblocked(void *data) {
  block(NULL, NULL, 0);
}

static void offload(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_fini = say_fini;
  OK(vd_offload(cx, work_until_unblocked, NULL, NULL));
}

Test(finish, blocking_work_that_does_not_return_times_it_out_too) {
  host = open_scene((vd_config){.threads = 1});
  spawn(host, NULL, offload);
  expect_to_time_out_once();
  cr_assert(strstr(journal(), "has not returned, fini"));
}
