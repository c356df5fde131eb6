/* Plays the records of a log to a checker. */
#include "tests/check/journal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FIELDS = 4 };

static struct unit *unit;
static struct checker *checker;
static struct checker_lane *lane;
static uint64_t line;
static bool foresees;
static struct text answer;

void open_journal(const char *specs, uint64_t spec_memory) {
  clear_journal();
  unit = vd__unit_parse("log.vd", specs, strlen(specs), NULL, &answer);
  cr_assert(unit, "%s", vd__text_string(&answer));
  checker = vd__checker_create(
      unit, (struct checker_options){.lane_count = 1, .is_log = true, .spec_memory = spec_memory});
  cr_assert(checker);
  lane = vd__checker_lane(checker, 0);
}

static const struct message *event_named(const char *name) {
  size_t i = 0;
  while (i < unit->event_count && strcmp(unit->events[i].name, name) != 0)
    i++;
  cr_assert_lt(i, unit->event_count, "no event %s", name);
  return &unit->events[i];
}

static void log_record(char *words) {
  union {
    int64_t integer;
    const char *string;
  } values[MOST_FIELDS];
  char *rest;
  struct event record = {.verb = VERB_LOG,
                         .message = event_named(strtok_r(words, " ", &rest)),
                         .arguments = values,
                         .number = ++line,
                         .time = UNTIMED};
  for (size_t i = 0; i < record.message->parameters.count; i++) {
    const struct field *field = &record.message->parameters.items[i];
    const char *word = strtok_r(NULL, " ", &rest);
    if (field->type->kind == TYPE_STRING) {
      values[i].string = word;
      continue;
    }
    values[i].integer = strtoll(word, NULL, 10);
    if (field->time_scale > 0)
      record.time = values[i].integer * field->time_scale;
  }
  if (foresees && vd__check_wants_foresight(lane))
    vd__check_foresee(lane, &record);
  vd__check_record(lane, &record);
}

void use_foresight(void) {
  foresees = true;
}

void log_records(const char *format, ...) {
  struct text records = {0};
  va_list arguments;
  va_start(arguments, format);
  vd__text_vprintf(&records, format, arguments);
  va_end(arguments);
  for (char *rest = records.bytes, *record; (record = strsep(&rest, ";"));)
    log_record(record);
  vd__text_free(&records);
}

vd_exit_status close_journal(bool is_complete) {
  vd__check_finish(lane, (struct run_end){line, is_complete, VD_FOREVER});
  return vd__checker_verdict(checker);
}

static const char *describe_all(const char *separator, void (*describe)(const struct finding *)) {
  vd__text_clear(&answer);
  for (struct finding *finding; (finding = vd__checker_take_finding(lane)); free(finding)) {
    vd__text_add(&answer, answer.length > 0 ? separator : "");
    describe(finding);
  }
  return vd__text_string(&answer);
}

static void add_outline(const struct finding *finding) {
  vd__text_printf(&answer, "%" PRIu64 " %s", finding->event, finding->report.kind);
  if (finding->since)
    vd__text_printf(&answer, " since %" PRIu64, finding->since);
  if (finding->key)
    vd__text_printf(&answer, " %s", finding->key);
}

const char *outline(void) {
  return describe_all("; ", add_outline);
}

static void add_report(const struct finding *finding) {
  vd__text_add(&answer, finding->report.text);
}

const char *full_reports(void) {
  return describe_all("", add_report);
}

static void add_history(const struct finding *finding) {
  for (size_t i = 0; i < finding->history_count; i++)
    vd__text_printf(&answer, "%s%" PRIu64, i > 0 ? " " : "", finding->history[i].number);
}

const char *histories(void) {
  return describe_all("; ", add_history);
}

const char *summary(void) {
  vd__text_clear(&answer);
  vd__checker_summarise(checker, &answer);
  return vd__text_string(&answer);
}

void clear_journal(void) {
  vd__checker_free(checker);
  vd__unit_free(unit);
  vd__text_free(&answer);
  checker = NULL;
  unit = NULL;
  line = 0;
  foresees = false;
}
