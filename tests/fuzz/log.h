/* Reads an input as a log of the events of log.vd, and checks it. */
#ifndef TESTS_FUZZ_LOG_H
#define TESTS_FUZZ_LOG_H

#include "monitor/check/checker.h"
#include "monitor/print.h"
#include "tests/fuzz/files.h"
#include "tools/logs/log.h"

static inline const struct unit *log_specs(void) {
  static struct unit *unit;
  if (!unit)
    unit = vd__unit_load(SOURCES "/tests/fuzz/log.vd", NULL, &(struct text){0});
  REQUIRE(unit);
  return unit;
}

static inline bool check_log(struct log *log, struct checker_lane *lane) {
  struct text line = {0};
  struct event event = {.verb = VERB_LOG};
  enum log_status status;
  while ((status = log_next(log, &event)) == LOG_EVENT) {
    vd__text_clear(&line);
    vd__print_event(&line, &event, NULL);
    require_plain(&line);
    (void)vd__check_record(lane, &event);
  }
  vd__text_free(&line);
  if (status == LOG_ENDED)
    vd__check_finish(lane, (struct run_end){event.number, true, VD_FOREVER});
  for (struct finding *finding; (finding = vd__checker_take_finding(lane));)
    free(finding);
  return status == LOG_ENDED;
}

static inline void try_log(struct log_options options, const uint8_t *data, size_t size) {
  struct lines lines = {.descriptor = memory_file_of(data, size).descriptor, .name = "input"};
  struct text error = {0};
  struct log *log = log_open(&lines, log_specs(), &options, &error);
  struct checker *checker = vd__checker_create(
      log_specs(), (struct checker_options){.lane_count = 1, .is_log = true, .worded_repeats = 2});
  REQUIRE(log && checker);
  require_reason(!check_log(log, vd__checker_lane(checker, 0)), &error);
  vd__checker_free(checker);
  log_close(log);
  lines_free(&lines);
  close(lines.descriptor);
}

#endif
