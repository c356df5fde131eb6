/* A cut, damaged or forged trace gives a true prefix or a clear error, and nothing else. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "monitor/check/checker.h"
#include "monitor/trace/output.h"
#include "tests/caps.h"
#include "tests/trace/support.h"

#define STORY TRACE_TESTS "/version-1.vdt"

TestSuite(damage, .init = set_up, .fini = tear_down, .timeout = 120);

static struct reading read_bytes(const char *bytes, size_t length) {
  write_file("run.vdt", bytes, length);
  return read_trace("run.vdt");
}

static bool is_prefix(const struct reading *part, const struct reading *whole) {
  return strncmp(vd__text_string(&part->lines), whole->lines.bytes, part->lines.length) == 0;
}

static void expect_error(struct reading reading, const char *cause) {
  const char *error = vd__text_string(&reading.error);
  cr_expect_eq(reading.status, READER_FAILED, "no error for: %s", cause);
  cr_expect(strstr(error, ": error: ") && strstr(error, cause), "%s, not: %s", cause, error);
  reading_free(&reading);
}

static void cut_at_every_byte(const char *path) {
  struct text file = read_file(path);
  struct reading whole = read_trace(path);
  bool has_header = false;
  uint64_t longest = 0;
  for (size_t length = 1; length < file.length; length++) {
    struct reading part = read_bytes(file.bytes, length);
    has_header |= part.status == READER_CUT;
    cr_assert(has_header ? part.status == READER_CUT
                         : strstr(part.error.bytes, "inside its header") != NULL);
    cr_assert(is_prefix(&part, &whole) && part.event_count >= longest, "at %zu", length);
    longest = part.event_count;
    reading_free(&part);
  }
  cr_expect(longest > 0 && longest == whole.event_count);
  reading_free(&whole);
  vd__text_free(&file);
}

static const char *const samples[] = {STORY, TRACE_TESTS "/version-4.vdt",
                                      TRACE_TESTS "/version-4-late.vdt",
                                      TRACE_TESTS "/version-5.vdt"};

Test(damage, cut_at_every_byte) {
  for (size_t i = 0; i < COUNT_OF(samples); i++)
    cut_at_every_byte(samples[i]);
}

static void flip_bit(void *bytes, size_t bit) {
  ((unsigned char *)bytes)[bit / 8] ^= 1U << bit % 8;
}

static void change_every_byte(const char *path) {
  struct text file = read_file(path);
  struct reading whole = read_trace(path);
  for (size_t bit = 0; bit < file.length * 8; bit += 3) {
    flip_bit(file.bytes, bit);
    struct reading part = read_bytes(file.bytes, file.length);
    flip_bit(file.bytes, bit);
    cr_assert(is_prefix(&part, &whole), "at bit %zu", bit);
    expect_error(part, bit / 8 < sizeof(struct preamble) ? "run.vdt" : "checksum");
  }
  reading_free(&whole);
  vd__text_free(&file);
}

Test(damage, every_byte_changed) {
  for (size_t i = 0; i < COUNT_OF(samples); i++)
    change_every_byte(samples[i]);
}

Test(damage, files_that_are_no_trace) {
  expect_error(read_bytes("", 0), "not a Vedette trace: it is empty");
  expect_error(read_bytes("a,b\n", 4), "not a Vedette trace");
  expect_error(read_trace("."), "Is a directory");
  expect_error(read_bytes(TRACE_MAGIC "\x63\0\0\0", sizeof(struct preamble)), "version 99");

  struct text file = read_file(STORY);
  vd__text_add(&file, "\n");
  expect_error(read_bytes(file.bytes, file.length), "goes on after its end");
  vd__text_free(&file);
}

/* The rest have sound checksums around unsound contents. */

