/* Backpressure. Tests of exact numbers run in manual mode, and those of threads on workers. */
#include <stdlib.h>
#include <string.h>

#include "scene.h"

TestSuite(pauses, .timeout = 120);

static vd_ctx *host;
static Pipe_ref end;
static Puppet_ref valve;

static void open_with_end(vd_config config) {
  host = open_scene(config);
  end = lay_end(host, "end");
}

static void open_shut(uint64_t mark) {
  open_with_end((vd_config){.manual = true, .overload_mark = mark});
  valve = shut_valve(host, end);
}

static Pipe_ref pour_from(const char *name, Pipe_ref next, int64_t total, int64_t batch) {
  const Pipe_ref source = lay_pipe(host, name, next);
  OK(Pipe_send_pour(host, source, total, batch));
  return source;
}

static void settle(void) {
  OK(vd_run_until_idle(host));
}

static void drain_and_expect(long count) {
  open_valve(host, valve);
  settle();
  cr_assert_eq(dripped, count);
  const vd_actor_info info = info_of(host, end.any);
  cr_assert(info.waiting == 0 && !info.is_overloaded);
  finish(host);
}

Test(pauses, by_default_16384_small_messages_overload_an_actor) {
  open_shut(0);
  const Pipe_ref source = pour_from("source", end, 20000, 1);
  settle();
  cr_assert_eq(poured, 16384);
  cr_assert(info_of(host, end.any).is_overloaded);
  cr_assert(info_of(host, source.any).is_paused);
  cr_assert_eq(counters_of(host).pauses, 1);
  drain_and_expect(20000);
}

Test(pauses, a_payload_weighs_what_it_fills_up_to_4_megabytes) {
  enum { LARGE = 5 << 20 };
  open_shut(2 * (uint64_t)(4 << 20));
  void *cargo = calloc(1, LARGE);
  OK(Pipe_send_load(host, end, (vd_bytes){cargo, LARGE}));
  OK(Pipe_send_load(host, end, (vd_bytes){cargo, (4 << 20) - 1024}));
  cr_assert_not(info_of(host, end.any).is_overloaded);
  OK(Pipe_send_load(host, end, (vd_bytes){cargo, 1024}));
  cr_assert(info_of(host, end.any).is_overloaded);
  free(cargo);
  drain_and_expect(3);
}

Test(pauses, a_buffer_weighs_too) {
  open_shut(MARK_BYTES);
  const Puppet_ref taker = spawn(host, NULL, NULL);
  OK(Puppet_send_give(host, taker, (vd_buffer){malloc(MARK_BYTES), MARK_BYTES}));
  cr_assert(info_of(host, taker.any).is_overloaded);
  drain_and_expect(0);
}

static void record_overload(vd_ctx *cx, Puppet *self, int64_t value) {
  const vd_actor_info info = info_of(cx, vd_self(cx));
  if (info.is_overloaded)
    dripped = (long)info.waiting;
}

Test(pauses, overload_lasts_until_the_mail_has_fallen_to_half) {
  open_shut(MARK_BYTES);
  for (int i = 0; i < MARK; i++)
    OK(Pipe_send_run(host, end, record_overload, 0));
  drain_and_expect(MARK / 2);
}

Test(pauses, a_turn_is_never_interrupted) {
  open_shut(MARK_BYTES);
  pour_from("source", end, 2000, 1000);
  settle();
  cr_assert_eq(poured, 1000);
  drain_and_expect(2000);
}

Test(pauses, a_pause_passes_up_a_chain) {
  open_shut(MARK_BYTES);
  const Pipe_ref middle = lay_pipe(host, "middle", end);
  const Pipe_ref source = pour_from("source", middle, 1000, 1);
  settle();
  cr_assert(info_of(host, middle.any).is_paused && info_of(host, source.any).is_paused);
  cr_assert_leq(poured, 2 * MARK + 2);
  drain_and_expect(1000);
}

static Pipe_ref other_end;

static void pour_into_both(vd_ctx *cx, Puppet *self, int64_t value) {
  pour_into(cx, end, 1);
  pour_into(cx, other_end, 1);
  run(cx, Puppet_self(cx), NULL, 0);
}

