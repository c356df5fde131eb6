/* Actors whose turns run on the host's thread. */
#include <fcntl.h>
#include <poll.h>
#include <string.h>

#include "scene.h"

static vd_ctx *host;
static pthread_t host_thread;
static Screen_ref screen;

static void set_up(void) {
  host = open_scene((vd_config){.threads = 1, .overload_mark = MARK_BYTES});
  host_thread = pthread_self();
  OK(Screen_spawn(host, "screen", &screen));
}

TestSuite(hosted, .init = set_up, .timeout = 120);

static void say_where(vd_ctx *cx, Puppet *self, int64_t value) {
  record(pthread_equal(pthread_self(), host_thread) ? "host" : "worker");
}

static bool is_readable(int descriptor, int milliseconds) {
  return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, milliseconds) == 1;
}

static void show(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Screen_send_run(cx, screen, say_where, 0));
}

Test(hosted, the_descriptor_is_readable_just_while_there_are_turns) {
  OK(Screen_wait_run(host, screen, NULL, 0, PATIENTLY));
  OK(vd_poll(host));
  const int descriptor = vd_descriptor(host);
  cr_assert_eq(vd_descriptor(host), descriptor);
  cr_assert(fcntl(descriptor, F_GETFD) & FD_CLOEXEC);
  cr_assert_not(is_readable(descriptor, 0));
  spawn(host, NULL, show);
  cr_assert(is_readable(descriptor, 20000));
  cr_assert_str_eq(journal(), "");
  OK(vd_poll(host));
  cr_assert_str_eq(journal(), "host");
  cr_assert_not(is_readable(descriptor, 0));
  finish(host);
  cr_assert_eq(fcntl(descriptor, F_GETFD), -1);
}

Test(hosted, it_tells_of_turns_that_came_before_it_was_asked_for) {
  run_now(host, spawn(host, NULL, NULL), NULL, 0);
  show(host, NULL, 0);
  sleep_for(VD_MILLISECONDS(20));
  cr_assert(is_readable(vd_descriptor(host), 20000));
  finish(host);
  cr_assert_str_eq(journal(), "host");
}

Test(hosted, what_the_host_sends_needs_no_worker) {
  spawn(host, NULL, block);
  await_entry("blocked");
  Screen_ref other;
  OK(Screen_spawn(host, NULL, &other));
  OK(Screen_send_run(host, other, say_where, 0));
  const int descriptor = vd_descriptor(host);
  while (is_readable(descriptor, 0))
    OK(vd_poll(host));
  cr_expect_str_eq(journal(), "blocked, host");
  unblock();
  finish(host);
}

static void go_on_for_ever(vd_ctx *cx, Puppet *self, int64_t value) {
  dripped++;
  OK(Screen_send_run(cx, screen, go_on_for_ever, 0));
}

Test(hosted, a_poll_returns_though_turns_keep_coming_and_starves_none) {
  Screen_ref other;
  OK(Screen_spawn(host, NULL, &other));
  OK(Screen_send_run(host, screen, go_on_for_ever, 0));
  EVENTUALLY(vd_poll(host) == 0 && dripped > 100);
  cr_assert(is_readable(vd_descriptor(host), 0));
  OK(Screen_wait_run(host, other, say_where, 0, PATIENTLY));
  OK(vd_stop(host, screen.any));
  OK(vd_join(host, screen.any, PATIENTLY));
  finish(host);
  cr_assert_str_eq(journal(), "host");
}

static void call_screen(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Screen_call_run(cx, screen, say_where, 0, VD_FOREVER, NULL, 0));
}

Test(hosted, turns_run_while_the_host_waits_for_another_actor) {
  run_now(host, spawn(host, NULL, NULL), call_screen, 0);
  cr_assert_str_eq(journal(), "host");
  finish(host);
}

static void resume_where(vd_ctx *cx, void *self, int status, const void *result, uint64_t tag) {
  OK(status);
  say_where(cx, NULL, 0);
}

static void be_ordinary(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_call_run(cx, spawn(cx, NULL, NULL), say_where, 0, PATIENTLY, resume_where, 0));
  OK(Screen_after_run(cx, screen, say_where, 0, VD_MILLISECONDS(1), NULL));
}