/* Makes a trace claim another version, with the checksums that go with that. */
static void relabel(struct text *file, uint32_t version) {
  memcpy(file->bytes + offsetof(struct preamble, version), &(uint32_t){htole32(version)}, 4);
  struct frame_header header;
  for (size_t at = sizeof(struct preamble); at < file->length;
       at += sizeof header + le32toh(header.body_size)) {
    const uint64_t seed = checksum_seed(version, at);
    memcpy(&header, file->bytes + at, sizeof header);
    header.body_checksum = htole64(
        XXH3_64bits_withSeed(file->bytes + at + sizeof header, le32toh(header.body_size), seed));
    header.checksum = htole64(header_checksum(&header, seed));
    memcpy(file->bytes + at, &header, sizeof header);
  }
}

/* Their records are spelled as in version 4, in which no value depends on an earlier one. */
static uint32_t forged_version = 4;

static struct output begin_forgery(void) {
  struct output output;
  struct text error = {0};
  unlink("run.vdt");
  MUST(vd__output_open(&output, "run.vdt", 0, shop, &error));
  return output;
}

static struct reading end_forgery(struct output *output, uint64_t watermark) {
  vd__output_commit(output, (struct watermark){.clock = watermark});
  vd__output_end(output);
  vd__output_free(output);
  struct text file = read_file("run.vdt");
  relabel(&file, forged_version);
  const struct reading reading = read_bytes(file.bytes, file.length);
  vd__text_free(&file);
  return reading;
}

static struct reading read_records(const uint8_t *records, size_t size) {
  struct output output = begin_forgery();
  vd__output_stage_block(&output, 0, records, size);
  return end_forgery(&output, CLOCK_MAX);
}

#define RECORDS(...) read_records((uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))
#define ID(name) (uint8_t) shop_message(name)->id
#define CLASS(name) (uint8_t) vd__schema_protocol(shop, name)->id
#define ENDS 0, 1, 2, 1 /* from the host to slot 1 */
#define EMIT(name) 1, VERB_EMIT, ENDS, ID(name)
#define STOP 1, VERB_STOP, 2, 1
#define HUGE 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F

#define AGE(clocks) (2 * (clocks) + POINTING_BY_AGE)
#define STEP(clocks) (2 * (clocks) + POINTING_BY_STEP)
#define REACT(pointer) 1, VERB_REACT, pointer, 0

Test(damage, records_that_refer_to_no_message) {
  expect_error(RECORDS(REACT(AGE(0))), "event 1, in the block at byte");
  expect_error(RECORDS(1, VERB_DROP, AGE(9), 0), "no message in flight");
  expect_error(RECORDS(EMIT("shut"), 1, VERB_REACT, AGE(1), 1), "no message in flight");
  expect_error(RECORDS(EMIT("shut"), REACT(AGE(1)), REACT(AGE(2))), "event 3");
  expect_error(RECORDS(EMIT("shut"), REACT(STEP(1)), REACT(STEP(0))), "event 3");
  /* This step is 2^52 + 1, which a stamp would take for 1. */
  expect_error(
      RECORDS(EMIT("shut"), 1, VERB_REACT, 0x83, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x10, 0),
      "no message in flight");
  expect_error(RECORDS(EMIT("pay"), 0, 1, VERB_BREAK, AGE(1), 0), "no message in flight");
  expect_error(RECORDS(EMIT("pay"), 0, REACT(AGE(1)), 1, VERB_REPLY, AGE(2), 0, ID("rename"), 0),
               "answers another message");
}

/* Records a `pay` and then those verbs of it, up to a VERB_COUNT. */
static struct reading read_course(bool is_held, const enum verb *verbs) {
  unlink("run.vdt");
  struct recorder *recorder = start_recording("run.vdt", 1, 0, NULL);
  struct event event = {.verb = VERB_EMIT,
                        .from = REF_HOST,
                        .to = ref_make(1, 1),
                        .message = shop_message("pay"),
                        .arguments = &(int64_t){7},
                        .results = &(int64_t){8},
                        .passage = &(struct passage){0},
                        .is_held = is_held};
  for (; event.verb != VERB_COUNT; event.verb = *verbs++, event.is_held = false)
    vd__record(vd__recorder_lane(recorder, 0), &event);
  vd__recorder_close(recorder);
  return read_trace("run.vdt");
}

#define COURSE(is_held, ...) read_course(is_held, (enum verb[]){__VA_ARGS__, VERB_COUNT})

