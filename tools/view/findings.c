/* Presents a check's findings and verdict. */
#include "tools/view/findings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/colour.h"
#include "tools/out_of_memory.h"
#include "tools/progress.h"
#include "tools/replace.h"
#include "tools/view/words.h"

bool findings_open(struct findings *findings, const struct unit *unit,
                   struct presentation presentation, struct text *error) {
  *findings = (struct findings){.presentation = presentation, .has_colour = wants_colour(stdout)};
  if (presentation.junit_path && !can_replace_file(presentation.junit_path, error))
    return false;
  if (presentation.junit_path && !(findings->junit = junit_create(unit)))
    return fail_for_memory(error);
  if (!presentation.is_json)
    findings->reporter = vd__reporter_open(NULL, NULL, stdout);
  return presentation.is_json || findings->reporter || fail_for_memory(error);
}

static void print_report(const struct findings *findings, vd_report report) {
  struct text coloured = {0};
  if (report.text[0]) { /* a repeat that is only counted has none */
    progress_make_way(stdout);
    if (findings->has_colour)
      add_coloured(&coloured, report.text);
  }
  if (coloured.length > 0 && !coloured.failed)
    report.text = coloured.bytes;
  vd__report(findings->reporter, &report);
  vd__text_free(&coloured);
}

void findings_collect(struct findings *findings, struct checker_lane *lane) {
  for (struct finding *finding; (finding = vd__checker_take_finding(lane)); free(finding)) {
    findings->violation_count += finding->report.level == VD_REPORT_VIOLATION;
    if (findings->junit)
      junit_add(findings->junit, finding);
    if (findings->presentation.is_json) {
      json_report_add(&findings->json, finding);
      continue;
    }
    print_report(findings, finding->report);
  }
}

void findings_end(struct findings *findings) {
  vd__reporter_close(findings->reporter);
  findings->reporter = NULL;
}

static void summarise_skipped(struct text *out, const struct skipped *skipped) {
  uint64_t named = 0;
  vd__text_add(out, "not declared, so skipped:");
  for (size_t i = 0; i < skipped->names.count; i++) {
    const struct skipped_name *name = &skipped->names.items[i];
    vd__text_printf(out, "%s %s%" PRIu64 " ", i > 0 ? "," : "",
                    skipped->has_forgotten ? "at least " : "", name->count);
    if (name->text[0])
      vd__text_quote(out, name->text, strlen(name->text));
    else
      vd__text_add(out, "with no name");
    vd__text_printf(out, " (%sline %" PRIu64 ")", name->count > 1 ? "from " : "", name->first_line);
    named += name->count;
  }
  if (named < skipped->count)
    vd__text_printf(out, ", and %" PRIu64 " more", skipped->count - named);
  vd__text_add(out, "\n");
}

static void summarise(struct text *out, const struct findings *findings,
                      const struct conclusion *conclusion) {
  const size_t spec_count = conclusion->unit->spec_count;
  const bool has_skipped = conclusion->skipped && conclusion->skipped->count > 0;
  vd__checker_summarise(conclusion->checker, out);
  if (has_skipped)
    summarise_skipped(out, conclusion->skipped);
  vd__text_printf(out, "%s: %" PRIu64 " event%s, %zu spec%s, %" PRIu64 " violation%s",
                  verdict_name(conclusion_verdict(conclusion)), conclusion->event_count,
                  plural(conclusion->event_count), spec_count, plural(spec_count),
                  findings->violation_count, plural(findings->violation_count));
  if (has_skipped)
    vd__text_printf(out, ", %" PRIu64 " skipped", conclusion->skipped->count);
  if (conclusion->doubt)
    vd__text_printf(out, "; %s", conclusion->doubt);
  vd__text_add(out, "\n");
}

static bool print_summary(const struct findings *findings, const struct conclusion *conclusion,
                          struct text *error) {
  struct text summary = {0};
  summarise(&summary, findings, conclusion);
  const bool is_whole = !summary.failed;
  if (is_whole)
    print_coloured(stdout, summary.bytes);
  else
    fail_for_memory(error);
  vd__text_free(&summary);
  return is_whole;
}

static bool write_junit(const struct findings *findings, const struct conclusion *conclusion,
                        struct text *error) {
  struct text xml = {0};
  junit_print(&xml, findings->junit, conclusion);
  const bool is_written = replace_file(findings->presentation.junit_path, &xml, error);
  vd__text_free(&xml);
  return is_written;
}

/* The file comes first, so that no verdict is printed with an exit status of 2. */
bool findings_conclude(struct findings *findings, const struct conclusion *conclusion,
                       struct text *error) {
  findings_end(findings);
  if (findings->junit && !write_junit(findings, conclusion, error))
    return false;
  if (!findings->presentation.is_json)
    return print_summary(findings, conclusion, error);
  const int failure = json_report_print(&findings->json, conclusion);
  if (failure)
    vd__text_printf(error, "vedette: cannot keep the findings in memory or in $TMPDIR: %s",
                    strerror(failure));
  return !failure;
}

void findings_free(struct findings *findings) {
  findings_end(findings);
  json_report_free(&findings->json);
  junit_free(findings->junit);
}
