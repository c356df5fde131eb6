/* What an idle runtime and a flood cost, with the default settings. */
#include <sys/resource.h>

#include "scene.h"

enum { FLOOD = 10000000, BATCH = 1000, MOST_KILOBYTES = 40 * 1000 * 1000 / 1024 };

static vd_ctx *host;
static Pipe_ref end;

static void set_up(void) {
  host = open_scene((vd_config){.threads = 4});
  end = lay_end(host, NULL);
  drip_time = 300;
}

TestSuite(footprint, .init = set_up, .timeout = 200);

static void expect_idleness(void) {
  enum { SECONDS = 5 };
  OK(Pipe_wait_drip(host, end, PATIENTLY));
  sleep_for(VD_MILLISECONDS(100));
  const vd_duration before = cpu_time();
  sleep_for(VD_SECONDS(SECONDS));
  const vd_duration each_second = (cpu_time() - before) / SECONDS;
  cr_log_info("%ld ns a second", (long)each_second);
  cr_assert_lt(each_second, VD_MILLISECONDS(1));
  finish(host);
}

Test(footprint, an_idle_runtime_uses_under_a_millisecond_a_second) {
  expect_idleness();
}

Test(footprint, so_does_one_with_a_timer_far_off) {
  OK(Pipe_after_drip(host, end, VD_SECONDS(3600), NULL));
  expect_idleness();
}

static void do_nothing(void *data) {}

static void offload(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(vd_offload(cx, do_nothing, NULL, NULL));
}

Test(footprint, and_one_that_listens_for_input) {
  OK(Pipe_send_run(host, end, offload, 0));
  expect_idleness();
}

static void expect_little_memory(void) {
  finish(host);
  cr_assert_eq(dripped, FLOOD);
  struct rusage usage;
  OK(getrusage(RUSAGE_SELF, &usage));
  cr_log_info("at most %ld KB resident, and %ld under way", usage.ru_maxrss, (long)most_under_way);
  cr_assert_lt(usage.ru_maxrss, MOST_KILOBYTES);
}

Test(footprint, ten_million_messages_from_a_host_stay_under_40_megabytes) {
  pour_into(host, end, FLOOD);
  expect_little_memory();
}

Test(footprint, so_do_those_from_an_actor) {
  OK(Pipe_send_pour(host, lay_pipe(host, NULL, end), FLOOD, BATCH));
  expect_little_memory();
}

Test(footprint, and_those_through_a_chain_of_three) {
  const Pipe_ref chain = lay_pipe(host, NULL, lay_pipe(host, NULL, end));
  OK(Pipe_send_pour(host, lay_pipe(host, NULL, chain), FLOOD, BATCH));
  expect_little_memory();
}
