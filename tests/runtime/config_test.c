/* Settings from the program, the environment and the machine. */
#include "runtime/config.h"

#include <limits.h>

#include "base/cpus.h"
#include "puppet.h"

static vd_config resolve(vd_config config) {
  struct text error = {0};
  if (vd__config_read(&config, &error))
    vd__config_complete(&config);
  else
    record("%s", vd__text_string(&error));
  vd__text_free(&error);
  return config;
}

Test(config, the_environment_overrides_the_program_unless_it_is_ignored) {
  setenv("VEDETTE_THREADS", "3", 1);
  setenv("VEDETTE_SPEC", "", 1);
  setenv("VEDETTE_TRACE", "run.vdt", 1);
  setenv("VEDETTE_ON_VIOLATION", "abort", 1);
  setenv("VEDETTE_SPEC_MEMORY", "3M", 1);
  setenv("VEDETTE_SUMMARY", "0", 1);
  setenv("VEDETTE_WATCHDOG", "2s", 1);
  const vd_config config = resolve((vd_config){.threads = 5, .spec = "own.vd", .summary = true});
  cr_assert_eq(config.spec_memory, 3 << 20);
  cr_assert_not(config.summary);
  cr_assert_eq(config.watchdog, VD_SECONDS(2));
  cr_assert_eq(config.threads, 3);
  cr_assert_str_eq(config.spec, "own.vd");
  cr_assert_str_eq(config.trace, "run.vdt");
  cr_assert_eq(config.on_violation, VD_ON_VIOLATION_ABORT);
  const vd_config deaf = resolve((vd_config){.threads = 5, .ignore_environment = true});
  cr_assert_eq(deaf.threads, 5);
  cr_assert_null(deaf.trace);
}

Test(config, sizes_take_units) {
  const struct {
    const char *text;
    uint64_t size;
  } cases[] = {{"500", 500}, {"64k", 64 << 10}, {"3MB", 3 << 20}, {"1GiB", 1 << 30}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    setenv("VEDETTE_TRACE_MAX", cases[i].text, 1);
    cr_assert_eq(resolve((vd_config){0}).trace_max, cases[i].size);
  }
  cr_assert_str_eq(journal(), "");
}

static void record_error(const vd_report *report, void *data) {
  cr_assert_eq(report->level, VD_REPORT_ERROR);
  record("%s", report->message);
}

Test(config, a_bad_setting_fails_the_start_and_says_why) {
  const char *const settings[][2] = {{"VEDETTE_THREADS", "-1"},
                                     {"VEDETTE_TRACE_MAX", "99999999999T"},
                                     {"VEDETTE_SUMMARY", "yes"},
                                     {"VEDETTE_ON_VIOLATION", "\033[2J"}};
  for (size_t i = 0; i < COUNT_OF(settings); i++) {
    vd_ctx *host;
    setenv(settings[i][0], settings[i][1], 1);
    FAILS(vd_start(&(vd_config){.report = record_error}, &host), VD_ECONFIG);
    cr_assert_null(host);
    unsetenv(settings[i][0]);
  }
  cr_assert_str_eq(journal(),
                   "VEDETTE_THREADS is \"-1\", but must be a number of workers up to 1024, "
                   "VEDETTE_TRACE_MAX is \"99999999999T\", but must be a size, such as 500000, "
                   "64K, 100M or 2G, "
                   "VEDETTE_SUMMARY is \"yes\", but must be 0 or 1, "
                   "VEDETTE_ON_VIOLATION is \"\\x1b[2J\", but must be log, fail or abort");
}

Test(config, a_field_of_a_later_version_is_refused_unless_it_is_zero) {
  struct {
    vd_config known;
    uint64_t later[2];
  } config = {.known = {.report = record_error}};
  vd_ctx *host;
  OK(vd_start_sized(&config.known, sizeof config, &host));
  finish(host);
  config.later[1] = UINT64_C(1) << 63;
  FAILS(vd_start_sized(&config.known, sizeof config, &host), VD_ECONFIG);
  cr_assert_null(host);
  cr_assert_str_eq(
      journal(),
      "vd_config sets a field that is newer than this library, version " VEDETTE_VERSION);
}

Test(config, a_policy_of_a_later_version_is_taken_unless_it_sets_more) {
  struct {
    vd_policy known;
    uint64_t later;
  } policy = {.known = {.on_failure = VD_RESTART}};
  vd_ctx *host = start(1);
  OK(vd_supervise_sized(host, &policy.known, sizeof policy));
  policy.later = 1;
  FAILS(vd_supervise_sized(host, &policy.known, sizeof policy), VD_ECONFIG);
  finish(host);
}

Test(config, a_cpu_quota_is_rounded_up_and_inherited) {
  cr_assert_eq(vd__cpu_quota(CGROUP_FIXTURES "/half"), 1);
  cr_assert_eq(vd__cpu_quota(CGROUP_FIXTURES "/inherited"), 2);
  cr_assert_eq(vd__cpu_quota(CGROUP_FIXTURES "/version-1"), 3);
  cr_assert_eq(vd__cpu_quota(CGROUP_FIXTURES "/unlimited"), UINT_MAX);
  cr_assert_eq(vd__cpu_quota(CGROUP_FIXTURES "/absent"), UINT_MAX);
}
