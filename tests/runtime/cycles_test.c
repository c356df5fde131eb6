/* Of a confirmed cycle of held calls exactly one fails, and the report names the cycle. */
#include <string.h>

#include "puppet.h"

enum { MOST_ACTORS = 100 };

static Puppet_ref ring[MOST_ACTORS];
static int64_t ring_size;

static vd_ctx *start_ring(unsigned threads, int64_t size) {
  vd_ctx *host = start(threads);
  ring_size = size;
  for (int64_t i = 0; i < size; i++)
    ring[i] = spawn(host, NULL, NULL);
  return host;
}

static int occurrences(const char *entry) {
  int count = 0;
  for (const char *at = journal(); (at = strstr(at, entry)); at++)
    count++;
  return count;
}

/* Each call is made by the handler of the one before. */
static void call_onwards(vd_ctx *cx, Puppet *self, int64_t index) {
  const int64_t next = index + 1;
  OK(Puppet_call_run(cx, ring[next % ring_size], call_onwards, next, VD_FOREVER, record_status,
                     (uint64_t)index));
}

Test(cycles, a_call_to_oneself) {
  vd_ctx *host = start_ring(2, 1);
  run(host, ring[0], call_onwards, 0);
  finish(host);
  cr_assert_str_eq(journal(), "call cycle: /#1 -> /#1.run; the first of these calls fails with "
                              "VD_ECYCLE, 0: VD_ECYCLE");
}

Test(cycles, nested_calls_fail_at_the_one_that_has_not_started) {
  vd_ctx *host = start_ring(2, 3);
  run(host, ring[0], call_onwards, 0);
  finish(host);
  cr_assert_str_eq(journal(), "call cycle: /#3 -> /#1.run -> /#2.run -> /#3.run; the first of "
                              "these calls fails with VD_ECYCLE, 2: VD_ECYCLE, 1: OK, 0: OK");
}

static atomic_int ready;

static void call_together(vd_ctx *cx, Puppet *self, int64_t index) {
  for (ready++; ready < ring_size;)
    sleep_for(VD_MICROSECONDS(10));
  OK(Puppet_call_note(cx, ring[(index + 1) % ring_size], index, VD_FOREVER, record_status, 0));
}

Test(cycles, of_simultaneous_calls_exactly_one_fails_and_never_runs) {
  for (int round = 1; round <= 50; round++) {
    vd_ctx *host = start_ring(4, 4);
    ready = 0;
    for (int64_t i = 0; i < ring_size; i++)
      run(host, ring[i], call_together, i);
    finish(host);
    cr_assert_eq(occurrences("0: VD_ECYCLE"), round);
    cr_assert_eq(occurrences("0: OK"), 3 * round);
    cr_assert_eq(occurrences(", note "), 3 * round);
  }
}

static void call_everyone(vd_ctx *cx, Puppet *self, int64_t value) {
  for (int64_t i = 1; i < ring_size; i++)
    OK(Puppet_call_run(cx, ring[i], call_onwards, ring_size - 1, VD_FOREVER, NULL, 0));
}

static void call_everyone_and_say_so(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_call_run(cx, ring[0], call_everyone, 0, VD_FOREVER, record_status, 1000));
}

Test(cycles, a_wide_hold_has_each_of_its_cycles_broken) {
  vd_ctx *host = start_ring(2, MOST_ACTORS);
  spawn(host, NULL, call_everyone_and_say_so);
  finish(host);
  cr_assert_eq(occurrences("1000: OK"), 1);
  cr_assert_eq(occurrences("99: VD_ECYCLE"), MOST_ACTORS - 1);
}

static void call_stall(vd_ctx *cx, Puppet *self, int64_t index) {
  OK(Puppet_call_stall(cx, ring[index], VD_FOREVER, record_stall, (uint64_t)index));
}

static void answer(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_reply_stall(cx, self->promise, value));
}

static void answer_when_done(vd_ctx *cx, void *self, int status, const Puppet_stall_result *result,
                             uint64_t may_answer) {
  if (may_answer)
    answer(cx, self, 5);
}