Test(hosted, its_continuations_and_timers_are_hosted_but_not_its_children) {
  OK(Screen_send_run(host, screen, be_ordinary, 0));
  EVENTUALLY(vd_poll(host) == 0 && strcmp(journal(), "worker, host, host") == 0);
  finish(host);
}

Test(hosted, the_next_occupant_of_its_slot_is_not_hosted) {
  for (int i = 0; i < 300; i++) {
    OK(Screen_spawn(host, NULL, &screen));
    OK(vd_stop(host, screen.any));
    OK(vd_join(host, screen.any, PATIENTLY));
    OK(Screen_send_run(host, screen, say_where, 0));
    run_now(host, spawn(host, NULL, NULL), say_where, 0);
  }
  finish(host);
  cr_assert_null(strstr(journal(), "host"));
}

Test(hosted, a_host_that_it_overloads_runs_it_in_the_pause) {
  for (int i = 0; i < 100 * MARK; i++) {
    OK(Screen_send_run(host, screen, count_drip, 0));
    cr_assert_leq(i - dripped, MARK + 1);
  }
  finish(host);
  cr_assert_eq(dripped, 100L * MARK);
}

static Pipe_ref end;

static void pour_batches(vd_ctx *cx, Puppet *self, int64_t left) {
  pour_into(cx, end, MARK);
  if (left > 1)
    OK(Screen_send_run(cx, screen, pour_batches, left - 1));
}

Test(hosted, it_pauses_without_blocking_the_host) {
  end = lay_end(host, NULL);
  const Puppet_ref valve = shut_valve(host, end);
  OK(Screen_send_run(host, screen, pour_batches, 1000));
  EVENTUALLY(vd_poll(host) == 0 && info_of(host, screen.any).is_paused);
  open_valve(host, valve);
  finish(host);
  cr_assert_eq(dripped, 1000L * MARK);
}

static void misuse_the_host(vd_ctx *cx, Puppet *self, int64_t value) {
  FAILS(Screen_wait_run(host, screen, NULL, 0, PATIENTLY), VD_ECONTEXT);
  FAILS(vd_join(host, screen.any, PATIENTLY), VD_ECONTEXT);
  FAILS(vd_poll(host), VD_ECONTEXT);
  FAILS(vd_finish(host), VD_ECONTEXT);
}

Test(hosted, through_the_hosts_context_it_cannot_wait_poll_or_finish) {
  OK(Screen_wait_run(host, screen, misuse_the_host, 0, PATIENTLY));
  finish(host);
}

static void pour_as_the_host(vd_ctx *cx, Puppet *self, int64_t value) {
  pour_into(host, end, 10L * MARK);
}

Test(hosted, a_send_through_the_hosts_context_leaves_the_hosts_wait_alone) {
  end = lay_end(host, NULL);
  drip_time = VD_MICROSECONDS(100);
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  OK(Screen_after_run(host, screen, pour_as_the_host, 0, VD_MILLISECONDS(10), NULL));
  FAILS(vd_join(host, puppet.any, VD_MILLISECONDS(300)), VD_ETIMEDOUT);
  finish(host);
}

Test(hosted, large_payloads_that_the_host_frees_go_back_though_the_workers_sleep) {
#ifdef __SANITIZE_ADDRESS__
  finish(host);
  cr_skip_test("messages come from the sanitizer's own allocator");
#endif
  enum { COUNT = 200 };
  static const char cargo[200 << 10];
  Pipe_ref pipe;
  vd_timer timers[COUNT];
  OK(Pipe_spawn(host, NULL, &pipe));
  const size_t before = resident_bytes();
  for (int i = 0; i < COUNT; i++)
    OK(Pipe_after_load(host, pipe, (vd_bytes){cargo, sizeof cargo}, VD_SECONDS(3600), &timers[i]));
  cr_assert_gt(resident_bytes(), before + (30 << 20));
  sleep_for(VD_MILLISECONDS(20));
  for (int i = 0; i < COUNT; i++)
    OK(vd_cancel(host, timers[i]));
  for (const vd_duration since = now(); resident_bytes() > before + (10 << 20);
       sleep_for(VD_MILLISECONDS(20)))
    cr_assert_lt(now() - since, PATIENTLY);
  finish(host);
}
