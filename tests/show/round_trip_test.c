/* An export reads back as the very events of its trace. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <unistd.h>

#include "monitor/payload.h"
#include "tests/show/scenes.h"
#include "tests/trace/shop.h"
#include "tools/input/import.h"

TestSuite(round_trip, .init = enter_scenes, .fini = leave_shell);

/* A listing has all of an event but for these. */
static void describe(struct text *out, const struct event *event) {
  vd__text_clear(out);
  if (event->verb == VERB_TICK) {
    vd__text_printf(out, "tick %lld", (long long)event->time);
    return;
  }
  vd__print_event(out, event, &numbers);
  vd__text_printf(out, " %llu %llu", (unsigned long long)event->number,
                  (unsigned long long)(event->passage ? event->passage->stamp : 0));
  if (event->verb == VERB_CREATE)
    vd__text_printf(out, " %s %llu", event->name ? event->name : "(none)",
                    (unsigned long long)event->ordinal);
  if (event->message && strcmp(event->message->name, "scalars") == 0)
    vd__text_escape(out, (const char *)&((const struct scalars *)event->arguments)->ratio,
                    sizeof(double));
}

static void compare(struct reader *reader, struct import *import) {
  struct text recorded = {0};
  struct text imported = {0};
  struct event original;
  struct event copy;
  enum reader_status status;
  while ((status = vd__reader_next(reader, &original)) == READER_EVENT) {
    cr_assert_eq(import_next(import, &copy), READER_EVENT);
    describe(&recorded, &original);
    describe(&imported, &copy);
    cr_assert_str_eq(imported.bytes, recorded.bytes);
  }
  cr_expect_gt(recorded.length, 0);
  cr_expect_eq(import_next(import, &copy), status);
  cr_expect_eq(import_longest(import), vd__reader_longest(reader));
  vd__text_free(&recorded);
  vd__text_free(&imported);
}

static void expect_round_trip(const char *path) {
  MUST(setenv("TRACE", path, true) == 0);
  expect_run("vedette show \"$TRACE\" -o run.jsonl", 0, NULL, NULL);
  const int descriptor = open(path, O_RDONLY);
  struct line_source source = {
      .lines = {.descriptor = open("run.jsonl", O_RDONLY), .name = "run.jsonl"}};
  struct text error = {0};
  MUST(line_source_next(&source, SIZE_MAX));
  struct reader *reader = vd__reader_open(descriptor, path, &error);
  struct import *import = import_open(&source, &error);
  cr_assert(reader && import, "%s", vd__text_string(&error));
  compare(reader, import);
  import_free(import);
  vd__reader_free(reader);
  line_source_free(&source);
  close(source.lines.descriptor);
  close(descriptor);
}

Test(round_trip, of_every_verb_and_type) {
  expect_round_trip("timed.vdt");
  expect_round_trip("service.vdt");
  expect_round_trip("town.vdt");
}

Test(round_trip, of_values_that_json_lacks) {
  expect_round_trip("odd.vdt");
  expect_run("head -n 30 run.jsonl | tr -d ' -~\\n' | wc -c", 0, "0", NULL);
  expect_run("grep '\"event\":3,' run.jsonl", 0,
             "\"digit\":\"-9223372036854775808\",\"flag\":false,\"ratio\":\"NaN\"", NULL);
  expect_run("grep '\"event\":7,' run.jsonl", 0, "\"digit\":9007199254740991,", NULL);
  expect_run("grep '\"event\":25,' run.jsonl", 0,
             "{\"text\":{\"hex\":\"ffc08020eda080\"},\"data\":\"a\\u0000b\"", NULL);
}

Test(round_trip, of_earlier_formats) {
  expect_round_trip(TRACE_TESTS "/version-1.vdt");
  expect_round_trip(TRACE_TESTS "/version-2.vdt");
  expect_round_trip(TRACE_TESTS "/version-3.vdt");
}