/* Otherwise it would keep to the pace of the last, however far behind the first fell. */
Test(pauses, a_sender_to_several_waits_for_the_most_overloaded) {
  open_shut(MARK_BYTES);
  other_end = lay_end(host, "other");
  OK(Pipe_send_run(host, other_end, call_valve, (int64_t)spawn(host, NULL, NULL).any.id));
  settle();
  pour_into(host, end, 2L * MARK);
  pour_into(host, other_end, MARK);
  spawn(host, "source", pour_into_both);
  settle();
  cr_assert(strstr(text_of(host, vd_dump), "/source (Puppet): paused by /end"));
  drain_and_expect(2L * MARK + 1);
}

Test(pauses, a_stall_lets_the_mail_grow_with_the_square_of_its_length) {
  open_shut(MARK_BYTES);
  pour_from("source", end, 2000, 1);
  OK(vd_advance(host, STALL_PERIOD - 1));
  cr_assert_eq(poured, MARK);
  for (long stalls = 1; stalls <= 3; stalls++) {
    OK(vd_advance(host, STALL_PERIOD));
    cr_assert_eq(poured, (stalls + 1) * (stalls + 1) * MARK);
  }
  drain_and_expect(2000);
}

Test(pauses, a_receiver_that_is_itself_paused_is_not_stalled) {
  open_shut(MARK_BYTES);
  const Pipe_ref middle = lay_pipe(host, "middle", end);
  settle();
  pour_into(host, middle, 100L * MARK);
  pour_from("source", middle, 10, 1);
  OK(vd_advance(host, 3 * STALL_PERIOD));
  cr_assert_eq(poured, 100L * MARK + 1);
  drain_and_expect(100L * MARK + 10);
}

static void flood_then_answer(vd_ctx *cx, Puppet *self, int64_t value) {
  pour_into(cx, end, 10L * MARK);
  open_valve(cx, Puppet_self(cx));
}

Test(pauses, a_receiver_that_waits_for_its_paused_sender_gets_its_answer) {
  open_shut(MARK_BYTES);
  run(host, valve, flood_then_answer, 0);
  settle();
  cr_assert(info_of(host, valve.any).is_paused);
  OK(vd_advance(host, STALL_PERIOD));
  cr_assert_eq(dripped, 10L * MARK);
  finish(host);
}

static Pipe_ref consumer;

static void ring_back(vd_ctx *cx, Puppet *self, int64_t producer) {
  OK(Pipe_call_run(cx, (Pipe_ref){{(uint64_t)producer}}, count_drip, 0, VD_FOREVER, NULL, 0));
}

static void flood_with_ringing(vd_ctx *cx, Puppet *self, int64_t rounds) {
  for (int i = 0; i < 2 * MARK; i++)
    OK(Pipe_send_run(cx, consumer, ring_back, (int64_t)vd_self(cx).id));
  if (rounds > 1)
    OK(Pipe_send_run(cx, (Pipe_ref){vd_self(cx)}, flood_with_ringing, rounds - 1));
}

Test(pauses, a_receiver_that_calls_its_sender_for_each_message_waits_out_no_stall) {
  host = open_scene((vd_config){.manual = true, .overload_mark = MARK_BYTES});
  consumer = lay_end(host, "consumer");
  OK(Pipe_send_run(host, lay_end(host, "producer"), flood_with_ringing, 5));
  settle();
  cr_assert_eq(dripped, 10L * MARK);
  finish(host);
}

static Roomy_ref roomy;

static void flood_roomy_then_answer(vd_ctx *cx, Puppet *self, int64_t value) {
  for (int i = 0; i < 2 * MARK; i++)
    OK(Roomy_send_run(cx, roomy, count_drip, 0));
  open_valve(cx, Puppet_self(cx));
}

Test(pauses, calls_that_time_out_in_its_queue_do_not_hide_a_stall) {
  host = open_scene((vd_config){.manual = true, .overload_mark = MARK_BYTES});
  valve = spawn(host, NULL, NULL);
  OK(Roomy_spawn(host, NULL, &roomy));
  OK(Roomy_send_run(host, roomy, call_valve, (int64_t)valve.any.id));
  settle();
  run(host, valve, flood_roomy_then_answer, 0);
  int timeouts = 0;
  while (timeouts < 100 && Roomy_wait_run(host, roomy, NULL, 0, STALL_PERIOD / 4) != 0)
    timeouts++;
  cr_assert_leq(timeouts, 4);
  cr_assert_eq(dripped, 2L * MARK);
  finish(host);
}

