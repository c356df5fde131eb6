/* Delayed and periodic sends. */
#include <inttypes.h>

#include "rehearsal.h"

#define SECOND VD_SECONDS(1)

static vd_timer timer;
static Puppet_ref puppet;

static void begin_with_puppet(void) {
  begin();
  puppet = spawn_under((vd_policy){.on_failure = VD_RESTART}, "a");
  settle();
}

static void remind(vd_ctx *cx, Puppet *self, int64_t delay) {
  OK(Puppet_after_note(cx, puppet, 1, delay, &timer));
}

static void tick(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_every_note(cx, puppet, 1, SECOND, &timer));
}

static void cancel(vd_ctx *cx, Puppet *self, int64_t value) {
  const int error = vd_cancel(cx, timer);
  record("%s", error ? vd_error_name(error) : "cancelled");
}

static void hold(vd_ctx *cx, Puppet *self, int64_t duration) {
  OK(Puppet_call_draw(cx, spawn(cx, NULL, NULL), 1, duration, NULL, 0));
}

Test(timers, a_single_one_fires_once_on_time_and_has_then_ended) {
  begin_with_puppet();
  run(host, puppet, remind, SECOND);
  EXPECT_AFTER(SECOND, "note 1");
  run(host, puppet, cancel, 0);
  EXPECT_IN(10 * SECOND, "VD_ENOENT");
  cr_assert_eq(counters().timers_fired, 1);
  end();
}

Test(timers, a_periodic_one_fires_until_it_is_cancelled) {
  begin_with_puppet();
  run(host, puppet, tick, 0);
  EXPECT_AFTER(SECOND, "note 1");
  EXPECT_AFTER(SECOND, "note 1");
  run(host, puppet, cancel, 0);
  run(host, puppet, cancel, 0);
  EXPECT_IN(10 * SECOND, "cancelled, VD_ENOENT");
  end();
}

Test(timers, they_fire_in_order_of_time_and_then_of_setting) {
  begin_with_puppet();
  OK(Puppet_after_note(host, puppet, 0, SECOND, &timer));
  OK(Puppet_after_note(host, puppet, 3, 2 * SECOND, NULL));
  OK(vd_cancel(host, timer));
  OK(Puppet_after_note(host, puppet, 4, 2 * SECOND, NULL));
  OK(Puppet_after_note(host, puppet, 2, SECOND, NULL));
  OK(Puppet_after_note(host, puppet, 1, 0, NULL));
  OK(Puppet_after_note(host, puppet, 5, VD_FOREVER, NULL));
  FAILS(vd_cancel(host, timer), VD_ENOENT);
  EXPECT("note 1");
  EXPECT_IN(2 * SECOND, "note 2, note 3, note 4");
  end();
}

Test(timers, only_the_owner_cancels_and_bad_arguments_are_refused) {
  begin_with_puppet();
  FAILS(vd_cancel(host, (vd_timer){0}), VD_ENOENT);
  FAILS(Puppet_after_note(host, puppet, 1, -1, NULL), VD_EINVAL);
  FAILS(Puppet_every_note(host, puppet, 1, 0, NULL), VD_EINVAL);
  FAILS(Puppet_after_note(host, (Puppet_ref){0}, 1, 0, NULL), VD_EINVAL);
  run(host, puppet, remind, SECOND);
  run(host, spawn(host, NULL, NULL), cancel, 0);
  EXPECT("VD_ECONTEXT");
  FAILS(vd_cancel(host, timer), VD_ECONTEXT);
  EXPECT_AFTER(SECOND, "note 1");
  end();
}

Test(timers, cancelling_withdraws_a_message_that_waits_for_its_own_actor) {
  begin_with_puppet();
  act *const settings[] = {remind, tick};
  for (int i = 0; i < 2; i++) {
    run(host, puppet, settings[i], SECOND);
    run(host, puppet, hold, 2 * SECOND);
    run(host, puppet, cancel, 0);
    EXPECT_IN(5 * SECOND, "cancelled");
  }
  cr_assert(counters().timers_fired == 2 && counters().dead_letters == 0);
  end();
}

static void queue_soon(vd_ctx *cx, Puppet *self, int64_t amount) {
  OK(Puppet_after_queue(cx, puppet, amount, 0, &timer));
}

Test(timers, cancelling_a_disabled_message_frees_those_behind_it) {
  begin_with_puppet();
  run(host, puppet, queue_soon, 5);
  settle();
  OK(Puppet_send_queue(host, puppet, 0));
  run(host, puppet, cancel, 0);
  EXPECT("cancelled, queue 0");
  end();
}