Test(damage, arrivals_out_of_place) {
  const char *needless = "a message that was not held, or has arrived already";
  expect_error(COURSE(false, VERB_ARRIVE), needless);
  expect_error(COURSE(true, VERB_ARRIVE, VERB_ARRIVE), needless);
  expect_error(COURSE(true, VERB_ARRIVE, VERB_REACT, VERB_ARRIVE), needless);
  expect_error(COURSE(true, VERB_ARRIVE, VERB_DROP, VERB_ARRIVE), "no message in flight");
  expect_error(COURSE(true, VERB_ARRIVE, VERB_REPLY), "no message in flight");
  expect_error(COURSE(true, VERB_REACT), "has not arrived");
  expect_error(COURSE(true, VERB_DROP), "has not arrived");
  expect_error(COURSE(true, VERB_REPLY), "has not arrived");
  expect_error(RECORDS(1, TAG_HELD_EMIT, ENDS, ID("shut")), "no known kind");
}

/* The horizon is at clock 2. */
static struct reading read_late_records(const uint8_t *records, size_t size, int horizons) {
  struct output output;
  struct text error = {0};
  unlink("run.vdt");
  MUST(vd__output_open_as(&output, "run.vdt", 0, shop, FRAME_LATE_DECLARATIONS, &error));
  vd__output_commit(&output, (struct watermark){.clock = 2});
  while (horizons-- > 0)
    vd__output_mark_horizon(&output);
  vd__output_stage_block(&output, 0, records, size);
  return end_forgery(&output, CLOCK_MAX);
}

#define LATE(...) read_late_records((uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}), 1)

/* Of a `pay` of 7 that was emitted at clock 1, whose stamp is 4096. */
#define REMINDER(mode)                                                                        \
  1, VERB_CUE | CUE_HAS_MESSAGE << TAG_VERB_BITS, CUE_REMINDER, ENDS, 0x80, 0x20, 2 * (mode), \
      ID("pay"), 14

static void expect_events(struct reading reading, const char *lines) {
  cr_expect_eq(reading.status, READER_COMPLETE, "%s", vd__text_string(&reading.error));
  cr_expect_str_eq(vd__text_string(&reading.lines), lines);
  reading_free(&reading);
}

Test(damage, messages_from_before_the_horizon) {
  const char *react = "react 0:1 -> 1:1.pay(amount: 7)\n";
  expect_events(LATE(EMIT("pay"), 14, 2, VERB_REACT, AGE(2), 0), react);
  expect_events(LATE(STOP, 1, VERB_STOP, 0, 1, 1, VERB_REACT, AGE(2), 0), "");
  expect_events(LATE(3, VERB_REPLY, AGE(2), 0, ID("pay"), 2, STOP), "stop 1:1\n");
  expect_events(LATE(2, VERB_TICK, 0, REMINDER(SEND_PLAIN), REACT(AGE(3))), react);
  expect_error(LATE(2, VERB_TICK, 0, REMINDER(SEND_WAIT + 1)), "no known kind");
  expect_error(LATE(4, VERB_REACT, AGE(1), 0), "no message in flight");
  expect_error(RECORDS(2, VERB_TICK, 0, REMINDER(SEND_PLAIN), REACT(AGE(3))),
               "no message in flight");
}

Test(damage, horizons_out_of_place) {
  expect_error(read_late_records((uint8_t[]){STOP}, 4, 2), "a horizon that cannot stand there");
  struct output output = begin_forgery();
  vd__output_mark_horizon(&output);
  expect_error(end_forgery(&output, 0), "a horizon that cannot stand there");
}

