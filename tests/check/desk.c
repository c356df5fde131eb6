/* What the tests of deadlines share. */
#include "tests/check/desk.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "monitor/check/checker.h"

vd_duration service_times[SERVICE_LIMIT];
atomic_bool is_stalling;
atomic_int stalled_count;
struct verdicts live;

struct Desk {};
VD_CLASS(Desk);

void Desk_on_open(vd_ctx *cx, Desk *self, int64_t id) {}

void Desk_on_close(vd_ctx *cx, Desk *self, int64_t id) {}

void Desk_on_serve(vd_ctx *cx, Desk *self, int64_t id, int64_t span) {
  const instant start = real_time();
  MUST(Desk_send_open(cx, Desk_self(cx), id) == 0);
  while (real_time() < start + span)
    continue;
  MUST(Desk_send_close(cx, Desk_self(cx), id) == 0);
  service_times[id] = real_time() - start;
}

void Desk_on_stall(vd_ctx *cx, Desk *self) {
  stalled_count++;
  while (is_stalling)
    uv_sleep(1);
}

void write_specs(const char *specs) {
  struct text text = {0};
  vd__text_printf(&text, "import \"%s\"\n%s\n", DESK_DECLARATIONS, specs);
  write_file("spec.vd", text.bytes, text.length);
  vd__text_free(&text);
}

static void take_report(const vd_report *report, void *data) {
  struct verdicts *verdicts = data;
  if (report->level == VD_REPORT_ERROR)
    fputs(report->text, stderr);
  if (report->level != VD_REPORT_VIOLATION)
    return;
  if (verdicts->count == 0)
    verdicts->first_time = real_time();
  vd__text_printf(&verdicts->lines, "%s: %s\n", report->spec, report->message);
  verdicts->count++;
}

vd_ctx *start_run(vd_config config) {
  vd__text_clear(&live.lines);
  live.count = 0;
  config.report = take_report;
  config.report_data = &live;
  config.ignore_environment = true;
  vd_ctx *cx;
  MUST(!config.trace || unlink(config.trace) == 0 || access(config.trace, F_OK) != 0);
  MUST(vd_start(&config, &cx) == 0);
  return cx;
}

vd_ctx *start_desk(vd_config config, Desk_ref *desk) {
  vd_ctx *cx = start_run(config);
  MUST(Desk_spawn(cx, "desk", desk) == 0);
  return cx;
}

void await_violations(size_t count) {
  for (const instant end = real_time() + VD_SECONDS(30); live.count < count; uv_sleep(1))
    MUST(real_time() < end);
}

static void run_checker(struct reader *reader, struct checker_lane *lane) {
  uint64_t last_event = 0;
  enum reader_status status;
  for (struct event event; (status = vd__reader_next(reader, &event)) == READER_EVENT;) {
    last_event = MAX(last_event, event.number);
    if (event.verb == VERB_TICK)
      (void)vd__check_tick(lane, event.time, last_event);
    else
      (void)vd__check_event(lane, &event);
  }
  MUST(status != READER_FAILED);
  vd__check_finish(
      lane, (struct run_end){last_event, status == READER_COMPLETE, vd__reader_longest(reader)});
}

void check_offline(struct verdicts *offline) {
  struct text error = {0};
  const int descriptor = open("run.vdt", O_RDONLY | O_CLOEXEC);
  struct reader *reader = vd__reader_open(descriptor, "run.vdt", &error);
  MUST(reader);
  struct unit *unit = vd__unit_load("spec.vd", vd__reader_declarations(reader)->schema, &error);
  MUST(unit);
  struct checker *checker = vd__checker_create(unit, (struct checker_options){.lane_count = 1});
  MUST(checker);
  struct checker_lane *lane = vd__checker_lane(checker, 0);
  run_checker(reader, lane);
  *offline = (struct verdicts){.status = vd__checker_verdict(checker)};
  for (struct finding *finding; (finding = vd__checker_take_finding(lane)); free(finding))
    take_report(&finding->report, offline);
  vd__checker_free(checker);
  vd__unit_free(unit);
  vd__reader_free(reader);
  close(descriptor);
}

static int compare_lines(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

static void sort_lines(struct text *text) {
  ARRAY(char *) lines = {0};
  char *rest;
  for (char *line = text->length > 0 ? strtok_r(text->bytes, "\n", &rest) : NULL; line;
       line = strtok_r(NULL, "\n", &rest))
    MUST(ARRAY_PUSH(&lines, line));
  if (lines.count > 0)
    qsort(lines.items, lines.count, sizeof *lines.items, compare_lines);
  struct text sorted = {0};
  for (size_t i = 0; i < lines.count; i++)
    vd__text_printf(&sorted, "%s\n", lines.items[i]);
  free(lines.items);
  vd__text_free(text);
  *text = sorted;
}

void finish_and_compare(vd_ctx *cx) {
  live.status = (vd_exit_status)vd_finish(cx);
  struct verdicts offline;
  check_offline(&offline);
  sort_lines(&live.lines);
  sort_lines(&offline.lines);
  MUST(strcmp(vd__text_string(&live.lines), vd__text_string(&offline.lines)) == 0);
  MUST(live.status == offline.status);
  vd__text_free(&offline.lines);
}