Test(timers, a_message_already_sent_to_another_still_arrives) {
  begin_with_puppet();
  run(host, puppet, hold, 2 * SECOND);
  tick(host, NULL, 0);
  EXPECT_IN(SECOND, "");
  OK(vd_cancel(host, timer));
  EXPECT_IN(5 * SECOND, "note 1");
  end();
}

Test(timers, a_periodic_one_skips_beats_while_its_last_waits_and_keeps_its_beat) {
  begin_with_puppet();
  run(host, puppet, tick, 0);
  run(host, puppet, hold, VD_MILLISECONDS(3500));
  EXPECT_AFTER(VD_MILLISECONDS(3500), "note 1");
  EXPECT_AFTER(VD_MILLISECONDS(500), "note 1");
  end();
}

Test(timers, a_full_target_is_skipped_by_a_periodic_one_but_not_by_a_single_one) {
  begin();
  Narrow_ref narrow;
  vd_actor_info info;
  OK(Narrow_spawn(host, NULL, &narrow));
  OK(Narrow_every_wait(host, narrow, SECOND, NULL));
  OK(Narrow_after_wait(host, narrow, 5 * SECOND, NULL));
  EXPECT_IN(10 * SECOND, "");
  OK(vd_inspect(host, narrow.any, &info));
  cr_assert_eq(info.waiting, 3);
  end();
}

Test(timers, a_periodic_one_ends_with_its_target) {
  begin_with_puppet();
  tick(host, NULL, 0);
  OK(vd_stop(host, puppet.any));
  EXPECT_IN(5 * SECOND, "fini /a");
  FAILS(vd_cancel(host, timer), VD_ENOENT);
  cr_assert_eq(counters().dead_letters, 0);
  end();
}

Test(timers, they_do_not_outlive_a_stop) {
  begin_with_puppet();
  const Puppet_ref owner = spawn(host, NULL, tick);
  run(host, owner, remind, 2 * SECOND);
  EXPECT_AFTER(SECOND, "note 1");
  OK(vd_stop(host, owner.any));
  EXPECT_IN(10 * SECOND, "");
  end();
}

Test(timers, they_do_not_double_on_a_restart) {
  begin();
  OK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART}));
  OK(Puppet_spawn(host, NULL, tick, 0, &puppet));
  EXPECT_IN(SECOND / 2, "");
  const vd_timer first = timer;
  run(host, puppet, break_down, 0);
  EXPECT_AFTER(SECOND, "note 1");
  timer = first;
  run(host, puppet, cancel, 0);
  EXPECT("VD_ENOENT");
  EXPECT_AFTER(SECOND, "note 1");
  end();
}

Test(timers, a_message_in_the_mailbox_does_not_reach_the_next_incarnation) {
  begin_with_puppet();
  run(host, puppet, remind, SECOND);
  run(host, puppet, hold, 2 * SECOND);
  run(host, puppet, break_down, 0);
  EXPECT_IN(5 * SECOND, "fini /a, init /a");
  end();
}

/* The sanitizer sees a buffer that is leaked or freed twice. */
Test(timers, a_buffer_belongs_to_the_timer_however_that_ends) {
  begin_with_puppet();
  OK(Puppet_every_give(host, puppet, buffer_of("copied"), SECOND, NULL));
  OK(Puppet_after_give(host, puppet, buffer_of("sent"), SECOND, NULL));
  OK(Puppet_after_give(host, puppet, buffer_of("left"), VD_FOREVER, NULL));
  OK(Puppet_after_give(host, puppet, buffer_of("cancelled"), SECOND, &timer));
  OK(vd_cancel(host, timer));
  EXPECT_IN(3 * SECOND, "");
  cr_assert_eq(counters().timers_fired, 4);
  end();
}

enum { MANY = 100000 };

static void check_turn(vd_ctx *cx, Puppet *self, int64_t due) {
  if (vd_now(cx) != due || due < self->funds || due % 2 == 0)
    record("%" PRId64 " is wrong", due);
  self->funds = due;
  self->count++;
}

static void set_many(vd_ctx *cx, Puppet *self, int64_t value) {
  for (int i = 0; i < MANY; i++) {
    const vd_duration delay = (vd_duration)(vd_random(cx) % 50) * 2 + (i % 4 == 0);
    if (Puppet_after_run(cx, puppet, check_turn, delay, delay, &timer) != 0 ||
        (delay % 2 == 0 && vd_cancel(cx, timer) != 0))
      record("refused");
  }
}

Test(timers, of_very_many_all_but_the_cancelled_fire_on_time) {
  begin_with_puppet();
  run(host, puppet, set_many, 0);
  EXPECT_IN(SECOND, "");
  cr_assert_eq(((Puppet *)vd_state(host, puppet.any))->count, MANY / 4);
  run(host, puppet, remind, SECOND);
  EXPECT_AFTER(SECOND, "note 1");
  end();
}