static void call_back_and_aside(vd_ctx *cx, Puppet *self, int64_t may_answer) {
  OK(Puppet_call_echo(cx, ring[0], 6, VD_FOREVER, record_echo, 0));
  OK(Puppet_call_stall(cx, ring[2], VD_FOREVER, answer_when_done, (uint64_t)may_answer));
}

/* 0 waits for a promise of 1, which calls 0 back, but may yet answer when 2 has. */
static void wait_on_a_promise(bool may_answer) {
  vd_ctx *host = start_ring(2, 3);
  run(host, ring[0], call_stall, 1);
  await_entry("stalled");
  run(host, ring[1], call_back_and_aside, may_answer);
  await_entry("stalled, stalled");
  sleep_for(VD_MILLISECONDS(20));
  cr_assert_str_eq(journal(), "stalled, stalled");
  run(host, ring[2], answer, 0);
  finish(host);
}

Test(cycles, none_is_confirmed_while_a_continuation_could_still_answer) {
  wait_on_a_promise(true);
  cr_assert_str_eq(journal(), "stalled, stalled, 1: 5, 0: 6");
}

Test(cycles, it_is_once_that_continuation_has_not) {
  wait_on_a_promise(false);
  cr_assert_eq(occurrences("0: VD_ECYCLE"), 1, "%s", journal());
}

static void call_first(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_call_note(cx, ring[0], 0, VD_FOREVER, record_status, 6));
}

static void call_disabled(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_call_draw(cx, ring[1], 1, VD_FOREVER, record_status, 5));
  run(cx, ring[1], call_first, 0);
}

Test(cycles, a_disabled_call_can_be_part_of_one) {
  vd_ctx *host = start_ring(2, 2);
  run(host, ring[0], call_disabled, 0);
  await_entry("VD_ECYCLE");
  finish(host);
  cr_assert_eq(occurrences("call cycle"), 1);
}

static Puppet_ref chain_head;

static void call_head(vd_ctx *cx, Puppet *self, int64_t value) {
  if (Puppet_call_run(cx, chain_head, NULL, 0, VD_FOREVER, NULL, 0) != 0)
    record("no call");
  chain_head = Puppet_self(cx);
  if (value > 0 && Puppet_spawn(cx, NULL, call_head, value - 1, NULL) != 0)
    record("no child");
}

Test(cycles, a_long_chain_that_grows_at_its_head_is_searched_in_linear_time) {
  vd_ctx *host = start_ring(1, 2);
  run(host, ring[0], call_stall, 1);
  await_entry("stalled");
  chain_head = ring[0];
  const vd_duration since = now();
  OK(Puppet_spawn(host, NULL, call_head, 50000, NULL));
  finish(host);
  cr_assert_lt(now() - since, PATIENTLY);
  cr_assert_eq(occurrences("call cycle") + occurrences("no c"), 0);
}

static void retry(vd_ctx *cx, void *self, int status, const void *result, uint64_t tag) {
  if (status != VD_ECANCELED)
    OK(Puppet_call_draw(cx, ring[1], 1, VD_MILLISECONDS(1), retry, 0));
}

static void hold_widely_and_retry(vd_ctx *cx, Puppet *self, int64_t value) {
  for (int i = 0; i < 100; i++)
    OK(Puppet_call_draw(cx, ring[1], 1, VD_FOREVER, NULL, 0));
  retry(cx, self, 0, NULL, 0);
}

Test(cycles, a_wide_hold_that_keeps_retrying_does_not_put_off_the_end) {
  vd_ctx *host = start_ring(2, 2);
  run(host, ring[0], hold_widely_and_retry, 0);
  spawn(host, NULL, call_first);
  spawn(host, NULL, call_first);
  sleep_for(VD_MILLISECONDS(10));
  finish(host);
  cr_assert_eq(occurrences("6: VD_ECANCELED"), 2);
}

static void ask_onwards(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_ask_echo(cx, Puppet_self(cx), 7, VD_FOREVER, record_echo, 1));
}

Test(cycles, an_ask_makes_none) {
  vd_ctx *host = start_ring(2, 1);
  run(host, ring[0], ask_onwards, 0);
  finish(host);
  cr_assert_str_eq(journal(), "1: 7");
}
