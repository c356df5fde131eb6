/* A runtime with no threads, and virtual time. */
#include <inttypes.h>
#include <pthread.h>

#include "rehearsal.h"

#define SECOND VD_SECONDS(1)

static pthread_t test_thread;

static void tell_time(vd_ctx *cx, Puppet *self, int64_t value) {
  cr_assert(pthread_equal(pthread_self(), test_thread));
  record("%" PRId64 " s", vd_now(cx) / SECOND);
}

Test(manual, turns_run_on_the_own_thread_of_the_test_and_only_when_it_says) {
  test_thread = pthread_self();
  begin();
  const Puppet_ref puppet = spawn(host, NULL, tell_time);
  OK(Puppet_every_run(host, puppet, tell_time, 0, 2 * SECOND, NULL));
  sleep_for(VD_MILLISECONDS(5));
  EXPECT_NEWS("");
  EXPECT("0 s");
  EXPECT_IN(5 * SECOND, "2 s, 4 s");
  cr_assert_eq(vd_now(host), 5 * SECOND);
  end();
}

Test(manual, waiting_moves_time_only_as_far_as_it_must) {
  begin();
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  OK(Puppet_after_fund(host, puppet, 1, 3 * SECOND, NULL));
  OK(Puppet_after_run(host, puppet, break_down, 0, 5 * SECOND, NULL));
  OK(Puppet_wait_note(host, puppet, 1, VD_FOREVER));
  cr_assert_eq(vd_now(host), 0);
  FAILS(Puppet_wait_draw(host, puppet, 1, SECOND), VD_EWITHDRAWN);
  cr_assert_eq(vd_now(host), SECOND);
  OK(Puppet_wait_draw(host, puppet, 1, VD_FOREVER));
  cr_assert_eq(vd_now(host), 3 * SECOND);
  OK(vd_join(host, puppet.any, VD_FOREVER));
  cr_assert_eq(vd_now(host), 5 * SECOND);
  end();
}

Test(manual, a_wait_for_what_can_never_happen_times_out) {
  begin();
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  FAILS(Puppet_wait_draw(host, puppet, 1, VD_FOREVER), VD_EWITHDRAWN);
  FAILS(Puppet_wait_stall(host, puppet, VD_FOREVER, NULL), VD_EUNKNOWN);
  FAILS(vd_join(host, puppet.any, VD_FOREVER), VD_ETIMEDOUT);
  cr_assert_eq(vd_now(host), 0);
  end();
}

static void ask_in_vain(vd_ctx *cx, Puppet *self, int64_t timeout) {
  OK(Puppet_ask_draw(cx, Puppet_self(cx), 1, timeout, record_status, (uint64_t)(timeout / SECOND)));
}

Test(manual, timeouts_are_exact) {
  begin();
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  run(host, puppet, ask_in_vain, 2 * SECOND);
  run(host, puppet, ask_in_vain, SECOND);
  EXPECT_AFTER(SECOND, "1: VD_EWITHDRAWN");
  EXPECT_AFTER(SECOND, "2: VD_EWITHDRAWN");
  end();
}

Test(manual, the_state_can_be_read_until_the_actor_stops) {
  begin();
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  OK(Puppet_wait_fund(host, puppet, 7, 0));
  cr_assert_eq(((Puppet *)vd_state(host, puppet.any))->funds, 7);
  OK(vd_stop(host, puppet.any));
  settle();
  cr_assert_null(vd_state(host, puppet.any));
  cr_assert_null(vd_state(host, (vd_ref){0}));
  end();
}

static uint64_t digest;

static void scatter(vd_ctx *cx, Puppet *self, int64_t depth) {
  digest = digest * 31 + vd_random(cx) + (uint64_t)depth + (uint64_t)vd_now(cx);
  for (int i = 0; depth > 0 && i < 2; i++)
    OK(Puppet_after_run(cx, spawn(cx, NULL, NULL), scatter, depth - 1,
                        (vd_duration)(vd_random(cx) % 3), NULL));
}

static uint64_t digest_of_run(uint64_t seed) {
  OK(vd_start(&(vd_config){.manual = true, .ignore_environment = true, .seed = seed}, &host));
  digest = 0;
  OK(Puppet_spawn(host, NULL, scatter, 6, NULL));
  OK(vd_advance(host, SECOND));
  finish(host);
  return digest;
}

Test(manual, a_seed_gives_the_same_run_every_time) {
  const uint64_t first = digest_of_run(0);
  cr_assert_eq(digest_of_run(0), first);
  cr_assert_neq(digest_of_run(12345), first);
}

static void drive_from_within(vd_ctx *cx, Puppet *self, int64_t value) {
  FAILS(vd_run_until_idle(cx), VD_ECONTEXT);
  FAILS(vd_advance(host, SECOND), VD_ECONTEXT);
  FAILS(Puppet_wait_note(host, Puppet_self(cx), 1, SECOND), VD_ECONTEXT);
  record("refused");
}

Test(manual, only_the_host_drives_it_and_only_forwards) {
  begin();
  FAILS(vd_advance(host, -1), VD_EINVAL);
  FAILS(vd_advance(host, VD_FOREVER), VD_EINVAL);
  FAILS(vd_attach(host, "other", &(vd_ctx *){NULL}), VD_ECONTEXT);
  spawn(host, NULL, drive_from_within);
  EXPECT("refused");
  end();
}

Test(manual, a_runtime_with_threads_cannot_be_driven) {
  begin_with((vd_config){.threads = 1});
  FAILS(vd_run_until_idle(host), VD_ECONTEXT);
  FAILS(Puppet_stub(host, NULL, &(Puppet_ref){0}), VD_ECONTEXT);
  cr_assert_null(vd_state(host, spawn(host, NULL, NULL).any));
  end();
}

Test(manual, overload_never_pauses_the_host) {
  begin_with((vd_config){.overload_mark = 1024});
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  for (int i = 0; i < 1000; i++)
    OK(Puppet_send_fund(host, puppet, 1));
  cr_assert(counters().turns == 0 && counters().pauses == 0);
  settle();
  cr_assert_eq(((Puppet *)vd_state(host, puppet.any))->funds, 1000);
  end();
}
