/* Counters, metrics, the dump and the watchdog. */
#include <stdlib.h>
#include <string.h>

#include "scene.h"

static vd_ctx *host;

static void set_up(void) {
  host = open_scene((vd_config){.manual = true, .overload_mark = MARK_BYTES});
}

static void tear_down(void) {
  (void)vd_finish(host);
}

TestSuite(operations, .init = set_up, .fini = tear_down, .timeout = 120);
TestSuite(watching, .timeout = 120);

static void expect_part(const char *text, const char *part) {
  cr_assert(strstr(text, part), "no \"%s\" in:\n%s", part, text);
}

static void fail(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(vd_fail(cx, "on purpose"));
}

Test(operations, the_counters_count) {
  OK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART}));
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  OK(Puppet_after_run(host, puppet, fail, 0, 1, NULL));
  OK(vd_advance(host, 1));
  OK(vd_stop(host, puppet.any));
  OK(vd_join(host, puppet.any, PATIENTLY));
  run(host, puppet, NULL, 0);
  OK(vd_run_until_idle(host));
  const vd_counters expected = {.turns = 5, /* init, run, fini, init and fini */
                                .spawns = 1,
                                .stops = 1,
                                .failures = 1,
                                .restarts = 1,
                                .dead_letters = 1,
                                .timers_fired = 1};
  const vd_counters counters = counters_of(host);
  cr_assert_arr_eq(&counters, &expected, sizeof expected);
}

Test(operations, a_struct_of_another_version_is_cut_or_padded) {
  spawn(host, NULL, NULL);
  OK(vd_run_until_idle(host));
  uint64_t words[sizeof(vd_counters) / sizeof(uint64_t) + 1];
  memset(words, 0xFF, sizeof words);
  OK(vd_count_sized(host, (vd_counters *)words, sizeof *words));
  cr_assert(words[0] == 1 && words[1] == UINT64_MAX);
  OK(vd_count_sized(host, (vd_counters *)words, sizeof words));
  cr_assert(words[1] == 1 && words[COUNT_OF(words) - 1] == 0);
}

Test(operations, bad_arguments_are_refused) {
  FAILS(vd_count(host, NULL), VD_EINVAL);
  FAILS(vd_inspect(host, (vd_ref){0}, &(vd_actor_info){0}), VD_EINVAL);
  FAILS(vd_inspect(host, spawn(host, NULL, NULL).any, NULL), VD_EINVAL);
  FAILS(vd_metrics(host, NULL), VD_EINVAL);
  FAILS(vd_dump(host, NULL), VD_EINVAL);
}

static void build_a_jam(void) {
  const Pipe_ref end = lay_end(host, "end");
  const Puppet_ref valve = shut_valve(host, end);
  OK(Puppet_send_draw(host, valve, 1));
  OK(Pipe_send_pour(host, lay_pipe(host, "source", end), 1000, 1));
  OK(vd_run_until_idle(host));
}

Test(operations, the_dump_says_who_waits_for_what) {
  build_a_jam();
  cr_assert_str_eq(text_of(host, vd_dump),
                   "/ (the host)\n"
                   "  /end (Pipe): held by its call to /valve.stall, 64 waiting, overloaded\n"
                   "  /valve (Puppet): 1 unanswered, 1 draw disabled, 1 waiting\n"
                   "  /source (Pipe): paused by /end, 1 waiting\n");
}

static void ask_child(vd_ctx *cx, Puppet *self, int64_t value) {
  const Puppet_ref child = spawn(cx, "a\nb", NULL);
  spawn(cx, NULL, NULL);
  OK(Puppet_ask_draw(cx, child, 1, VD_FOREVER, NULL, 0));
}

Test(operations, it_is_a_tree_in_which_names_stay_text) {
  spawn(host, "top", ask_child);
  OK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART, .backoff = VD_SECONDS(1)}));
  spawn(host, "ill", fail);
  OK(vd_run_until_idle(host));
  spawn(host, "new", NULL);
  cr_assert_str_eq(text_of(host, vd_dump), "/ (the host)\n"
                                           "  /top (Puppet): asking /top/a\\nb.draw\n"
                                           "    /top/a\\nb (Puppet): 1 draw disabled, 1 waiting\n"
                                           "    /top/#1 (Puppet): idle\n"
                                           "  /ill (Puppet): waiting to restart\n"
                                           "  /new (Puppet): ready to run\n");
}

