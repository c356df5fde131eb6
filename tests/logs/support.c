/* Reads a log from memory, and lists what came of it. */
#include "tests/logs/support.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "monitor/print.h"

static void list_events(struct text *out, struct log *log) {
  for (struct event event = {.verb = VERB_LOG}; log_next(log, &event) == LOG_EVENT;) {
    vd__text_printf(out, "%" PRIu64 " ", event.number);
    vd__print_event(out, &event, NULL);
    if (event.time != UNTIMED)
      vd__text_printf(out, " @%" PRId64, event.time);
    vd__text_add(out, "\n");
  }
  if (log_skipped(log)->count > 0)
    vd__text_printf(out, "skipped %" PRIu64 "\n", log_skipped(log)->count);
}

void list_log(struct text *out, int descriptor, const struct sample *sample) {
  struct text error = {0};
  struct unit *unit =
      vd__unit_parse("log.vd", sample->declarations, strlen(sample->declarations), NULL, &error);
  cr_assert_not_null(unit, "%s", vd__text_string(&error));
  struct lines lines = {.descriptor = descriptor, .name = "log"};
  struct log *log = log_open(&lines, unit, &sample->options, &error);
  if (log) {
    list_events(out, log);
    log_close(log);
  }
  vd__text_add(out, vd__text_string(&error));
  vd__text_free(&error);
  lines_free(&lines);
  vd__unit_free(unit);
}

void expect_listing(const struct sample *sample, const char *expected) {
  const size_t length = sample->length ? sample->length : strlen(sample->text);
  const int descriptor = memfd_create("log", MFD_CLOEXEC);
  cr_assert_eq(pwrite(descriptor, sample->text, length, 0), (ssize_t)length);
  struct text out = {0};
  list_log(&out, descriptor, sample);
  const bool is_start = strstr(expected, "error:") || strstr(expected, "vedette:");
  const char *listing = vd__text_string(&out);
  cr_expect(strncmp(listing, expected, strlen(expected) + !is_start) == 0,
            "%.200s\nwas read as\n%.900s\nand not as\n%s", sample->text, listing, expected);
  vd__text_free(&out);
  close(descriptor);
}
