/* A check's findings and conclusion as JUnit XML, with a test case for each spec. */
#include "tools/view/junit.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/view/words.h"

enum { REPORTS_SIZE_LIMIT = 32 * 1024 };

struct reports {
  uint64_t count;
  uint64_t shown;
  struct text first_message;
  struct text text;
};

struct test_case {
  struct reports violations;
  struct reports doubts;
};

struct junit {
  const struct unit *unit;
  struct test_case cases[]; /* for each spec, and then one for what belongs to none */
};

/* How many test cases have each verdict. */
struct totals {
  size_t of[SPEC_UNCHECKED + 1];
  size_t all;
};

struct junit *junit_create(const struct unit *unit) {
  struct junit *junit = calloc(1, sizeof *junit + (unit->spec_count + 1) * sizeof *junit->cases);
  if (junit)
    junit->unit = unit;
  return junit;
}

void junit_add(struct junit *junit, const struct finding *finding) {
  const vd_report *report = &finding->report;
  if (report->level != VD_REPORT_VIOLATION && report->level != VD_REPORT_INCONCLUSIVE)
    return;
  size_t i = report->spec ? 0 : junit->unit->spec_count;
  while (i < junit->unit->spec_count && strcmp(junit->unit->specs[i].name, report->spec) != 0)
    i++;
  struct reports *reports =
      report->level == VD_REPORT_VIOLATION ? &junit->cases[i].violations : &junit->cases[i].doubts;
  if (reports->count++ == 0)
    vd__text_append(&reports->first_message, report->message,
                    strnlen(report->message, REPORTS_SIZE_LIMIT));
  if (reports->shown < JUNIT_REPORTS && reports->text.length < REPORTS_SIZE_LIMIT) {
    vd__text_add(&reports->text, reports->shown++ > 0 ? "\n" : "");
    vd__text_append(&reports->text, report->text, strnlen(report->text, REPORTS_SIZE_LIMIT));
  }
}

/* What a terminal can show, XML 1.0 can hold, but for U+FFFE and U+FFFF. */
static void add_line(struct text *xml, const char *line, size_t length) {
  struct text shown = {0};
  vd__text_escape(&shown, line, length);
  xml->failed |= shown.failed;
  for (const char *at = vd__text_string(&shown); *at; at++) {
    if (strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0) {
      at += 2;
      vd__text_printf(xml, "\\xef\\xbf\\x%02x", (unsigned char)*at);
    } else if (strchr("<>&\"", *at)) {
      vd__text_printf(xml, "&#%d;", *at);
    } else {
      vd__text_append(xml, at, 1);
    }
  }
  vd__text_free(&shown);
}

static void add_content(struct text *xml, const char *lines) {
  for (const char *end; *lines; lines = end + (*end == '\n')) {
    end = strchrnul(lines, '\n');
    add_line(xml, lines, (size_t)(end - lines));
    vd__text_add(xml, "\n");
  }
}

static void add_attribute(struct text *xml, const char *name, const char *value) {
  vd__text_printf(xml, " %s=\"", name);
  add_line(xml, value, strlen(value));
  vd__text_add(xml, "\"");
}

static void add_problem(struct text *xml, const char *element, vd_exit_status verdict,
                        const struct reports *reports, const char *doubt) {
  xml->failed |= reports->text.failed || reports->first_message.failed;
  const char *message = reports->count > 0 ? vd__text_string(&reports->first_message) : doubt;
  vd__text_printf(xml, "      <%s type=\"%s\"", element, verdict_name(verdict));
  add_attribute(xml, "message", message ? message : verdict_name(verdict));
  vd__text_add(xml, ">");
  add_content(xml, vd__text_string(&reports->text));
  if (reports->count > reports->shown)
    vd__text_printf(xml, "\n%" PRIu64 " more not shown\n", reports->count - reports->shown);
  add_content(xml, doubt ? doubt : "");
  vd__text_printf(xml, "</%s>\n", element);
}

/* `spec` is NULL for the case that belongs to none. */
static void add_case(struct text *xml, const struct conclusion *conclusion, const struct spec *spec,
                     const struct test_case *test_case, enum spec_verdict verdict) {
  vd__text_add(xml, "    <testcase");
  add_attribute(xml, "classname", conclusion->input_name);
  add_attribute(xml, "name", spec ? spec->name : conclusion->skipped ? "(log)" : "(trace)");
  if (spec)
    add_attribute(xml, "file", spec->span.source->name);
  vd__text_add(xml, " time=\"0\">\n");
  if (verdict == SPEC_VIOLATED)
    add_problem(xml, "failure", VD_EXIT_VIOLATION, &test_case->violations, NULL);
  else if (verdict == SPEC_INCONCLUSIVE)
    add_problem(xml, "error", VD_EXIT_INCONCLUSIVE, &test_case->doubts, conclusion->doubt);
  else if (verdict == SPEC_UNCHECKED)
    vd__text_add(xml, "      <skipped message=\"it checked no event\"/>\n");
  vd__text_add(xml, "    </testcase>\n");
}

/* What no spec accounts for gets a case too, so that the file is green only if the verdict is. */
static struct totals add_cases(struct text *xml, const struct junit *junit,
                               const struct conclusion *conclusion) {
  const size_t count = junit->unit->spec_count;
  struct totals totals = {.all = count};
  for (size_t i = 0; i < count; i++) {
    const enum spec_verdict verdict = conclusion_of_spec(conclusion, i);
    add_case(xml, conclusion, &junit->unit->specs[i], &junit->cases[i], verdict);
    totals.of[verdict]++;
  }
  const struct test_case *rest = &junit->cases[count];
  const bool is_unexplained = conclusion_verdict(conclusion) != VD_EXIT_PASS &&
                              totals.of[SPEC_VIOLATED] + totals.of[SPEC_INCONCLUSIVE] == 0;
  if (rest->violations.count > 0 || rest->doubts.count > 0 || is_unexplained) {
    const enum spec_verdict verdict =
        rest->violations.count > 0 ? SPEC_VIOLATED : SPEC_INCONCLUSIVE;
    add_case(xml, conclusion, NULL, rest, verdict);
    totals.of[verdict]++;
    totals.all++;
  }
  return totals;
}

void junit_print(struct text *xml, const struct junit *junit, const struct conclusion *conclusion) {
  const struct unit *unit = junit->unit;
  struct text cases = {0};
  const struct totals totals = add_cases(&cases, junit, conclusion);
  vd__text_add(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
  add_attribute(xml, "name", unit->files[unit->file_count - 1]->source->name);
  vd__text_printf(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                  totals.all, totals.of[SPEC_VIOLATED], totals.of[SPEC_INCONCLUSIVE],
                  totals.of[SPEC_UNCHECKED]);
  vd__text_printf(xml, "%s  </testsuite>\n</testsuites>\n", vd__text_string(&cases));
  xml->failed |= cases.failed;
  vd__text_free(&cases);
}

static void free_reports(struct reports *reports) {
  vd__text_free(&reports->first_message);
  vd__text_free(&reports->text);
}

void junit_free(struct junit *junit) {
  for (size_t i = 0; junit && i <= junit->unit->spec_count; i++) {
    free_reports(&junit->cases[i].violations);
    free_reports(&junit->cases[i].doubts);
  }
  free(junit);
}
