/* Files, and blocking work. */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "agent.h"

TestSuite(file, .init = start);
TestSuite(offload, .init = start);

static File_ref open_as(const char *name, FileMode mode) {
  File_ref file;
  OK(File_create(host, &file));
  IS(ANSWER(File, open, file, scratch("", name), mode), OK);
  return file;
}

static void expect_read(File_ref file, int64_t size, vd_bytes expected) {
  File_read_result result;
  OK(File_wait_read(host, file, size, PATIENTLY, &result));
  OK(result.error);
  cr_assert_eq(result.data.size, expected.size);
  cr_assert(expected.size == 0 || memcmp(result.data.data, expected.data, expected.size) == 0);
}

static void write_as(FileMode mode, const char *written, const char *expected) {
  const File_ref file = open_as("file", mode);
  OK(File_send_write(host, file, text(written)));
  IS(ANSWER(File, sync, file), OK);
  IS(ANSWER(File, close, file), OK);
  OK(vd_join(host, file.any, PATIENTLY));
  expect_read(open_as("file", FileMode_Read), 100, text(expected));
}

Test(file, each_mode_writes_its_own_way) {
  write_as(FileMode_Append, "one", "one");
  write_as(FileMode_Append, " two", "one two");
  write_as(FileMode_Update, "ONE", "ONE two");
  write_as(FileMode_Write, "3", "3");
  finish();
}

Test(file, takes_requests_in_order) {
  const File_ref file = open_as("file", FileMode_Update);
  for (size_t offset = 0; offset < MEGABYTE; offset += 4096)
    OK(File_send_write(host, file, pattern(offset, 4096)));
  File_size_result result;
  OK(File_wait_size(host, file, PATIENTLY, &result));
  cr_assert(result.error == 0 && result.size == MEGABYTE);
  IS(ANSWER(File, seek, file, 10), OK);
  expect_read(file, 0, text(""));
  expect_read(file, 5, pattern(10, 5));
  expect_read(file, (int64_t)64 * MEGABYTE, pattern(15, MEGABYTE - 15));
  expect_read(file, 5, text(""));
  finish();
}

Test(file, refuses_what_it_cannot_do) {
  File_ref file;
  OK(File_create(host, &file));
  IS(ANSWER(File, read, file, 1), EBADF);
  IS(ANSWER(File, write, file, text("early")), EBADF);
  IS(ANSWER(File, seek, file, 0), EBADF);
  IS(ANSWER(File, size, file), EBADF);
  IS(ANSWER(File, sync, file), EBADF);
  IS(ANSWER(File, open, file, scratch("", "missing"), FileMode_Read), ENOENT);
  IS(ANSWER(File, open, file, scratch("", "file"), FileMode_Write), OK);
  IS(ANSWER(File, open, file, scratch("", "file"), FileMode_Write), EBUSY);
  IS(ANSWER(File, read, file, 1), EBADF);
  IS(ANSWER(File, read, file, -1), EINVAL);
  IS(ANSWER(File, read, file, (int64_t)64 * MEGABYTE + 1), EINVAL);
  IS(ANSWER(File, seek, file, -1), EINVAL);
  IS(ANSWER(File, close, file), OK);
  IS(ANSWER(File, read, open_as("", FileMode_Read), 1), EISDIR);
  finish();
}

Test(file, sync_and_close_tell_of_a_failed_write) {
  const File_ref file = open_as("file", FileMode_Write);
  struct rlimit original;
  OK(getrlimit(RLIMIT_FSIZE, &original));
  OK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, original.rlim_max}));
  OK(File_send_write(host, file, text("too long")));
  const int error = ANSWER(File, sync, file);
  OK(setrlimit(RLIMIT_FSIZE, &original));
  IS(error, EFBIG);
  IS(ANSWER(File, close, file), EFBIG);
  finish();
}

Test(file, neither_waits_for_a_pipe_nor_dies_of_it) {
  OK(mkfifo(scratch("", "pipe"), 0600));
  File_ref file;
  OK(File_create(host, &file));
  IS(ANSWER(File, open, file, scratch("", "pipe"), FileMode_Write), ENXIO);
  const int reading = open(scratch("", "pipe"), O_RDONLY | O_NONBLOCK);
  IS(ANSWER(File, open, file, scratch("", "pipe"), FileMode_Write), OK);
  OK(close(reading));
  IS(ANSWER(File, write, file, text("unheard")), EPIPE);
  finish();
}

static void log_and_stop(vd_ctx *cx, Agent *self, int64_t value) {
  File_ref file;
  OK(File_create(cx, &file));
  OK(File_send_open(cx, file, scratch("", "log"), FileMode_Append));
  for (size_t offset = 0; offset < 1000; offset += 10)
    OK(File_send_write(cx, file, pattern(offset, 10)));
  if (value == 0)
    OK(vd_stop(cx, vd_self(cx)));
}

static void expect_whole_log(void) {
  struct stat status;
  OK(stat(scratch("", "log"), &status));
  cr_assert_eq(status.st_size, 1000);
}

Test(file, is_written_by_the_time_its_owner_has_stopped) {
  OK(vd_join(host, spawn("logger", log_and_stop).any, PATIENTLY));
  expect_whole_log();
  finish();
}

Test(file, is_written_by_the_time_the_runtime_has_finished) {
  run_now(spawn("logger", NULL), log_and_stop, 1);
  finish();
  expect_whole_log();
}

static void work_until_unblocked(void *data) {
  sigset_t mask;
  OK(pthread_sigmask(SIG_SETMASK, NULL, &mask));
  cr_assert(sigismember(&mask, SIGINT) && sigismember(&mask, SIGPIPE));
  block(NULL, NULL, 0);
  record("worked on %s", (const char *)data);
}

static void record_done(vd_ctx *cx, void *self, int status, void *data) {
  record("%s is done with %s: %s", ((Agent *)self)->label, (const char *)data,
         vd_error_name(status));
}

static void offload(vd_ctx *cx, Agent *self, int64_t has_done) {
  IS(vd_offload(cx, NULL, record_done, NULL), VD_EINVAL);
  OK(vd_offload(cx, work_until_unblocked, has_done ? record_done : NULL, "it"));
}

Test(offload, the_actor_goes_on_meanwhile) {
  const Agent_ref agent = spawn("ann", NULL);
  run_now(agent, offload, true);
  await_entry("blocked");
  run_now(agent, start_counting, 0);
  unblock();
  finish();
  JOURNAL_IS("blocked, worked on it, ann is done with it: OK");
}

Test(offload, a_stop_waits_for_the_work) {
  const Agent_ref agent = spawn("ann", NULL);
  run_now(agent, offload, true);
  await_entry("blocked");
  OK(vd_stop(host, agent.any));
  IS(vd_join(host, agent.any, VD_MILLISECONDS(100)), VD_ETIMEDOUT);
  unblock();
  OK(vd_join(host, agent.any, PATIENTLY));
  JOURNAL_IS("blocked, worked on it, ann is done with it: VD_ECANCELED");
  finish();
}

Test(offload, needs_an_actor_but_no_continuation) {
  IS(vd_offload(host, work_until_unblocked, NULL, NULL), VD_ECONTEXT);
  unblock();
  run_now(spawn("ann", NULL), offload, false);
  await_entry("worked on it");
  finish();
}
