/* Every runnable actor runs soon, and an idle runtime does nothing. */
#include <signal.h>

#include "puppet.h"

static Puppet_ref pair[2];
static Puppet_ref bystander;
static atomic_bool is_over;

static void end(vd_ctx *cx, Puppet *self, int64_t value) {
  is_over = true;
  record("over");
}

static void rally(vd_ctx *cx, Puppet *self, int64_t side) {
  if (!is_over)
    run(cx, pair[!side], rally, !side);
}

static void serve(vd_ctx *cx, Puppet *self, int64_t value) {
  rally(cx, self, 0);
  run(cx, bystander, end, 0);
}

static vd_ctx *start_with_cast(unsigned threads) {
  vd_ctx *host = start(threads);
  pair[0] = spawn(host, NULL, NULL);
  pair[1] = spawn(host, NULL, NULL);
  bystander = spawn(host, NULL, NULL);
  run_now(host, bystander, NULL, 0);
  return host;
}

Test(scheduling, a_rally_on_one_worker_starves_no_bystander) {
  vd_ctx *host = start_with_cast(1);
  run(host, pair[0], serve, 0);
  await_entry("over");
  finish(host);
}

static void talk_to_self(vd_ctx *cx, Puppet *self, int64_t value) {
  if (!is_over)
    run(cx, Puppet_self(cx), talk_to_self, 0);
}

Test(scheduling, an_endless_mailbox_starves_no_message_from_the_host) {
  vd_ctx *host = start_with_cast(1);
  run(host, pair[0], talk_to_self, 0);
  sleep_for(VD_MILLISECONDS(5));
  run_now(host, bystander, end, 0);
  finish(host);
}

static atomic_long strokes;

static void stroke(vd_ctx *cx, Puppet *self, int64_t value) {
  strokes++;
  if (!is_over)
    run(cx, Puppet_self(cx), stroke, 0);
}

/* It has the host's message come while the worker is certain to be in a turn. */
static void block_and_count(vd_ctx *cx, Puppet *self, int64_t value) {
  block(cx, self, 0);
  strokes = 0;
}

static void end_if_soon(vd_ctx *cx, Puppet *self, int64_t most) {
  record(strokes <= most ? "soon" : "late");
  is_over = true;
}

Test(scheduling, a_message_from_the_host_goes_ahead_of_a_long_line) {
  vd_ctx *host = start_with_cast(1);
  for (int i = 0; i < 100; i++)
    run_now(host, spawn(host, NULL, NULL), stroke, 0);
  run(host, pair[0], block_and_count, 0);
  await_entry("blocked");
  run(host, bystander, end_if_soon, 200);
  unblock();
  finish(host);
  cr_assert_str_eq(journal(), "blocked, soon");
}

static void breed(vd_ctx *cx, Puppet *self, int64_t value) {
  if (!is_over)
    spawn(cx, NULL, breed);
}

static void spawn_end_then_breed(vd_ctx *cx, Puppet *self, int64_t value) {
  spawn(cx, NULL, end);
  spawn(cx, NULL, breed);
}

Test(scheduling, endless_spawning_starves_no_older_spawn) {
  vd_ctx *host = start(1);
  spawn(host, NULL, spawn_end_then_breed);
  await_entry("over");
  finish(host);
}

static long born, born_at_last_turn, longest_wait;

static void count_birth(vd_ctx *cx, Puppet *self, int64_t value) {
  born++;
}

static void wait_for_crowd(vd_ctx *cx, Puppet *self, int64_t count) {
  longest_wait = MAX(longest_wait, born - born_at_last_turn);
  born_at_last_turn = born;
  if (born < count)
    run(cx, Puppet_self(cx), wait_for_crowd, count);
}

static void spawn_crowd(vd_ctx *cx, Puppet *self, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    spawn(cx, NULL, count_birth);
  wait_for_crowd(cx, self, count);
}

Test(scheduling, a_crowd_of_spawns_does_not_keep_a_woken_actor_waiting) {
  vd_ctx *host = start(1);
  run(host, spawn(host, NULL, NULL), spawn_crowd, 15000);
  finish(host);
  cr_assert_eq(born, 15000);
  cr_assert_lt(longest_wait, 100);
}

static long unborn;
static long most_unborn;

static void be_born(vd_ctx *cx, Puppet *self, int64_t value) {
  unborn--;
  (void)vd_stop(cx, vd_self(cx));
}

static void spawn_three(vd_ctx *cx, Puppet *self, int64_t left) {
  for (int i = 0; i < 3; i++)
    spawn(cx, NULL, be_born);
  unborn += 3;
  most_unborn = MAX(most_unborn, unborn);
  if (left > 0)
    run(cx, Puppet_self(cx), spawn_three, left - 1);
}

