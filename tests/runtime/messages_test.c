/* Order, references, ownership of payloads, and capacity. */
#include <string.h>

#include "puppet.h"
#include "runtime/runtime.h"

static Puppet_ref relay;
static Puppet_ref sink;
static atomic_long misordered;

static void expect(vd_ctx *cx, Puppet *self, int64_t value) {
  misordered += value != self->count++;
}

static void pass_on(vd_ctx *cx, Puppet *self, int64_t value) {
  run(cx, sink, expect, value);
}

static void send_run(vd_ctx *cx, Puppet *self, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    run(cx, sink, expect, i);
  run(cx, relay, pass_on, count);
}

static void record_count(vd_ctx *cx, Puppet *self, int64_t value) {
  record("%ld", (long)self->count);
}

static void count_at_fini(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_fini = record_count;
}

Test(messages, a_relayed_message_arrives_after_those_sent_before_it) {
  vd_ctx *host = start(4);
  sink = spawn(host, NULL, count_at_fini);
  relay = spawn(host, NULL, NULL);
  run(host, spawn(host, NULL, NULL), send_run, 100001);
  finish(host);
  cr_assert_eq(misordered, 0);
  cr_assert_str_eq(journal(), "100002");
}

static void hold_or_stop(vd_ctx *cx, Puppet *self, int64_t value) {
  expect(cx, self, value);
  if (value == 10)
    OK(Puppet_call_echo(cx, relay, 7, PATIENTLY, record_echo, 1));
  if (value == 11)
    record("resumed");
  if (value == 150)
    OK(vd_stop(cx, vd_self(cx)));
}

static void send_alike(vd_ctx *cx, Puppet *self, int64_t value) {
  for (int64_t i = 0; i < 20; i++)
    OK(Puppet_send_draw(cx, sink, i == 12 ? 0 : 1));
  for (int64_t i = 0; i < 200; i++)
    run(cx, sink, hold_or_stop, i);
}

Test(messages, a_run_of_like_messages_obeys_constraints_holds_and_stops) {
  vd_ctx *host = start(1);
  sink = spawn(host, NULL, count_at_fini);
  relay = spawn(host, NULL, NULL);
  spawn(host, NULL, send_alike);
  finish(host);
  cr_assert_eq(misordered, 0);
  cr_assert_str_eq(journal(), "draw 0, 1: 7, resumed, 151");
}

static Puppet_ref departed[300];

static void spawn_and_stop(vd_ctx *cx, Puppet *self, int64_t index) {
  departed[index] = spawn(cx, NULL, NULL);
  OK(vd_stop(cx, departed[index].any));
}

static void fill_slots(vd_ctx *cx, Puppet *self, int64_t value) {
  for (size_t i = 0; i < COUNT_OF(departed); i++)
    spawn(cx, NULL, NULL);
}

Test(messages, a_stale_reference_never_reaches_the_next_occupant_of_its_slot) {
  vd_ctx *host = start(1);
  const Puppet_ref parent = spawn(host, NULL, NULL);
  for (size_t i = 0; i < COUNT_OF(departed); i++) {
    run_now(host, parent, spawn_and_stop, (int64_t)i);
    FAILS(Puppet_wait_note(host, departed[i], 1, PATIENTLY), VD_EDEAD);
  }
  run_now(host, parent, fill_slots, 0);
  for (size_t i = 0; i < COUNT_OF(departed); i++) {
    OK(Puppet_send_note(host, departed[i], 2));
    OK(vd_stop(host, departed[i].any));
    FAILS(Puppet_wait_note(host, departed[i], 3, PATIENTLY), VD_EDEAD);
  }
  finish(host);
  cr_assert_str_eq(journal(), "");
}

static void spawn_in_the_last_generation(vd_ctx *cx, Puppet *self, int64_t value) {
  struct actor *next = CONTAINER_OF(cx->slots.loose, struct actor, sibling);
  next->status = (uint64_t)(UINT32_MAX - 1) << 32;
  spawn_and_stop(cx, self, 0);
}