Test(damage, records_with_impossible_values) {
  expect_error(RECORDS(EMIT("choose"), 2, 0), "bool");
  expect_error(RECORDS(EMIT("choose"), 1, 3), "enum");
  expect_error(RECORDS(EMIT("rename"), 'a'), "incomplete");
  expect_error(RECORDS(EMIT("stock"), HUGE, 0), "incomplete");
  expect_error(RECORDS(EMIT("blobs"), 0, HUGE, 0), "incomplete");
  expect_error(RECORDS(EMIT("count"), 0xFF, HUGE), "more than 64 bits");
  expect_error(RECORDS(1, VERB_EMIT, ENDS, 100), "message that is not declared");
  expect_error(RECORDS(1, VERB_RESUME, ENDS, ID("shut"), 0, 0, HUGE), "status");
  expect_error(RECORDS(1, VERB_ARRIVE), "no known kind");
  expect_error(RECORDS(1, VERB_DROP | 3 << TAG_VERB_BITS), "no known kind");
  expect_error(RECORDS(1, VERB_STOP, HUGE, 1), "reference");
}

Test(damage, ticks_with_impossible_times) {
  expect_error(RECORDS(1, VERB_TICK, 5, STOP, 1, VERB_TICK, 4), "before that of an earlier tick");
  expect_error(RECORDS(1, VERB_TICK, HUGE), "time out of range");
}

Test(damage, version_1_has_no_ticks) {
  struct text file = read_file(TRACE_TESTS "/version-2.vdt");
  relabel(&file, 1);
  expect_error(read_bytes(file.bytes, file.length), "is of no known kind");
  vd__text_free(&file);
}

static void expect_unknown_to_version_2(struct reading sound) {
  cr_expect_eq(sound.status, READER_COMPLETE, "%s", vd__text_string(&sound.error));
  reading_free(&sound);
  struct text file = read_file("run.vdt");
  relabel(&file, 2);
  expect_error(read_bytes(file.bytes, file.length), "is of no known kind");
  vd__text_free(&file);
}

Test(damage, version_2_has_no_events_of_a_service) {
  expect_unknown_to_version_2(RECORDS(1, VERB_RESTART, 2, 1, CLASS("Till"), 0));
  expect_unknown_to_version_2(RECORDS(1, VERB_PUBLISH, ENDS, 'a', 0));
  expect_unknown_to_version_2(RECORDS(1, VERB_LOOKUP, ENDS, 'a', 0));
  expect_unknown_to_version_2(RECORDS(1, VERB_NOTICE, ENDS, NOTICE_STOPPED, 0));
  expect_unknown_to_version_2(
      RECORDS(1, VERB_CREATE | CREATION_STUB << TAG_VERB_BITS, ENDS, CLASS("Counter"), 1));
}

Test(damage, impossible_events_of_a_service) {
  expect_error(RECORDS(1, VERB_RESTART, 2, 1, 100), "class that is not declared");
  expect_error(RECORDS(1, VERB_RESTART, 2, 1, CLASS("Till")), "incomplete");
  expect_error(RECORDS(1, VERB_PUBLISH, 0, 1, 0, 0, 'a', 0), "publishes no actor");
  expect_error(RECORDS(1, VERB_LOOKUP, ENDS, 'a'), "incomplete");
  expect_error(RECORDS(1, VERB_LOOKUP | 1 << TAG_VERB_BITS, ENDS, 0), "no known kind");
  expect_error(RECORDS(1, VERB_NOTICE, ENDS, NOTICE_WORK_CANCELED + 1), "status");
}

Test(damage, records_with_impossible_actors) {
  expect_error(RECORDS(1, VERB_CREATE, 0, 1, 0x80, 0x80, 0x80, 0x80, 2, 1, CLASS("Till"), 1, 0),
               "creates an actor whose reference is out of range");
  expect_error(RECORDS(1, VERB_CREATE, ENDS, CLASS("Counter"), 1), "class that is not declared");
}

/* A trace of one frame, whose header claims `claimed` bytes, and whose body is `body`. */
static struct reading read_claim(uint32_t claimed, const uint8_t *body, size_t size) {
  struct {
    struct preamble preamble;
    uint8_t frame[64];
  } file = {.preamble = {TRACE_MAGIC, htole32(TRACE_VERSION)}};
  const uint64_t seed = checksum_seed(TRACE_VERSION, sizeof file.preamble);
  struct frame_header header = {htole16(FRAME_DECLARATIONS), 0, htole32(claimed),
                                htole64(XXH3_64bits_withSeed(body, size, seed)), 0};
  header.checksum = htole64(header_checksum(&header, seed));
  memcpy(file.frame, &header, sizeof header);
  memcpy(file.frame + sizeof header, body, size);
  return read_bytes((const char *)&file, sizeof file.preamble + sizeof header + size);
}

