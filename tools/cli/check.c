/* `vedette check`: runs specs over a recorded trace. */
#include <string.h>

#include "tools/cli/command.h"
#include "tools/cli/trace_file.h"
#include "tools/view/findings.h"

static struct {
  int is_json;
  char *format;
} options;

static void collect(struct checker_lane *lane, struct findings *findings) {
  for (struct finding *finding; (finding = vd__checker_take_finding(lane));)
    findings_add(findings, finding);
}

static vd_exit_status check_events(struct trace_file *trace, const struct unit *unit,
                                   struct checker *checker, struct findings *findings) {
  struct checker_lane *lane = vd__checker_lane(checker, 0);
  struct conclusion conclusion = {.spec_count = unit->spec_count};
  enum reader_status status;
  do {
    status = trace_file_check(trace, lane);
    collect(lane, findings);
  } while (status == READER_EVENT);
  if (status == READER_FAILED) {
    findings_end(findings);
    return complain_with(&trace->error);
  }

  conclusion.event_count = trace->event_count;
  conclusion.verdict = vd__checker_verdict(checker);
  if (status == READER_CUT) {
    conclusion.why_cut = vd__reader_why_cut(trace->reader);
    if (conclusion.verdict == VD_EXIT_PASS)
      conclusion.verdict = VD_EXIT_INCONCLUSIVE;
  }
  return findings_conclude(findings, &conclusion) ? conclusion.verdict : complain("out of memory");
}

static vd_exit_status check_trace(struct trace_file *trace, const char *spec_path) {
  struct text error = {0};
  const struct schema *program = vd__reader_declarations(trace->reader)->schema;
  struct unit *unit = vd__unit_load(spec_path, program, &error);
  if (!unit)
    return complain_with(&error);
  if (unit->spec_count == 0)
    complain("warning: %s has no spec, so nothing is checked", spec_path);

  struct findings findings;
  struct checker *checker =
      findings_open(&findings, options.is_json)
          ? vd__checker_create(unit, (struct checker_options){.lane_count = 1})
          : NULL;
  const vd_exit_status status =
      checker ? check_events(trace, unit, checker, &findings) : complain("out of memory");
  findings_free(&findings);
  vd__checker_free(checker);
  vd__unit_free(unit);
  return status;
}

static vd_exit_status run(const char *const *operands) {
  struct trace_file trace;
  if (options.format && strcmp(options.format, "vdt") != 0)
    return complain("the format `%s` is not supported in this release", options.format);
  if (!trace_file_open(&trace, operands[1]))
    return VD_EXIT_BAD_INPUT;
  const vd_exit_status status = check_trace(&trace, operands[0]);
  trace_file_close(&trace);
  return status;
}

const struct command check_command = {
    .name = "check",
    .synopsis = "[--json] [--format vdt] SPEC.vd TRACE",
    .summary = "check a recorded run against specs; a TRACE of - is standard input",
    .example = "vedette check bank.vd run.vdt",
    .options =
        (struct poptOption[]){
            {"json", '\0', POPT_ARG_NONE, &options.is_json, 0,
             "print one JSON object, with every violation", NULL},
            {"format", '\0', POPT_ARG_STRING, &options.format, 0, "read the trace as FORMAT: vdt",
             "FORMAT"},
            POPT_TABLEEND,
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