Test(messages, a_slot_retires_before_its_generation_wraps) {
  vd_ctx *host = start(1);
  const Puppet_ref parent = spawn(host, NULL, NULL);
  run_now(host, parent, fill_slots, 0);
  run_now(host, parent, spawn_in_the_last_generation, 0);
  cr_assert_eq(ref_generation(departed[0].any), UINT32_MAX);
  for (size_t i = 1; i < COUNT_OF(departed); i++) {
    FAILS(Puppet_wait_note(host, departed[i - 1], 1, PATIENTLY), VD_EDEAD);
    run_now(host, parent, spawn_and_stop, (int64_t)i);
    cr_assert_neq(ref_slot(departed[i].any), ref_slot(departed[0].any));
  }
  finish(host);
}

static void send_nowhere(vd_ctx *cx, Puppet *self, int64_t value) {
  FAILS(Puppet_send_note(cx, (Puppet_ref){0}, 1), VD_EINVAL);
  FAILS(Puppet_send_note(cx, (Puppet_ref){{UINT64_MAX}}, 1), VD_EINVAL);
  FAILS(vd_stop(cx, (vd_ref){0}), VD_EINVAL);
}

Test(messages, a_null_or_garbage_reference_is_refused) {
  vd_ctx *host = start(1);
  send_nowhere(host, NULL, 0);
  run_now(host, spawn(host, NULL, NULL), send_nowhere, 0);
  finish(host);
}

Test(messages, a_reference_of_the_wrong_class_reaches_no_handler) {
  vd_ctx *host = start(1);
  const Narrow_ref forged = {spawn(host, NULL, NULL).any};
  FAILS(Narrow_wait_pass(host, forged, PATIENTLY), VD_EREFUSED);
  finish(host);
  cr_assert_str_eq(journal(), "");
}

Test(messages, a_buffer_moves_there_and_back_without_a_copy) {
  vd_ctx *host = start(2);
  const vd_buffer gift = {strdup("gift"), 5};
  Puppet_give_result result;
  OK(Puppet_wait_give(host, spawn(host, NULL, NULL), gift, PATIENTLY, &result));
  cr_assert_eq(result.gift.data, gift.data);
  free(result.gift.data);
  finish(host);
}

/* AddressSanitizer finds the leak or the double free. */
Test(messages, a_buffer_that_nobody_gets_is_freed_unless_the_send_fails) {
  vd_ctx *host = start(2);
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  OK(Puppet_send_give(host, puppet, (vd_buffer){strdup("unheard reply"), 1}));
  OK(Puppet_wait_give(host, puppet, (vd_buffer){strdup("ignored reply"), 1}, PATIENTLY, NULL));
  OK(vd_stop(host, puppet.any));
  OK(Puppet_send_give(host, puppet, (vd_buffer){strdup("dead letter"), 1}));
  const vd_buffer kept = {strdup("failed send"), 1};
  FAILS(Puppet_send_give(host, (Puppet_ref){0}, kept), VD_EINVAL);
  free(kept.data);
  finish(host);
}

Test(messages, a_send_beyond_the_capacity_fails_until_there_is_room) {
  vd_ctx *host = start(2);
  Narrow_ref narrow;
  OK(Narrow_spawn(host, "narrow", &narrow));
  OK(Narrow_send_wait(host, narrow));
  for (int i = 0; i < 5; i++)
    OK(Narrow_wait_pass(host, narrow, PATIENTLY));
  OK(Narrow_send_wait(host, narrow));
  FAILS(Narrow_send_pass(host, narrow), VD_EFULL);
  FAILS(Narrow_wait_pass(host, narrow, PATIENTLY), VD_EFULL);
  finish(host);
}

Test(messages, a_withdrawn_call_gives_its_room_back) {
  vd_ctx *host = start(2);
  Narrow_ref narrow;
  OK(Narrow_spawn(host, "narrow", &narrow));
  OK(Narrow_send_wait(host, narrow));
  FAILS(Narrow_wait_wait(host, narrow, VD_MILLISECONDS(5)), VD_EWITHDRAWN);
  for (const vd_duration since = now(); Narrow_wait_pass(host, narrow, PATIENTLY) != 0;
       sleep_for(VD_MILLISECONDS(1)))
    cr_assert_lt(now() - since, PATIENTLY);
  finish(host);
}

