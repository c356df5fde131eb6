/* The recorder's dealings with its file, the disk and time. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "monitor/trace/format.h"
#include "tests/trace/shop.h"
#include "tests/trace/support.h"

/* The same timeout as the other suites, since Criterion leaks when they differ. */
TestSuite(recorder, .init = set_up, .fini = tear_down, .timeout = 120);

static uint64_t size_of(const char *path) {
  struct stat status;
  cr_assert_eq(stat(path, &status), 0);
  return (uint64_t)status.st_size;
}

/* Records about ten bytes for each of `count`, which do not compress. */
static void record_noise(struct recorder *recorder, int count) {
  struct recorder_lane *lane = vd__recorder_lane(recorder, 0);
  for (uint64_t seed = 0; count-- > 0; vd__recorder_pace(lane))
    record_count(lane, (int64_t)random_next(&seed));
}

/* Returns how many events the trace has. */
static uint64_t expect_cut(const char *path, const char *why) {
  struct reading reading = read_trace(path);
  cr_assert_eq(reading.status, READER_CUT, "%s", vd__text_string(&reading.error));
  cr_expect(strstr(reading.why_cut, why), "%s", reading.why_cut);
  reading_free(&reading);
  return reading.event_count;
}

static void expect_one_notice(const struct notices *notices, const char *cause) {
  cr_expect_eq(notices->count, 1);
  cr_expect(strstr(notices->last, "run.vdt") && strstr(notices->last, cause), "%s", notices->last);
}

static void expect_refusal(const char *path, uint64_t size_limit, const char *cause) {
  struct text error = {0};
  const struct recorder_options options = {
      .path = path, .size_limit = size_limit, .schema = shop, .lane_count = 1};
  cr_assert_null(vd__recorder_open(&options, &error));
  cr_expect(strstr(error.bytes, path) && strstr(error.bytes, cause), "%s", error.bytes);
  vd__text_free(&error);
}

Test(recorder, never_overwrites_or_follows_a_link) {
  write_file("run.vdt", "precious", 8);
  expect_refusal("run.vdt", 0, "File exists");
  cr_expect_eq(size_of("run.vdt"), 8);
  cr_assert_eq(symlink("target", "link.vdt"), 0);
  expect_refusal("link.vdt", 0, "File exists");
  cr_expect_neq(access("target", F_OK), 0);
}

Test(recorder, leaves_no_file_when_it_cannot_start) {
  expect_refusal("missing/run.vdt", 0, "No such file");
  expect_refusal("run.vdt", 50, "size limit of 50 bytes");
  cr_expect_neq(access("run.vdt", F_OK), 0);
}

Test(recorder, expands_the_path_and_keeps_the_file_private) {
  umask(0);
  vd__recorder_close(start_recording("%p-%%p-%x%", 1, 0, NULL));
  char path[64];
  snprintf(path, sizeof path, "%d-%%p-%%x%%", getpid());
  struct stat status;
  cr_assert_eq(stat(path, &status), 0);
  cr_expect_eq(status.st_mode & 0777, 0600);
}

Test(recorder, a_flush_makes_every_event_readable) {
  struct recorder *recorder = start_recording("run.vdt", 3, 0, NULL);
  for (uint64_t i = 1; i <= 20; i++) {
    record_count(vd__recorder_lane(recorder, i % 3), 0);
    vd__recorder_flush(recorder);
    cr_assert_eq(expect_cut("run.vdt", "no end marker"), 2 * i);
  }
  vd__recorder_close(recorder);
}

Test(recorder, writes_unasked_and_then_sleeps) {
  struct recorder *recorder = start_recording("run.vdt", 2, 0, NULL);
  for (uint64_t i = 1; i <= 2; i++) {
    record_count(vd__recorder_lane(recorder, 1), 0);
    while (expect_cut("run.vdt", "no end marker") < 2 * i)
      uv_sleep(5);
  }
  struct rusage before;
  struct rusage after;
  getrusage(RUSAGE_SELF, &before);
  uv_sleep(600);
  getrusage(RUSAGE_SELF, &after);
  cr_expect_leq(after.ru_nvcsw - before.ru_nvcsw, 6);
  vd__recorder_close(recorder);
}