static void look_around(vd_ctx *cx, Puppet *self, int64_t value) {
  expect_part(text_of(cx, vd_dump), "/self (Puppet): running run");
  expect_part(text_of(cx, vd_metrics), "vedette_actors{class=\"Puppet\"} 1\n");
  cr_assert_str_eq(info_of(cx, vd_self(cx)).class_name, "Puppet");
}

Test(operations, an_actor_may_look_too) {
  run_now(host, spawn(host, "self", NULL), look_around, 0);
}

static void descend(vd_ctx *cx, Puppet *self, int64_t depth) {
  if (depth > 1)
    OK(Puppet_spawn(cx, NULL, descend, depth - 1, NULL));
}

Test(operations, a_deep_tree_takes_no_stack_and_short_lines) {
  enum { DEPTH = 50000 };
  descend(host, NULL, DEPTH);
  OK(vd_run_until_idle(host));
  cr_assert_lt(strlen(text_of(host, vd_dump)), 128UL * DEPTH);
}

Test(operations, the_metrics_have_each_classes_queues) {
  build_a_jam();
  const char *text = text_of(host, vd_metrics);
  const char *const lines[] = {
      "\n# TYPE vedette_spawns_total counter\nvedette_spawns_total 3\n",
      "\nvedette_pauses_total 1\n",
      "\nvedette_violations_total 0\n",
      "\n# TYPE vedette_workers gauge\nvedette_workers 0\n",
      "\nvedette_actors{class=\"Pipe\"} 2\n",
      "\nvedette_waiting_messages{class=\"Pipe\"} 65\n",
      "\nvedette_waiting_messages{class=\"Puppet\"} 1\n",
      "\nvedette_longest_queue{class=\"Pipe\"} 64\n",
      "\nvedette_overloaded_actors{class=\"Pipe\"} 1\n",
      "\nvedette_paused_actors{class=\"Pipe\"} 1\n",
      "\nvedette_paused_actors{class=\"Puppet\"} 0\n",
  };
  for (size_t i = 0; i < COUNT_OF(lines); i++)
    expect_part(text, lines[i]);
}

Test(watching, the_dump_names_threads_and_needs_no_worker) {
  host = open_scene((vd_config){.threads = 1});
  vd_ctx *cx;
  OK(vd_attach(host, "net\n", &cx));
  spawn(host, "busy", block);
  await_entry("blocked");
  cr_assert_str_eq(text_of(cx, vd_dump),
                   "/ (the host, thread \"net\\n\")\n  /busy (Puppet): running init\n");
  OK(vd_detach(cx));
  expect_part(text_of(host, vd_dump), "/ (the host)\n");
  unblock();
  finish(host);
}

static size_t occurrences(const char *text, const char *part) {
  size_t count = 0;
  for (; (text = strstr(text, part)); text++)
    count++;
  return count;
}

Test(watching, the_watchdog_names_a_long_turn_once_though_every_worker_is_in_one) {
  const vd_duration limit = VD_MILLISECONDS(50);
  host = open_scene((vd_config){.threads = 1, .watchdog = limit});
  const vd_duration before = now();
  run(host, spawn(host, "slow", NULL), block, 0);
  await_entry("/slow is stuck in Puppet.run, for ");
  cr_assert_geq(now() - before, limit);
  sleep_for(4 * limit);
  cr_assert_eq(occurrences(journal(), "stuck in Puppet.run"), 1);
  unblock();
  finish(host);
}

static void await_the_watchdog(vd_ctx *cx, Puppet *self, int64_t value) {
  await_entry("/screen is stuck in Screen.run");
}

Test(watching, it_watches_hosted_turns_too) {
  host = open_scene((vd_config){.threads = 1, .watchdog = VD_MILLISECONDS(10)});
  Screen_ref screen;
  OK(Screen_spawn(host, "screen", &screen));
  OK(Screen_wait_run(host, screen, await_the_watchdog, 0, PATIENTLY));
  finish(host);
}

Test(watching, it_minds_neither_a_busy_actor_nor_a_held_one_and_does_not_delay_the_end) {
  host = open_scene((vd_config){.threads = 2, .watchdog = VD_SECONDS(1)});
  const Pipe_ref held = lay_end(host, NULL);
  shut_valve(host, held);
  drip_time = VD_MILLISECONDS(1);
  pour_into(host, lay_end(host, NULL), 1500);
  finish(host);
  cr_assert_str_eq(journal(), "stalled");
  finish(open_scene((vd_config){.threads = 1, .watchdog = VD_FOREVER}));
}