static void expect_no_pause(vd_ref actor) {
  settle();
  cr_assert_not(info_of(host, actor).is_paused);
  cr_assert_eq(counters_of(host).pauses, 0);
}

Test(pauses, a_send_to_oneself_does_not_pause) {
  open_with_end((vd_config){.manual = true, .overload_mark = MARK_BYTES});
  OK(Pipe_send_link(host, end, end));
  OK(Pipe_send_splash(host, end, 10));
  expect_no_pause(end.any);
  cr_assert_eq(dripped, 1 << 10);
  finish(host);
}

static void ask_end(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Pipe_ask_drip(cx, end, VD_FOREVER, NULL, 0));
}

static void call_end(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Pipe_call_drip(cx, end, VD_FOREVER, NULL, 0));
}

static void time_end(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Pipe_after_drip(cx, end, 0, NULL));
}

Test(pauses, an_ask_pauses_but_a_call_or_a_timer_does_not) {
  open_shut(MARK_BYTES);
  pour_into(host, end, MARK);
  act *const actions[] = {call_end, time_end, ask_end};
  for (size_t i = 0; i < COUNT_OF(actions); i++) {
    const Puppet_ref sender = spawn(host, NULL, actions[i]);
    OK(vd_advance(host, 1));
    run(host, sender, NULL, 0);
    settle();
    cr_assert_eq(info_of(host, sender.any).is_paused, actions[i] == ask_end);
  }
  drain_and_expect(MARK + 3);
}

static void ask_echo_and_hold(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_call_echo(cx, valve, 7, VD_FOREVER, record_echo, 1));
  pour_into(cx, Pipe_self(cx), 2L * MARK);
}

Test(pauses, a_reply_does_not_pause) {
  open_with_end((vd_config){.manual = true, .overload_mark = MARK_BYTES});
  valve = spawn(host, NULL, NULL);
  OK(Pipe_send_run(host, end, ask_echo_and_hold, 0));
  OK(Puppet_after_fund(host, valve, 0, 1, NULL));
  OK(vd_advance(host, 1));
  expect_no_pause(valve.any);
  cr_assert_str_eq(journal(), "1: 7");
  finish(host);
}

static void draw_many(vd_ctx *cx, Puppet *self, int64_t left) {
  OK(Puppet_send_queue(cx, valve, 1));
  if (left > 1)
    run(cx, Puppet_self(cx), draw_many, left - 1);
}

Test(pauses, disabled_messages_weigh_nothing) {
  open_with_end((vd_config){.manual = true, .overload_mark = MARK_BYTES});
  valve = spawn(host, NULL, keep_quiet);
  const Puppet_ref sender = spawn(host, NULL, NULL);
  run(host, sender, draw_many, 1000);
  expect_no_pause(sender.any);
  cr_assert_eq(info_of(host, valve.any).waiting, 1000);
  OK(Puppet_send_fund(host, valve, 1000));
  settle();
  cr_assert_eq(info_of(host, valve.any).waiting, 0);
  finish(host);
}

Test(pauses, a_stop_takes_effect_during_a_pause) {
  open_shut(MARK_BYTES);
  const Pipe_ref source = pour_from("source", end, 1000, 1);
  settle();
  OK(vd_stop(host, source.any));
  settle();
  FAILS(vd_inspect(host, source.any, &(vd_actor_info){0}), VD_EDEAD);
  drain_and_expect(MARK);
}

Test(pauses, stopping_the_receiver_ends_them_and_leaves_no_load_in_its_slot) {
  open_shut(MARK_BYTES);
  pour_from("source", end, 1000, 1);
  settle();
  OK(vd_stop(host, end.any));
  settle();
  cr_assert_eq(poured, 1000);
  cr_assert_eq(counters_of(host).dead_letters, 1000);
  for (int i = 0; i < 200; i++) {
    const Pipe_ref heir = lay_end(host, NULL);
    settle();
    cr_assert_eq(info_of(host, heir.any).waiting, 0);
  }
  finish(host);
}

static void flood_end(vd_ctx *cx, Puppet *self, int64_t value) {
  pour_into(cx, end, MARK);
}