Test(scheduling, a_busy_spawner_does_not_outrun_its_children) {
  vd_ctx *host = start(1);
  run(host, spawn(host, NULL, NULL), spawn_three, 30000);
  finish(host);
  cr_assert_lt(most_unborn, 1000);
}

static void branch(vd_ctx *cx, Puppet *self, int64_t depth) {
  unborn--;
  for (int i = 0; depth > 0 && i < 2; i++)
    unborn += Puppet_spawn(cx, NULL, branch, depth - 1, NULL) == 0;
  most_unborn = MAX(most_unborn, unborn);
}

static void plant_trees(vd_ctx *cx, Puppet *self, int64_t left) {
  unborn += Puppet_spawn(cx, NULL, branch, self->count, NULL) == 0;
  if (left > 1)
    run(cx, Puppet_self(cx), plant_trees, left - 1);
}

static void set_depth(vd_ctx *cx, Puppet *self, int64_t depth) {
  self->count = depth;
}

static void grow_forest(int planters, int64_t trees, int64_t depth) {
  vd_ctx *host = start(1);
  for (int i = 0; i < planters; i++) {
    const Puppet_ref planter = spawn(host, NULL, NULL);
    run(host, planter, set_depth, depth);
    run(host, planter, plant_trees, trees);
  }
  finish(host);
  cr_assert_lt(most_unborn, 10000);
}

Test(scheduling, several_trees_all_grow_depth_first) {
  grow_forest(3, 1, 15);
}

Test(scheduling, and_a_stream_of_small_trees_does_not_pile_up) {
  grow_forest(1, 15000, 3);
}

static void send_and_block(vd_ctx *cx, Puppet *self, int64_t count) {
  for (int64_t i = 1; i <= count; i++)
    OK(Puppet_send_note(cx, bystander, i));
  block(cx, self, 0);
}

Test(scheduling, messages_sent_early_in_a_long_turn_reach_an_idle_worker) {
  vd_ctx *host = start_with_cast(2);
  run(host, spawn(host, NULL, NULL), send_and_block, 3);
  await_entry("note 3");
  unblock();
  finish(host);
}

Test(scheduling, they_reach_a_worker_that_is_never_idle_too) {
  vd_ctx *host = start_with_cast(2);
  run(host, pair[0], rally, 0);
  sleep_for(VD_MILLISECONDS(5));
  run(host, spawn(host, NULL, NULL), send_and_block, 3);
  await_entry("note 3");
  run_now(host, bystander, end, 0);
  unblock();
  finish(host);
}

enum { WORKERS = 64 };
static atomic_int running;

static void meet(vd_ctx *cx, Puppet *self, int64_t value) {
  if (++running == WORKERS)
    record("all met");
  while (running < WORKERS)
    sleep_for(VD_MILLISECONDS(1));
}

static void spawn_meeting(vd_ctx *cx, Puppet *self, int64_t value) {
  for (int i = 0; i < WORKERS; i++)
    spawn(cx, NULL, meet);
}

Test(scheduling, work_from_one_turn_spreads_to_every_worker) {
  vd_ctx *host = start(WORKERS);
  spawn(host, NULL, spawn_meeting);
  await_entry("all met");
  finish(host);
}

Test(scheduling, an_idle_runtime_does_not_wake) {
  vd_ctx *host = start_with_cast(4);
  sleep_for(VD_MILLISECONDS(100));
  const long before = wake_ups();
  sleep_for(VD_MILLISECONDS(500));
  cr_assert_leq(wake_ups() - before, 3);
  finish(host);
}

static void rest(vd_ctx *cx, Puppet *self, int64_t value) {}

/* The worker that takes the turn wakes another to keep watch meanwhile. */
Test(scheduling, a_timer_does_not_wake_every_worker) {
  enum { CROWD = 32, TICKS = 10, PERIOD = VD_MILLISECONDS(20) };
  vd_ctx *host = start_with_cast(CROWD);
  OK(Puppet_every_run(host, bystander, rest, 0, PERIOD, NULL));
  for (int i = 0; i < CROWD; i++) {
    run_now(host, pair[0], NULL, 0);
    sleep_for(VD_MILLISECONDS(1));
  }
  const long before = wake_ups();
  sleep_for((vd_duration)TICKS * PERIOD);
  cr_assert_leq(wake_ups() - before, TICKS * CROWD / 4);
  finish(host);
}

static void check_signals(vd_ctx *cx, Puppet *self, int64_t value) {
  sigset_t mask;
  OK(pthread_sigmask(SIG_BLOCK, NULL, &mask));
  record("int %d segv %d", sigismember(&mask, SIGINT), sigismember(&mask, SIGSEGV));
}

Test(scheduling, signals_for_the_process_are_left_to_the_host) {
  vd_ctx *host = start(1);
  check_signals(NULL, NULL, 0);
  spawn(host, NULL, check_signals);
  finish(host);
  cr_assert_str_eq(journal(), "int 0 segv 0, int 1 segv 0");
}
