/* Promises that are a matter of time, which need a machine with nothing else to do. */
#include <stdlib.h>

#include "puppet.h"

enum { SAMPLES = 101 };

static Puppet_ref receiver;
static _Atomic(vd_duration) delay;

static int compare(const void *a, const void *b) {
  return (*(const vd_duration *)a > *(const vd_duration *)b) -
         (*(const vd_duration *)a < *(const vd_duration *)b);
}

static vd_duration median_delay(vd_ctx *host, act *action) {
  const Puppet_ref actor = spawn(host, NULL, NULL);
  receiver = spawn(host, NULL, NULL);
  vd_duration delays[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) {
    sleep_for(VD_MILLISECONDS(i % 3));
    run_now(host, actor, action, 0);
    delays[i] = delay;
  }
  qsort(delays, SAMPLES, sizeof *delays, compare);
  cr_log_info("median delay: %ld ns", (long)delays[SAMPLES / 2]);
  return delays[SAMPLES / 2];
}

static void measure(vd_ctx *cx, Puppet *self, int64_t since) {
  delay = now() - since;
}

static void send_and_compute(vd_ctx *cx, Puppet *self, int64_t value) {
  delay = 0;
  run(cx, receiver, NULL, 0);
  run(cx, receiver, measure, now());
  while (delay == 0)
    continue;
}

Test(timing, a_message_sent_in_a_long_turn_reaches_an_idle_worker_within_a_millisecond) {
  vd_ctx *host = start(2);
  cr_assert_lt(median_delay(host, send_and_compute), VD_MILLISECONDS(1));
  finish(host);
}

static void measure_lateness(vd_ctx *cx, void *self, int status, const void *result, uint64_t due) {
  measure(cx, self, (int64_t)due);
}

static void call_in_vain(vd_ctx *cx, Puppet *self, int64_t value) {
  const vd_duration timeout = VD_MILLISECONDS(40);
  OK(Puppet_ask_echo(cx, receiver, 0, timeout, NULL, 0));
  OK(Puppet_call_draw(cx, receiver, 1, timeout, measure_lateness, (uint64_t)(now() + timeout)));
}

Test(timing, a_timeout_is_late_by_little_more_than_a_grain) {
  vd_ctx *host = start(2);
  cr_assert_lt(median_delay(host, call_in_vain), VD_MILLISECONDS(5));
  finish(host);
}

Test(timing, ten_idle_seconds_take_almost_no_wake_ups) {
  vd_ctx *host = start(8);
  run_now(host, spawn(host, NULL, NULL), NULL, 0);
  sleep_for(VD_MILLISECONDS(100));
  const long before = wake_ups();
  sleep_for(VD_SECONDS(10));
  cr_assert_leq(wake_ups() - before, 3);
  finish(host);
}