Test(recorder, stops_just_under_its_size_limit) {
  for (uint64_t limit = 3000; limit < 500000; limit = limit * 3 + 1) {
    struct notices notices = {0};
    struct recorder *recorder = start_recording("run.vdt", 2, limit, &notices);
    record_noise(recorder, 60000);
    vd__recorder_flush(recorder);
    expect_one_notice(&notices, "size limit");
    vd__recorder_close(recorder);
    cr_expect_eq(notices.count, 1);
    cr_expect(size_of("run.vdt") <= limit && size_of("run.vdt") > limit / 2);
    cr_expect_gt(expect_cut("run.vdt", "size limit"), 0);
    unlink("run.vdt");
  }
}

static void limit_file_size(rlim_t size) {
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = MIN(size, limit.rlim_max);
  MUST(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

Test(recorder, takes_the_limit_of_the_process_as_its_own) {
  struct notices notices = {0};
  limit_file_size(20000);
  struct recorder *recorder = start_recording("run.vdt", 1, 0, &notices);
  record_noise(recorder, 10000);
  vd__recorder_close(recorder);
  limit_file_size(RLIM_INFINITY);
  expect_one_notice(&notices, "size limit of 20000 bytes");
  expect_cut("run.vdt", "size limit");
}

Test(recorder, survives_a_write_that_fails_halfway) {
  struct notices notices = {0};
  struct recorder *recorder = start_recording("run.vdt", 1, 0, &notices);
  record_noise(recorder, 10);
  vd__recorder_flush(recorder);
  limit_file_size(size_of("run.vdt") + 30);
  record_noise(recorder, 10000);
  vd__recorder_close(recorder);
  limit_file_size(RLIM_INFINITY);
  expect_one_notice(&notices, "File too large");
  cr_expect_eq(expect_cut("run.vdt", "no end marker"), 20);
}

Test(recorder, survives_a_full_disk) {
  const int full = open("/dev/full", O_WRONLY);
  const int next_descriptor = dup(full);
  cr_assert(full >= 0 && close(next_descriptor) == 0);
  struct notices notices = {0};
  struct recorder *recorder = start_recording("run.vdt", 1, 0, &notices);
  cr_expect_eq(fcntl(next_descriptor, F_GETFD), FD_CLOEXEC);
  record_noise(recorder, 10);
  vd__recorder_flush(recorder);

  cr_assert_eq(dup2(full, next_descriptor), next_descriptor);
  record_noise(recorder, 300000);
  vd__recorder_close(recorder);
  close(full);
  expect_one_notice(&notices, "No space left");
  cr_expect_eq(expect_cut("run.vdt", "no end marker"), 20);
}

Test(recorder, keeps_all_before_an_event_that_is_too_large) {
  struct notices notices = {0};
  struct recorder *recorder = start_recording("run.vdt", 2, 0, &notices);
  void *untouched = mmap(NULL, ROUND_SIZE_LIMIT, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  cr_assert_neq(untouched, MAP_FAILED);
  struct event huge = {.verb = VERB_EMIT,
                       .message = shop_message("blobs"),
                       .arguments = &(struct blobs){.moved = {untouched, ROUND_SIZE_LIMIT}},
                       .passage = &(struct passage){0}};
  record_noise(recorder, 5);
  vd__record(vd__recorder_lane(recorder, 0), &huge);
  huge.verb = VERB_REACT;
  vd__record(vd__recorder_lane(recorder, 1), &huge);
  vd__recorder_close(recorder);
  munmap(untouched, ROUND_SIZE_LIMIT);
  expect_one_notice(&notices, "256 MiB");
  cr_expect_eq(expect_cut("run.vdt", "too much at once"), 10);
}
