/* Presents a check's findings and verdict on standard output. */
#include "tools/view/findings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/view/words.h"

static const char *const verdict_names[] = {
    [VD_EXIT_PASS] = "pass",
    [VD_EXIT_VIOLATION] = "violation",
    [VD_EXIT_INCONCLUSIVE] = "inconclusive",
};

bool findings_open(struct findings *findings, bool is_json) {
  *findings = (struct findings){.is_json = is_json};
  if (!is_json)
    findings->reporter = vd__reporter_open(NULL, NULL, stdout);
  return is_json || findings->reporter;
}

/* NULL, which leaves its key out, for 0. */
static json_t *optional_number(uint64_t number) {
  return number > 0 ? json_integer((json_int_t)number) : NULL;
}

static json_t *violation_to_json(const struct finding *finding) {
  // clang-format off
  return json_pack("{s:o?, s:s, s:o, s:I, s:o*, s:o*, s:o*, s:s*, s:o*}",
                   "spec", json_from_text(finding->report.spec),
                   "kind", finding->report.kind,
                   "message", json_from_text(finding->report.message),
                   "event", (json_int_t)finding->event,
                   "since", optional_number(finding->since),
                   "file", json_from_text(finding->report.file),
                   "line", optional_number(finding->report.line),
                   "blame", finding->blame,
                   "actor", json_from_text(finding->path));
  // clang-format on
}

static void append(struct findings *findings, json_t **array, json_t *item) {
  if (!*array)
    *array = json_array();
  if (json_array_append_new(*array, item) != 0)
    findings->is_out_of_memory = true;
}

static void add_as_json(struct findings *findings, const struct finding *finding) {
  if (finding->report.level == VD_REPORT_VIOLATION)
    append(findings, &findings->violations, violation_to_json(finding));
  else if (finding->report.level == VD_REPORT_INCONCLUSIVE)
    append(findings, &findings->reasons, json_from_text(finding->report.message));
}

void findings_add(struct findings *findings, struct finding *finding) {
  findings->violation_count += finding->report.level == VD_REPORT_VIOLATION;
  if (findings->is_json)
    add_as_json(findings, finding);
  else
    vd__report(findings->reporter, &finding->report);
  free(finding);
}

void findings_end(struct findings *findings) {
  vd__reporter_close(findings->reporter);
  findings->reporter = NULL;
}

static void print_summary(const struct findings *findings, const struct conclusion *conclusion) {
  printf("%s: %" PRIu64 " event%s, %zu spec%s, %" PRIu64 " violation%s",
         verdict_names[conclusion->verdict], conclusion->event_count,
         plural(conclusion->event_count), conclusion->spec_count, plural(conclusion->spec_count),
         findings->violation_count, plural(findings->violation_count));
  if (conclusion->why_cut)
    printf("; the trace is cut: %s", conclusion->why_cut);
  putchar('\n');
}

static json_t *array_or_empty(json_t *array) {
  return array ? json_incref(array) : json_array();
}

bool findings_conclude(struct findings *findings, const struct conclusion *conclusion) {
  if (!findings->is_json) {
    findings_end(findings);
    print_summary(findings, conclusion);
    return true;
  }
  if (conclusion->why_cut)
    append(findings, &findings->reasons, json_sprintf("the trace is cut: %s", conclusion->why_cut));
  if (findings->is_out_of_memory)
    return false;
  // clang-format off
  return json_print(json_pack("{s:s, s:I, s:o, s:o}",
                              "verdict", verdict_names[conclusion->verdict],
                              "events", (json_int_t)conclusion->event_count,
                              "violations", array_or_empty(findings->violations),
                              "inconclusive", array_or_empty(findings->reasons)));
  // clang-format on
}

void findings_free(struct findings *findings) {
  findings_end(findings);
  json_decref(findings->violations);
  json_decref(findings->reasons);
}
