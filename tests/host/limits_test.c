/* The hard limits on a mailbox. */
#include <stdlib.h>

#include "scene.h"

TestSuite(limits, .timeout = 120);

static vd_ctx *host;
static Pipe_ref end;

Test(limits, at_the_weight_limit_a_send_fails_until_there_is_room) {
  host = open_scene((vd_config){.manual = true, .mailbox_limit = MARK_BYTES});
  end = lay_end(host, NULL);
  const Puppet_ref valve = shut_valve(host, end);
  pour_into(host, end, MARK);
  FAILS(Pipe_send_drip(host, end), VD_EFULL);
  FAILS(Pipe_wait_drip(host, end, PATIENTLY), VD_EFULL);
  cr_assert_eq(counters_of(host).refusals, 2);
  OK(Pipe_after_drip(host, end, 1, NULL));
  OK(vd_advance(host, 1));
  open_valve(host, valve);
  OK(vd_run_until_idle(host));
  OK(Pipe_wait_drip(host, end, PATIENTLY));
  cr_assert_eq(dripped, MARK + 2);
  finish(host);
}

Test(limits, a_refused_buffer_stays_with_its_sender) {
  host = open_scene((vd_config){.manual = true, .mailbox_limit = MARK_BYTES});
  const Puppet_ref taker = spawn(host, NULL, NULL);
  OK(Puppet_send_give(host, taker, (vd_buffer){malloc(MARK_BYTES), MARK_BYTES}));
  const vd_buffer gift = {malloc(1), 1};
  FAILS(Puppet_send_give(host, taker, gift), VD_EFULL);
  finish(host);
  free(gift.data);
}

static void send_until_refused(vd_ctx *cx, Puppet *self, int64_t most) {
  while (poured < most && Pipe_send_drip(cx, end) == 0)
    poured++;
}

Test(limits, one_endless_turn_is_refused_little_past_the_limit) {
  enum { LIMIT = 10000 };
  host = open_scene((vd_config){.threads = 1, .mailbox_limit = (uint64_t)LIMIT * LETTER_BYTES});
  end = lay_end(host, NULL);
  OK(Pipe_wait_run(host, end, NULL, 0, PATIENTLY));
  run_now(host, spawn(host, NULL, NULL), send_until_refused, 10L * LIMIT);
  cr_assert(poured >= LIMIT && poured <= LIMIT + 100, "%ld", (long)poured);
  finish(host);
  cr_assert_eq(dripped, poured);
}

static void flood_the_dead(vd_ctx *cx, Puppet *self, int64_t count) {
  const uint64_t before = counters_of(cx).dead_letters;
  pour_into(cx, end, count);
  cr_assert_geq(counters_of(cx).dead_letters - before, (uint64_t)count - 4UL * MARK);
}

static void stop_end(void) {
  end = lay_end(host, NULL);
  OK(vd_stop(host, end.any));
  OK(vd_join(host, end.any, PATIENTLY));
}

static void spawn_heirs(vd_ctx *cx, Puppet *self, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    lay_end(cx, NULL);
}

/* No other worker is there to discard them meanwhile. */
Test(limits, dead_letters_do_not_pile_up_in_a_vacant_slot_or_at_its_next_occupant) {
  host = open_scene((vd_config){.threads = 1, .overload_mark = MARK_BYTES});
  const Puppet_ref sender = spawn(host, NULL, NULL);
  stop_end();
  run_now(host, sender, flood_the_dead, 10000);
  run_now(host, sender, spawn_heirs, 100);
  run_now(host, sender, flood_the_dead, 10000);
  run(host, sender, block, 0);
  await_entry("blocked");
  flood_the_dead(host, NULL, 10000);
  unblock();
  finish(host);
}

static long fill(vd_ctx *cx, Roomy_ref roomy) {
  long count = 0;
  while (Roomy_send_run(cx, roomy, count_drip, 0) == 0)
    count++;
  return count;
}

Test(limits, a_capacity_does_not_lift_the_weight_limit) {
  host = open_scene((vd_config){.manual = true, .mailbox_limit = MARK_BYTES});
  Roomy_ref roomy;
  OK(Roomy_spawn(host, NULL, &roomy));
  cr_assert_eq(fill(host, roomy), MARK);
  finish(host);
}

static void watch_and_call(vd_ctx *cx, Puppet *self, int64_t id) {
  const Puppet_ref callee = {{(uint64_t)id}};
  OK(vd_watch(cx, callee.any));
  OK(Puppet_call_stall(cx, callee, VD_FOREVER, record_stall, 1));
}

static void answer_and_stop(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_reply_stall(cx, self->promise, value));
  OK(vd_stop(cx, vd_self(cx)));
}

Test(limits, a_full_mailbox_still_takes_replies_and_stop_notices) {
  host = open_scene((vd_config){.threads = 1});
  const Puppet_ref callee = spawn(host, NULL, NULL);
  Roomy_ref roomy;
  OK(Roomy_spawn(host, NULL, &roomy));
  OK(Roomy_send_run(host, roomy, watch_and_call, (int64_t)callee.any.id));
  await_entry("stalled");
  cr_assert_eq(fill(host, roomy), 1000);
  run(host, callee, answer_and_stop, 7);
  finish(host);
  cr_assert_str_eq(journal(), "stalled, 1: 7, notice after 1000");
}

