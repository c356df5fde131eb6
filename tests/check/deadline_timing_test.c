/* How late deadlines fire, and what waiting for them costs. These need a quiet machine. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "tests/check/desk.h"

TestSuite(deadline_timing, .init = set_up, .fini = tear_down, .timeout = 100);

#define PROMPT(within)                                                                  \
  "spec Prompt for Desk {\n  var owed: set<int>\n  on arrive open(id) { owed += id }\n" \
  "  eventually empty owed within " within "\n}"

static int compare_durations(const void *left, const void *right) {
  const vd_duration a = *(const vd_duration *)left;
  const vd_duration b = *(const vd_duration *)right;
  return (a > b) - (a < b);
}

static vd_duration lateness(bool is_busy) {
  Desk_ref desk;
  vd_ctx *cx = start_desk((vd_config){.threads = 1, .spec = "spec.vd"}, &desk);
  const instant start = real_time();
  cr_assert_eq(Desk_send_open(cx, desk, 1), 0);
  while (is_busy && live.count == 0)
    cr_assert_eq(Desk_wait_close(cx, desk, 0, VD_FOREVER), 0);
  await_violations(1);
  cr_assert_eq(vd_finish(cx), VD_EXIT_VIOLATION);
  return live.first_time - start - VD_MILLISECONDS(20);
}

Test(deadline_timing, a_deadline_fires_within_3_ms_if_idle_and_6_if_busy) {
  write_specs(PROMPT("20ms"));
  for (int is_busy = 0; is_busy <= 1; is_busy++) {
    vd_duration late[21];
    for (size_t i = 0; i < COUNT_OF(late); i++)
      late[i] = lateness(is_busy);
    qsort(late, COUNT_OF(late), sizeof *late, compare_durations);
    const vd_duration median = late[COUNT_OF(late) / 2];
    const vd_duration most = late[COUNT_OF(late) - 1];
    cr_log_info("%s: median %.2f ms late, most %.2f", is_busy ? "busy" : "idle",
                (double)median / 1e6, (double)most / 1e6);
    cr_expect(late[0] >= 0 && median < VD_MILLISECONDS(is_busy ? 6 : 3));
  }
}

static long count_sleeps(void) {
  struct rusage usage;
  cr_assert_eq(getrusage(RUSAGE_SELF, &usage), 0);
  return usage.ru_nvcsw;
}

Test(deadline_timing, an_idle_program_hardly_wakes) {
  write_specs(PROMPT("100s"));
  for (int is_recorded = 0; is_recorded <= 1; is_recorded++) {
    Desk_ref desk;
    vd_ctx *cx =
        start_desk((vd_config){.spec = "spec.vd", .trace = is_recorded ? "run.vdt" : NULL}, &desk);
    cr_assert_eq(Desk_send_open(cx, desk, 1), 0);
    uv_sleep(1000);
    const long before = count_sleeps();
    uv_sleep(2000);
    const long wakings = count_sleeps() - before - 1;
    cr_log_info("%s: %ld wakings in 2 s", is_recorded ? "recorded" : "checked", wakings);
    cr_expect_leq(wakings, is_recorded ? 6 : 0);
    cr_assert_eq(vd_finish(cx), VD_EXIT_VIOLATION);
  }
}
