/* A check's findings and conclusion as one JSON object. */
#include "tools/view/json_report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "monitor/lang/machine/expect.h"
#include "tools/view/json.h"
#include "tools/view/words.h"

/* NULL, which leaves its key out, for 0. */
static json_t *optional_number(uint64_t number) {
  return number > 0 ? json_integer((json_int_t)number) : NULL;
}

static json_t *history_to_json(const struct finding *finding) {
  json_t *history = json_array();
  for (size_t i = 0; i < finding->history_count; i++)
    history = json_extend(history,
                          json_pack("{s:I, s:o}", "event", (json_int_t)finding->history[i].number,
                                    "text", json_from_text(finding->history[i].text)));
  return history;
}

json_t *finding_to_json(const struct finding *finding) {
  // clang-format off
  return json_pack("{s:o?, s:s, s:o, s:I, s:o*, s:o*, s:o*, s:s*, s:o*, s:o*, s:o*, s:o*, s:o}",
                   "spec", json_from_text(finding->report.spec),
                   "kind", finding->report.kind,
                   "message", json_from_text(finding->report.message),
                   "event", (json_int_t)finding->event,
                   "since", optional_number(finding->since),
                   "file", json_from_text(finding->report.file),
                   "line", optional_number(finding->report.line),
                   "blame", finding->blame,
                   "actor", json_from_text(finding->path),
                   "key", json_from_text(finding->key),
                   "values", json_from_text(finding->values),
                   "expected", json_from_text(finding->expected),
                   "history", history_to_json(finding));
  // clang-format on
}

static int take_bytes(const char *bytes, size_t length, void *spool) {
  spool_append(spool, bytes, length);
  return 0;
}

/* Releases the item, which is NULL if memory ran out. */
static void add_item(struct spool *spool, json_t *item) {
  if (!spool_is_empty(spool))
    spool_append(spool, ", ", 2);
  if (!item ||
      json_dump_callback(item, take_bytes, spool, JSON_OUTPUT_FLAGS | JSON_ENCODE_ANY) != 0)
    spool->error = ENOMEM;
  json_decref(item);
}

void json_report_add(struct json_report *report, const struct finding *finding) {
  if (finding->report.level == VD_REPORT_VIOLATION)
    add_item(&report->violations, finding_to_json(finding));
  else if (finding->report.level == VD_REPORT_INCONCLUSIVE)
    add_item(&report->reasons, json_from_text(finding->report.message));
}

static json_t *handler_to_json(const struct handler *handler) {
  const struct span span = handler->span;
  struct text pattern = {0};
  vd__quote_handler(&pattern, handler);
  // clang-format off
  json_t *json = json_pack("{s:o, s:s*, s:o, s:I}",
                           "pattern", json_from_text(vd__text_string(&pattern)),
                           "state", handler->state ? handler->state->name : NULL,
                           "file", json_from_text(span.source->name),
                           "line", (json_int_t)span.line);
  // clang-format on
  vd__text_free(&pattern);
  return json;
}

static json_t *spec_to_json(const struct conclusion *conclusion, size_t index) {
  static const char *const verdicts[] = {
      [SPEC_PASSED] = "pass",
      [SPEC_VIOLATED] = "violation",
      [SPEC_INCONCLUSIVE] = "inconclusive",
      [SPEC_UNCHECKED] = "unchecked",
  };
  const struct spec *spec = &conclusion->unit->specs[index];
  const struct tally *tally = vd__checker_tally(conclusion->checker, index);
  json_t *never_fired = json_array();
  for (size_t i = 0; i < spec->automaton->handlers.count; i++)
    if (tally->runs[i] == 0)
      never_fired = json_extend(never_fired, handler_to_json(spec->automaton->handlers.items[i]));
  // clang-format off
  return json_pack("{s:s, s:s, s:I, s:I, s:I, s:o}",
                   "name", spec->name,
                   "verdict", verdicts[conclusion_of_spec(conclusion, index)],
                   "instances", (json_int_t)tally->instances,
                   "events", (json_int_t)tally->events,
                   "violations", (json_int_t)tally->violations,
                   "never_fired", never_fired);
  // clang-format on
}

/* The members that follow the findings, as an object. */
static json_t *summary_to_json(const struct conclusion *conclusion) {
  const struct skipped *skipped = conclusion->skipped ? conclusion->skipped : &(struct skipped){0};
  json_t *specs = json_array();
  json_t *names = json_array();
  for (size_t i = 0; i < conclusion->unit->spec_count; i++)
    specs = json_extend(specs, spec_to_json(conclusion, i));
  for (size_t i = 0; i < skipped->names.count; i++) {
    const struct skipped_name *name = &skipped->names.items[i];
    names = json_extend(names,
                        json_pack("{s:o, s:I, s:I}", "name", json_from_text(name->text), "count",
                                  (json_int_t)name->count, "line", (json_int_t)name->first_line));
  }
  return json_pack("{s:o, s:I, s:o}", "specs", specs, "skipped", (json_int_t)skipped->count,
                   "skipped_names", names);
}

static int first_error(const struct json_report *report) {
  return report->violations.error ? report->violations.error : report->reasons.error;
}

int json_report_print(struct json_report *report, const struct conclusion *conclusion) {
  if (conclusion->doubt)
    add_item(&report->reasons, json_from_text(conclusion->doubt));
  if (first_error(report))
    return first_error(report);
  json_t *summary = summary_to_json(conclusion);
  char *members = summary ? json_dumps(summary, JSON_OUTPUT_FLAGS | JSON_EMBED) : NULL;
  json_decref(summary);
  if (!members)
    return ENOMEM;
  printf("{\"verdict\": \"%s\", \"events\": %" PRIu64 ", \"violations\": [",
         verdict_name(conclusion_verdict(conclusion)), conclusion->event_count);
  spool_print(&report->violations);
  fputs("], \"inconclusive\": [", stdout);
  spool_print(&report->reasons);
  printf("], %s}\n", members);
  free(members);
  return first_error(report);
}

void json_report_free(struct json_report *report) {
  spool_free(&report->violations);
  spool_free(&report->reasons);
}