Test(pauses, one_whose_only_mail_is_withdrawn_does_not_stay_paused) {
  open_shut(MARK_BYTES);
  const Puppet_ref sender = spawn(host, NULL, NULL);
  OK(Puppet_after_run(host, sender, flood_end, 0, 1, NULL));
  FAILS(Puppet_wait_draw(host, sender, 1, VD_MILLISECONDS(1)), VD_EWITHDRAWN);
  open_valve(host, valve);
  settle();
  cr_assert_not(info_of(host, sender.any).is_paused);
  finish(host);
}

Test(pauses, a_fast_host_is_held_to_the_pace_of_a_slow_consumer) {
  enum { COUNT = 50000 };
  open_with_end((vd_config){.threads = 2, .overload_mark = MARK_BYTES});
  drip_time = VD_MICROSECONDS(5);
  pour_into(host, end, COUNT);
  cr_assert_gt(counters_of(host).pauses, 0);
  finish(host);
  cr_assert_eq(dripped, COUNT);
  cr_assert_lt(most_under_way, COUNT / 10);
}

Test(pauses, so_is_a_fast_actor_at_the_head_of_a_chain) {
  enum { COUNT = 50000 };
  open_with_end((vd_config){.threads = 2, .overload_mark = MARK_BYTES});
  drip_time = VD_MICROSECONDS(5);
  pour_from("source", lay_pipe(host, "middle", end), COUNT, 10);
  finish(host);
  cr_assert_eq(dripped, COUNT);
  cr_assert_lt(most_under_way, COUNT / 10);
}

Test(pauses, a_host_blocks_after_its_message_has_gone_until_the_receiver_stalls) {
  open_with_end((vd_config){.threads = 1, .overload_mark = MARK_BYTES});
  valve = shut_valve(host, end);
  pour_into(host, end, MARK - 1);
  cr_assert_eq(counters_of(host).pauses, 0);
  const vd_duration before = now();
  pour_into(host, end, 2);
  cr_assert_geq(now() - before, STALL_PERIOD);
  open_valve(host, valve);
  finish(host);
  cr_assert_eq(dripped, MARK + 1);
}

static size_t paused_among(const Pipe_ref *pipes, size_t count) {
  size_t paused = 0;
  for (size_t i = 0; i < count; i++)
    paused += info_of(host, pipes[i].any).is_paused;
  return paused;
}

Test(pauses, more_paused_senders_than_workers_leave_the_workers_free) {
  enum { SENDERS = 50, EACH = 10000 };
  open_with_end((vd_config){.threads = 2, .overload_mark = MARK_BYTES});
  valve = shut_valve(host, end);
  Pipe_ref senders[SENDERS];
  for (size_t i = 0; i < SENDERS; i++)
    senders[i] = pour_from(NULL, end, EACH, 10);
  EVENTUALLY(paused_among(senders, SENDERS) == SENDERS);
  run_now(host, spawn(host, "bystander", NULL), NULL, 0);
  cr_assert_eq(dripped, 0);
  open_valve(host, valve);
  finish(host);
  cr_assert_eq(dripped, (long)SENDERS * EACH);
}

static void splash_round_a_ring(size_t length, int64_t hops) {
  Pipe_ref pipe = end;
  for (size_t i = 1; i < length; i++)
    pipe = lay_pipe(host, NULL, pipe);
  OK(Pipe_send_link(host, end, pipe));
  OK(Pipe_send_splash(host, end, hops));
}

/* Time stands still, so no stall can help. */
Test(pauses, a_cycle_of_overloaded_mailboxes_never_waits) {
  for (size_t length = 2; length <= 5; length++) {
    dripped = 0;
    open_with_end((vd_config){.manual = true, .overload_mark = MARK_BYTES});
    splash_round_a_ring(length, 13);
    settle();
    cr_assert_eq(dripped, 1 << 13);
    cr_assert_gt(counters_of(host).pauses, 0);
    finish(host);
  }
}

Test(pauses, nor_does_it_on_several_workers) {
  for (size_t length = 2; length <= 5; length++) {
    dripped = 0;
    open_with_end((vd_config){.threads = 4, .overload_mark = MARK_BYTES});
    splash_round_a_ring(length, 17);
    EVENTUALLY(dripped == 1 << 17);
    finish(host);
  }
}