Test(damage, sizes_beyond_the_limits) {
  cap_process(128);
  /* The start of a zstd frame that says it holds 4 GiB, less a byte. */
  static const uint8_t boast[] = {0x28, 0xB5, 0x2F, 0xFD, 0xA0, 0xFF, 0xFF, 0xFF, 0xFF};
  expect_error(read_claim(UINT32_MAX, boast, 0), "larger than any frame");
  expect_error(read_claim(ROUND_SIZE_LIMIT, boast, 0), "inside its header");
  expect_error(read_claim(sizeof boast, boast, sizeof boast), "possible size");

  static const uint8_t stop[] = {STOP};
  struct output output = begin_forgery();
  for (int i = 0; i <= 2 * LANE_LIMIT; i++)
    vd__output_stage_block(&output, 0, stop, sizeof stop);
  expect_error(end_forgery(&output, 1), "one block too many");
}

/* Zeroes compress to nearly nothing. */
static void write_zeroes(struct output *output, size_t size) {
  uint8_t *zeroes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MUST(zeroes != MAP_FAILED);
  vd__output_stage_block(output, 0, zeroes, size);
  MUST(munmap(zeroes, size) == 0);
}

Test(damage, a_block_that_would_expand_beyond_the_limit) {
  struct output output = begin_forgery();
  write_zeroes(&output, ROUND_SIZE_LIMIT + 1);
  vd__output_commit(&output, (struct watermark){0});
  cap_process(128);
  expect_error(end_forgery(&output, 1), "possible size");
}

/* Records the creation of so many actors, whose slots are `stride` apart, and checks that. */
static vd_exit_status check_scattering(uint32_t count, uint32_t stride, const char *words) {
  unlink("run.vdt");
  struct recorder *recorder = start_recording("run.vdt", 1, 0, NULL);
  for (uint32_t i = 0; i < count; i++)
    vd__record(vd__recorder_lane(recorder, 0),
               &(struct event){.verb = VERB_CREATE,
                               .from = REF_HOST,
                               .to = ref_make(1 + i * stride, 1),
                               .protocol = vd__schema_protocol(shop, "Till"),
                               .arguments = &(int64_t){0},
                               .ordinal = i + 1});
  vd__recorder_close(recorder);

  struct text error = {0};
  const int descriptor = open("run.vdt", O_RDONLY);
  struct reader *reader = vd__reader_open(descriptor, "run.vdt", &error);
  struct checker *checker = vd__checker_create(vd__reader_declarations(reader),
                                               (struct checker_options){.lane_count = 1});
  struct checker_lane *lane = vd__checker_lane(checker, 0);
  for (struct event event; vd__reader_next(reader, &event) == READER_EVENT;)
    (void)vd__check_event(lane, &event);
  vd__check_finish(lane, (struct run_end){.last_event = count, .is_complete = true});
  for (struct finding *finding; (finding = vd__checker_take_finding(lane)); free(finding))
    cr_expect(strstr(finding->report.message, words), "%s", finding->report.message);
  const vd_exit_status verdict = vd__checker_verdict(checker);
  vd__checker_free(checker);
  vd__reader_free(reader);
  MUST(close(descriptor) == 0);
  return verdict;
}

Test(damage, actors_scattered_over_all_slots) {
  cap_process(384);
  cr_expect_eq(check_scattering(1 << 16, REF_SLOT_LIMIT >> 16, "too scattered"),
               VD_EXIT_INCONCLUSIVE);
}

Test(damage, a_few_actors_that_outlived_millions) {
  cr_expect_eq(check_scattering(2000, 4000, "no report"), VD_EXIT_PASS);
}