static void await_resident_below(size_t bytes) {
  for (const vd_duration since = now(); resident_bytes() > bytes; sleep_for(VD_MILLISECONDS(20)))
    cr_assert_lt(now() - since, PATIENTLY);
}

static void spawn_bulky(vd_ctx *cx, Puppet *self, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    (void)Bulky_spawn(cx, NULL, NULL);
}

Test(messages, large_states_go_back_to_the_system_even_below_one_that_stays) {
#ifdef __SANITIZE_ADDRESS__
  cr_skip_test("states come from the sanitizer's own allocator");
#endif
  vd_ctx *host = start(1);
  const size_t before = resident_bytes();
  const Puppet_ref parent = spawn(host, NULL, NULL);
  run_now(host, parent, spawn_bulky, 30000);
  run_now(host, spawn(host, NULL, NULL), spawn_bulky, 1);
  cr_assert_gt(resident_bytes(), before + (50 << 20));
  OK(vd_stop(host, parent.any));
  await_resident_below(before + (20 << 20));
  finish(host);
}

static void flood(vd_ctx *cx, Puppet *self, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    run(cx, sink, NULL, i);
  record("%s", resident_bytes() > (size_t)count * 16 ? "flooded" : "not flooded");
}

Test(messages, memory_goes_back_to_the_system_after_a_burst) {
#ifdef __SANITIZE_ADDRESS__
  cr_skip_test("messages come from the sanitizer's own allocator");
#endif
  vd_ctx *host = start(2);
  sink = spawn(host, NULL, block);
  await_entry("blocked");
  const size_t before = resident_bytes();
  run_now(host, spawn(host, NULL, NULL), flood, 4000000);
  unblock();
  run_now(host, sink, NULL, 0);
  await_resident_below(before + (12 << 20));
  finish(host);
  cr_assert_str_eq(journal(), "blocked, flooded");
}

static void flood_in_short_runs(vd_ctx *cx, Puppet *self, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    OK(i % 7 ? Puppet_send_fund(cx, sink, 0) : Puppet_send_draw(cx, sink, 0));
}

Test(messages, short_runs_take_less_memory_than_they_weigh) {
#ifdef __SANITIZE_ADDRESS__
  cr_skip_test("messages come from the sanitizer's own allocator");
#endif
  enum { COUNT = 1000000 };
  vd_ctx *host = start(2);
  sink = spawn(host, NULL, block);
  await_entry("blocked");
  const size_t before = resident_bytes();
  run_now(host, spawn(host, NULL, NULL), flood_in_short_runs, COUNT);
  cr_assert_lt(resident_bytes(), before + (size_t)COUNT * 48);
  OK(vd_stop(host, sink.any));
  unblock();
  finish(host);
}

static void set_burst_of_timers(vd_ctx *cx, Puppet *self, int64_t count) {
  OK(Puppet_every_fund(cx, sink, 0, VD_SECONDS(3600), NULL));
  for (int64_t i = 0; i < count; i++)
    if (Puppet_after_fund(cx, sink, 1, 0, NULL) != 0)
      record("refused");
}

static void set_timer_again(vd_ctx *cx, Puppet *self, int64_t count) {
  if (self->funds == count && self->count++ == 0)
    record("fired");
  OK(Puppet_after_run(cx, sink, set_timer_again, count, VD_MILLISECONDS(1), NULL));
}

Test(messages, so_does_that_of_timers_though_their_owner_keeps_some) {
#ifdef __SANITIZE_ADDRESS__
  cr_skip_test("timers come from the sanitizer's own allocator");
#endif
  enum { COUNT = 1000000 };
  vd_ctx *host = start(1);
  sink = spawn(host, NULL, NULL);
  const size_t before = resident_bytes();
  run(host, sink, set_burst_of_timers, COUNT);
  run(host, sink, set_timer_again, COUNT);
  await_entry("fired");
  await_resident_below(before + (20 << 20));
  finish(host);
  cr_assert_str_eq(journal(), "fired");
}
