/* A trace that is long enough to be decoded ahead reads exactly as it does through a pipe. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/trace/support.h"

enum { MESSAGE_COUNT = 60000, LONGEST_NAME = 200000 };

/* Mostly short, and now and then too long for a flight, or for a batch's own memory. */
static const char *name_of(size_t index) {
  static char letters[LONGEST_NAME + 1];
  for (size_t i = 0; !letters[LONGEST_NAME - 1]; i++)
    letters[i] = (char)('a' + i % 23);
  return letters + LONGEST_NAME - (index % 9973 == 0 ? LONGEST_NAME : index % 90);
}

/* All are sent before any is taken, and they are taken from both ends. */
static void record_deep_mailbox(void) {
  static struct passage passages[MESSAGE_COUNT];
  set_up();
  struct recorder *recorder = start_recording("run.vdt", 2, 0, NULL);
  for (size_t step = 0; step < 2 * (size_t)MESSAGE_COUNT; step++) {
    const bool is_emit = step < MESSAGE_COUNT;
    const size_t half = step % MESSAGE_COUNT / 2;
    const size_t index = is_emit ? step : step % 2 ? half : MESSAGE_COUNT - 1 - half;
    struct recorder_lane *lane = vd__recorder_lane(recorder, is_emit);
    vd__record(lane, &(struct event){.verb = is_emit ? VERB_EMIT : VERB_REACT,
                                     .to = ref_make((uint32_t)index, 1),
                                     .message = shop_message("rename"),
                                     .arguments = &(const char *){name_of(index)},
                                     .passage = &passages[index]});
    if (step % 7000 == 0)
      vd__recorder_flush(recorder);
  }
  vd__recorder_close(recorder);
}

/* Most are taken at once, while the places of those that wait to the end are passed again and
 * again. */
static void record_stragglers(void) {
  enum { ONE_IN = 97 };
  static struct passage passages[MESSAGE_COUNT];
  set_up();
  struct recorder *recorder = start_recording("run.vdt", 1, 0, NULL);
  for (size_t step = 0; step < 2 * (size_t)MESSAGE_COUNT; step++) {
    const size_t index = step % MESSAGE_COUNT;
    struct event event = {.verb = VERB_EMIT,
                          .to = ref_make((uint32_t)index, 1),
                          .message = shop_message("rename"),
                          .arguments = &(const char *){name_of(index)},
                          .passage = &passages[index]};
    if (step < MESSAGE_COUNT)
      vd__record(vd__recorder_lane(recorder, 0), &event);
    event.verb = VERB_REACT;
    if ((step < MESSAGE_COUNT) == (index % ONE_IN != 0))
      vd__record(vd__recorder_lane(recorder, 0), &event);
  }
  vd__recorder_close(recorder);
}

TestSuite(stragglers, .init = record_stragglers, .fini = tear_down, .timeout = 120);
TestSuite(long_trace, .init = record_deep_mailbox, .fini = tear_down, .timeout = 120);

/* Reads up to `most` events, each of which must be as it was recorded. */
static struct reading read_from(int descriptor, uint64_t most) {
  struct reading reading = {0};
  struct reader *reader = vd__reader_open(descriptor, "run.vdt", &reading.error);
  MUST(reader);
  struct event event;
  while (reading.event_count < most &&
         (reading.status = vd__reader_next(reader, &event)) == READER_EVENT) {
    const uint32_t index = ref_slot(event.to);
    MUST(event.number == ++reading.event_count && reading.error.length == 0);
    MUST(strcmp(*(const char *const *)event.arguments, name_of(index)) == 0);
    MUST(event.passage->shared_depth == (event.verb == VERB_EMIT ? 0 : index));
    event.passage->shared_depth = index;
  }
  vd__reader_free(reader);
  return reading;
}

static struct reading read_as_file(uint64_t most) {
  const int descriptor = open("run.vdt", O_RDONLY | O_CLOEXEC);
  const struct reading reading = read_from(descriptor, most);
  close(descriptor);
  return reading;
}

/* Returns how many events there are. */
static uint64_t expect_alike(enum reader_status status) {
  struct reading file = read_as_file(UINT64_MAX);
  /* NOLINTNEXTLINE(cert-env33-c): the command is our own. */
  FILE *pipe = popen("cat run.vdt", "re");
  cr_assert_not_null(pipe);
  struct reading piped = read_from(fileno(pipe), UINT64_MAX);
  (void)pclose(pipe);
  cr_expect(file.status == status && piped.status == status);
  cr_expect_eq(file.event_count, piped.event_count);
  cr_expect_eq(file.error.length > 0, status == READER_FAILED);
  cr_expect_str_eq(vd__text_string(&file.error), vd__text_string(&piped.error));
  reading_free(&file);
  reading_free(&piped);
  return file.event_count;
}

Test(long_trace, whole_cut_and_damaged) {
  cr_expect_eq(expect_alike(READER_COMPLETE), 2 * (uint64_t)MESSAGE_COUNT);
  struct text file = read_file("run.vdt");
  const size_t place = file.length / 4 * 3;
  write_file("run.vdt", file.bytes, place);
  const uint64_t before_cut = expect_alike(READER_CUT);
  cr_expect_gt(before_cut, MESSAGE_COUNT / 2);
  file.bytes[place] ^= 1;
  write_file("run.vdt", file.bytes, file.length);
  cr_expect_eq(expect_alike(READER_FAILED), before_cut);
  vd__text_free(&file);
}

Test(long_trace, can_be_left_anywhere) {
  for (uint64_t most = 1; most < 2 * (uint64_t)MESSAGE_COUNT; most *= 3)
    cr_expect_eq(read_as_file(most).event_count, most);
}

Test(stragglers, keep_their_arguments_and_passages) {
  const struct reading reading = read_as_file(UINT64_MAX);
  cr_assert_eq(reading.status, READER_COMPLETE);
  cr_assert_eq(reading.event_count, 2 * (size_t)MESSAGE_COUNT);
}