Test(damage, clocks_and_watermarks_that_disagree) {
  static const uint8_t stop[] = {STOP};
  expect_error(RECORDS(STOP, 0, VERB_STOP, 0, 1), "out of order");
  expect_error(RECORDS(STOP, HUGE, VERB_STOP, 0, 1), "clock out of range");
  expect_error(read_records(stop, 0), "does not begin with an event");

  struct output output = begin_forgery();
  vd__output_stage_block(&output, 0, stop, sizeof stop);
  expect_error(end_forgery(&output, 0), "ends the run before its last events");

  output = begin_forgery();
  vd__output_commit(&output, (struct watermark){.clock = 5});
  expect_error(end_forgery(&output, 4), "below an earlier one");

  output = begin_forgery();
  vd__output_stage_block(&output, LANE_LIMIT, stop, sizeof stop);
  expect_error(end_forgery(&output, 1), "lane out of range");
}

/* From the host to slot 1, in version 5. */
#define FIRST_EMIT(name) VERB_EMIT, MENTION_OTHER, 1, ID(name), MENTION_OTHER + 2, 1
#define NEAR(age) (4 * (age))

Test(damage, version_5_records_lean_on_earlier_ones) {
  forged_version = 5;
  expect_events(RECORDS(FIRST_EMIT("count"), 14, VERB_EMIT, MENTION_ACTOR, ID("count"),
                        MENTION_PRECEDENT, 1, EXPLICIT_CLOCK | 3, 0, VERB_REACT, NEAR(4), VERB_STOP,
                        MENTION_ACTOR, VERB_STOP, MENTION_FORMER),
                "emit 0:1 -> 1:1.count(n: 7)\nemit 0:1 -> 1:1.count(n: 6)\nreact 0:1 -> "
                "1:1.count(n: 7)\nstop 1:1\nstop 0:1\n");
  expect_error(RECORDS(FIRST_EMIT("shut"), VERB_REACT, NEAR(1) | POINTING_AFAR, 1),
               "no message in flight");
  expect_error(RECORDS(VERB_STOP, HUGE, 1), "reference");
  expect_error(RECORDS(VERB_CREATE, MENTION_ACTOR, CLASS("Till"), MENTION_PRECEDENT, 2, 0),
               "creates an actor whose reference is out of range");
  expect_error(RECORDS(FIRST_EMIT("shut"), EXPLICIT_CLOCK), "incomplete");
  expect_error(RECORDS(FIRST_EMIT("shut"), EXPLICIT_CLOCK, 0, VERB_STOP, MENTION_ACTOR),
               "out of order");
}

#define BARE_CUE(kind) VERB_CUE, kind, MENTION_OTHER, 1, MENTION_PRECEDENT, 0, 0

Test(damage, version_5_has_no_cues_of_nodes) {
  forged_version = 5;
  expect_events(RECORDS(BARE_CUE(CUE_UNBLOCKED)), "");
  expect_error(RECORDS(BARE_CUE(CUE_JOINED)), "no known kind");
  forged_version = 6;
  expect_events(RECORDS(BARE_CUE(CUE_JOINED), BARE_CUE(CUE_UNLINKED)), "");
  expect_error(RECORDS(BARE_CUE(CUE_KIND_COUNT)), "no known kind");
}

/* `records` begins with an emit that has its message at `place`. */
static void read_random_records(uint8_t records[64], size_t place, size_t emit_size) {
  uint64_t seed = 0;
  for (int round = 0; round < 2000; round++) {
    records[place] = (uint8_t)(random_next(&seed) % shop->message_count);
    for (size_t i = emit_size; i < 64; i++)
      records[i] = (uint8_t)(random_next(&seed) % (random_next(&seed) % 8 ? 4 : 256));
    struct reading reading = read_records(records, 64);
    cr_assert_eq(reading.status == READER_FAILED, reading.error.length > 0);
    reading_free(&reading);
  }
}

Test(damage, random_records) {
  read_random_records((uint8_t[64]){EMIT("stock")}, 6, 7);
  forged_version = 5;
  read_random_records((uint8_t[64]){FIRST_EMIT("stock")}, 3, 6);
}