Test(limits, a_spec_sees_a_refusal_as_a_drop_and_its_violation_is_counted) {
  host = open_scene((vd_config){.manual = true, .spec = SCENE});
  Roomy_ref roomy;
  OK(Roomy_spawn(host, NULL, &roomy));
  cr_assert_eq(fill(host, roomy), 1000);
  const vd_counters counters = counters_of(host);
  cr_assert(counters.refusals == 1 && counters.violations == 1 && counters.dead_letters == 0);
  cr_assert_eq(vd_finish(host), VD_EXIT_VIOLATION);
  cr_assert_eq(dripped, 1000);
}

static void fill_roomy(vd_ctx *cx, Puppet *self, int64_t id) {
  poured += fill(cx, (Roomy_ref){{(uint64_t)id}});
}

Test(limits, the_capacity_is_exact_however_many_send_at_once) {
  host = open_scene((vd_config){.threads = 4});
  Roomy_ref roomy;
  OK(Roomy_spawn(host, NULL, &roomy));
  OK(Roomy_send_run(host, roomy, block, 0));
  await_entry("blocked");
  for (int i = 0; i < 3; i++)
    run(host, spawn(host, NULL, NULL), fill_roomy, (int64_t)roomy.any.id);
  poured += fill(host, roomy);
  EVENTUALLY(counters_of(host).refusals == 4 && poured >= 1000);
  unblock();
  finish(host);
  cr_assert(poured == 1000 && dripped == 1000);
}

Test(limits, too_many_disabled_messages_refuse_only_constrained_ones) {
  host = open_scene((vd_config){.manual = true, .disabled_limit = 3});
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  for (int i = 0; i < 3; i++)
    OK(Puppet_send_draw(host, puppet, 1));
  OK(vd_run_until_idle(host));
  FAILS(Puppet_send_draw(host, puppet, 1), VD_EFULL);
  FAILS(Puppet_send_queue(host, puppet, 0), VD_EFULL);
  OK(Puppet_wait_fund(host, puppet, 1, PATIENTLY));
  OK(vd_run_until_idle(host));
  OK(Puppet_send_queue(host, puppet, 0));
  OK(Puppet_send_fund(host, puppet, 2));
  finish(host);
  cr_assert_str_eq(journal(), "draw 1, queue 0, draw 1, draw 1");
}

enum { STEP = 100000, STEPS = 10 };

/* The cheapest of the last steps is held against the dearest of the first, so noise cannot fail it.
 */
static void expect_even_cost(Puppet_ref puppet, int (*send)(vd_ctx *, Puppet_ref, int64_t)) {
  vd_duration costs[STEPS];
  int errors = 0;
  for (int step = 0; step < STEPS; step++) {
    const vd_duration before = cpu_time();
    for (int i = 0; i < STEP; i++)
      errors += send(host, puppet, 1);
    OK(vd_run_until_idle(host));
    costs[step] = cpu_time() - before;
  }
  OK(errors);
  cr_assert_eq(info_of(host, puppet.any).waiting, (uint64_t)STEP * STEPS);
  cr_assert_lt(MIN(costs[STEPS - 1], costs[STEPS - 2]), 3 * MAX(costs[0], costs[1]));
  OK(vd_stop(host, puppet.any));
  finish(host);
}

Test(limits, the_millionth_queued_message_costs_no_more_than_the_first) {
  host = open_scene((vd_config){.manual = true});
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  run(host, puppet, call_valve, (int64_t)spawn(host, NULL, NULL).any.id);
  expect_even_cost(puppet, Puppet_send_fund);
}

Test(limits, nor_does_the_millionth_that_is_disabled_in_order) {
  host = open_scene((vd_config){.manual = true});
  expect_even_cost(spawn(host, NULL, NULL), Puppet_send_queue);
}

Test(limits, settings_that_contradict_each_other_fail_the_start) {
  const vd_config configs[] = {
      {.overload_mark = 2048, .mailbox_limit = 1024},
      {.mailbox_limit = UINT64_C(129) << 30},
      {.watchdog = -1},
  };
  cr_assert(freopen("/dev/null", "w", stderr));
  for (size_t i = 0; i < COUNT_OF(configs); i++)
    FAILS(vd_start(&configs[i], &host), VD_ECONFIG);
}

Test(limits, the_environment_sets_them) {
  OK(setenv("VEDETTE_OVERLOAD_MARK", "1K", 1));
  OK(setenv("VEDETTE_MAILBOX_LIMIT", "2K", 1));
  OK(setenv("VEDETTE_DISABLED_LIMIT", "1", 1));
  OK(vd_start(&(vd_config){.manual = true}, &host));
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  OK(Puppet_send_draw(host, puppet, 100));
  OK(vd_run_until_idle(host));
  FAILS(Puppet_send_draw(host, puppet, 1), VD_EFULL);
  OK(Puppet_send_fund(host, puppet, 0)); /* The one that wakes it is not counted. */
  for (int i = 0; i < 32; i++) {
    cr_assert_eq(info_of(host, puppet.any).is_overloaded, i >= 16);
    OK(Puppet_send_fund(host, puppet, 0));
  }
  FAILS(Puppet_send_fund(host, puppet, 0), VD_EFULL);
  finish(host);
}