static void set_burst(vd_ctx *cx, Puppet *self, int64_t value) {
  for (int i = 0; i < MANY; i++)
    if (Puppet_after_fund(cx, puppet, 1, 1, NULL) != 0)
      record("refused");
}

Test(timers, one_outlasts_the_bursts_of_others) {
  begin_with_puppet();
  run(host, puppet, tick, 0);
  for (int burst = 1; burst <= 2; burst++) {
    run(host, puppet, set_burst, 0);
    EXPECT_AFTER(SECOND, "note 1");
    cr_assert_eq(((Puppet *)vd_state(host, puppet.any))->funds, (int64_t)burst * MANY);
  }
  run(host, puppet, cancel, 0);
  EXPECT_IN(SECOND, "cancelled");
  end();
}

static void check_not_early(vd_ctx *cx, Puppet *self, int64_t due) {
  record("%s", vd_now(cx) < due ? "early" : "fired");
}

Test(timers, in_real_time_a_sooner_one_wakes_sleeping_workers_and_finishing_waits_for_none) {
  begin_with((vd_config){.threads = 2});
  puppet = spawn(host, NULL, NULL);
  run_now(host, puppet, remind, VD_SECONDS(3600));
  sleep_for(VD_MILLISECONDS(20));
  const vd_duration delay = VD_MILLISECONDS(10);
  OK(Puppet_after_run(host, puppet, check_not_early, vd_now(host) + delay, delay, NULL));
  await_entry("fired");
  end();
  EXPECT_NEWS("fired");
}

static void beat_and_dawdle(vd_ctx *cx, Puppet *self, int64_t duration) {
  OK(Puppet_every_note(cx, puppet, 1, VD_MILLISECONDS(1), NULL));
  sleep_for(duration);
}

Test(timers, a_periodic_one_does_not_make_up_for_the_beats_that_a_long_turn_missed) {
  begin_with((vd_config){.threads = 2});
  const vd_duration dawdling = VD_MILLISECONDS(100);
  puppet = spawn(host, NULL, NULL);
  run(host, spawn(host, NULL, NULL), beat_and_dawdle, dawdling);
  await_entry("note 1, note 1");
  const vd_duration fired = (vd_duration)counters().timers_fired;
  cr_assert_leq(fired, (vd_now(host) - dawdling) / VD_MILLISECONDS(1) + 2);
  end();
}

static void remind_and_block(vd_ctx *cx, Puppet *self, int64_t blocker) {
  remind(cx, self, VD_MILLISECONDS(10));
  run(cx, puppet_of(blocker), block, 0);
}

Test(timers, one_fires_while_the_worker_that_set_it_is_in_a_long_turn) {
  begin_with((vd_config){.threads = 2});
  puppet = spawn(host, NULL, NULL);
  run(host, puppet, remind_and_block, value_of(spawn(host, NULL, NULL)));
  await_entry("note 1");
  unblock();
  end();
}

static void record_fired(vd_ctx *cx, Puppet *self, int64_t is_first) {
  if (is_first)
    record("%" PRIu64 " fired", counters().timers_fired);
}

Test(timers, hundreds_that_are_due_together_fire_before_any_other_turn) {
  begin_with_puppet();
  for (int i = 0; i < 900; i++)
    OK(Puppet_after_run(host, puppet, record_fired, i == 0, SECOND, NULL));
  EXPECT_AFTER(SECOND, "900 fired");
  end();
}

static void remind_again_and_again(vd_ctx *cx, Puppet *self, int64_t value) {
  record("set");
  OK(Puppet_after_run(cx, Puppet_self(cx), remind_again_and_again, 0, 0, NULL));
}

Test(timers, none_fires_once_finishing_has_begun) {
  begin();
  spawn(host, NULL, remind_again_and_again);
  end();
  EXPECT_NEWS("set");
}

static void arrive(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_send_note(cx, Puppet_self(cx), value));
  OK(vd_stop(cx, vd_self(cx)));
}

Test(timers, a_trace_has_what_the_host_did_before_the_message_of_its_timer) {
  checks_only_trace = true;
  begin_with((vd_config){.threads = 2, .spec = SPECS "rising.vd"});
  const Puppet_ref gone = spawn(host, NULL, break_down);
  OK(vd_join(host, gone.any, PATIENTLY));
  for (int64_t round = 0, number = 0; round < 20; round++) {
    puppet = spawn(host, NULL, NULL);
    for (int i = 0; i < 10; i++)
      OK(Puppet_send_note(host, gone, ++number));
    OK(Puppet_after_run(host, puppet, arrive, ++number, 0, NULL));
    OK(vd_join(host, puppet.any, PATIENTLY));
  }
  end();
}
