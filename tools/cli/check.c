/* `vedette check`: runs specs over a recorded trace, the traces of several nodes, or a log. */
#include <errno.h>
#include <unistd.h>

#include "base/url.h"
#include "tools/cli/check_input.h"
#include "tools/cli/command.h"
#include "tools/cli/spec_file.h"
#include "tools/input/trace_file.h"
#include "tools/input/trace_list.h"
#include "tools/interruption.h"
#include "tools/logs/log.h"
#include "tools/merge/merge.h"
#include "tools/out_of_memory.h"

enum { SKIPPED_NAMES_SHOWN = 5 };

/* A unit at work, and where its findings go. */
struct check {
  struct unit *unit;
  struct checker *checker;
  struct checker_lane *lane;
  struct findings findings;
  struct text error;
};

static struct checker_options options_for(const struct check_request *request) {
  return (struct checker_options){.lane_count = 1,
                                  .is_log = request->is_log,
                                  .spec_memory = request->spec_memory,
                                  .omits_texts = request->presentation.is_json &&
                                                 !request->presentation.junit_path,
                                  .omits_histories = !request->presentation.is_json,
                                  .worded_repeats = worded_repeats(request->presentation)};
}

static bool start_checker(struct check *check, const struct check_request *request,
                          bool lacks_beginning) {
  struct checker_options options = options_for(request);
  options.lacks_beginning = lacks_beginning;
  if (!findings_open(&check->findings, check->unit, request->presentation, &check->error))
    return false;
  check->checker = vd__checker_create(check->unit, options);
  if (!check->checker)
    return fail_for_memory(&check->error);
  check->lane = vd__checker_lane(check->checker, 0);
  return true;
}

/* `trace` is NULL for a log. False with a diagnostic. Either way, check_close follows. */
static bool check_open(struct check *check, const struct check_request *request,
                       const struct trace_file *trace) {
  *check = (struct check){0};
  const struct schema *program = trace ? trace_file_declarations(trace)->schema : NULL;
  check->unit = vd__unit_load(request->spec_path, program, &check->error);
  if (!check->unit)
    return false;
  warn_of_specs(check->unit, request->spec_path);
  return start_checker(check, request, trace && !trace_file_has_beginning(trace));
}

static void check_close(struct check *check) {
  findings_free(&check->findings);
  vd__text_free(&check->error);
  vd__checker_free(check->checker);
  vd__unit_free(check->unit);
}

/* With no `error`, somebody else says why. */
static vd_exit_status fail(struct check *check, struct text *error) {
  findings_end(&check->findings);
  return error->length > 0 || error->failed ? complain_with(error) : VD_EXIT_BAD_INPUT;
}

static vd_exit_status present(struct check *check, const struct conclusion *conclusion) {
  return findings_conclude(&check->findings, conclusion, &check->error)
             ? conclusion_verdict(conclusion)
             : fail(check, &check->error);
}

static vd_exit_status conclude(struct check *check, struct conclusion *conclusion) {
  conclusion->unit = check->unit;
  conclusion->checker = check->checker;
  return present(check, conclusion);
}

static vd_exit_status check_events(struct check *check, struct trace_file *trace,
                                   const char *name) {
  enum reader_status status;
  do {
    status = trace_file_check(trace, check->lane);
    findings_collect(&check->findings, check->lane);
  } while (status == READER_EVENT && !ferror(stdout));
  if (status == READER_EVENT)
    return VD_EXIT_BAD_INPUT; /* main says why; a run that is followed might never end */
  if (status == READER_FAILED)
    return fail(check, &trace->error);

  struct text doubt = {0};
  trace_file_doubt(trace, status == READER_CUT, &doubt);
  const bool is_partial = status == READER_CUT || !trace_file_has_beginning(trace);
  const vd_exit_status verdict =
      conclude(check, &(struct conclusion){
                          .input_name = name,
                          .event_count = trace->event_count,
                          .is_cut = is_partial,
                          .doubt = is_partial ? vd__text_string(&doubt) : NULL,
                      });
  vd__text_free(&doubt);
  return verdict;
}

/* Closes the trace. */
static vd_exit_status check_opened(const struct check_request *request, struct trace_file *trace) {
  struct check check;
  const vd_exit_status status = check_open(&check, request, trace)
                                    ? check_events(&check, trace, input_name(request->input_path))
                                    : fail(&check, &check.error);
  check_close(&check);
  trace_file_close(trace);
  return status;
}

/* The specs are not loaded, since they may need the trace's declarations. */
static vd_exit_status conclude_with_no_trace(const struct check_request *request,
                                             const char *doubt) {
  struct check check = {0};
  check.unit = vd__unit_parse(request->spec_path, "", 0, NULL, &check.error);
  struct conclusion conclusion = {
      .input_name = input_name(request->input_path), .is_cut = true, .doubt = doubt};
  const vd_exit_status status = check.unit && start_checker(&check, request, false)
                                    ? conclude(&check, &conclusion)
                                    : fail(&check, &check.error);
  check_close(&check);
  return status;
}

/* Unless it was interrupted, the failure has been reported. */
static vd_exit_status conclude_unopened(const struct check_request *request) {
  return was_interrupted()
             ? conclude_with_no_trace(request, "the check was interrupted before the trace began")
             : VD_EXIT_BAD_INPUT;
}

static vd_exit_status follow_trace(const struct check_request *request) {
  struct trace_file trace;
  return trace_file_follow(&trace, request->input_path) ? check_opened(request, &trace)
                                                        : conclude_unopened(request);
}

static bool collect_for_merge(struct checker_lane *lane, void *findings) {
  findings_collect(findings, lane);
  return !ferror(stdout);
}

static vd_exit_status check_merged(struct check *check, const struct check_request *request,
                                   struct merge *merge) {
  const struct unit *unit = merge_unit(merge);
  warn_of_specs(unit, request->spec_path);
  if (!findings_open(&check->findings, unit, request->presentation, &check->error))
    return fail(check, &check->error);
  if (!merge_run(merge, collect_for_merge, &check->findings))
    return fail(check, &check->error);
  const struct conclusion conclusion = merge_conclusion(merge);
  return present(check, &conclusion);
}

/* Checks together the traces of several nodes. */
static vd_exit_status check_nodes(const struct check_request *request, struct supply *supply) {
  struct check check = {0};
  struct merge *merge = merge_open(request->spec_path, supply, options_for(request), &check.error);
  const vd_exit_status status =
      !merge && was_interrupted() ? conclude_unopened(request)
      : !merge                    ? fail(&check, &check.error)
      : merge_unit(merge)         ? check_merged(&check, request, merge)
                                  : conclude_with_no_trace(request, merge_conclusion(merge).doubt);
  check_close(&check);
  merge_close(merge);
  return status;
}

static vd_exit_status check_files(const struct check_request *request) {
  catch_interruptions();
  struct trace_list list = trace_list_of(request->node_paths, request->follows);
  return check_nodes(request, &list.supply);
}

static vd_exit_status check_stream(struct check_request request) {
  struct supply *supply = stream_input_open(
      &check_command, request.stream,
      (struct stream_reading){.url = request.input_path, .follows = request.follows});
  if (!supply)
    return VD_EXIT_BAD_INPUT;
  struct text shown = {0};
  url_show(&shown, request.input_path);
  request.input_path = vd__text_string(&shown);
  const vd_exit_status status = check_nodes(&request, supply);
  stream_supply_close(supply);
  vd__text_free(&shown);
  return status;
}

static vd_exit_status check_trace(const struct check_request *request, struct check_input *input) {
  struct trace_file trace;
  const char *advice = request->is_format_assumed ? LOG_ADVICE : NULL;
  if (input->kind == INPUT_EXPORT
          ? !trace_file_import(&trace, &input->source)
          : !trace_file_adopt(&trace, input->source.lines.descriptor, request->input_path, advice))
    return conclude_unopened(request);
  return check_opened(request, &trace);
}

/* NULL if the log can pass. The clause may be in `buffer`. */
static const char *doubt_log(const struct check *check, const struct log *log,
                             const struct conclusion *conclusion, struct text *buffer) {
  if (was_interrupted())
    return "the check was interrupted";
  if (conclusion->event_count == 0 && conclusion->skipped->count == 0)
    return "the log has no records";
  if (check->unit->event_count == 0)
    return "the spec file declares no `event`";
  if (conclusion->event_count == 0) {
    vd__text_add(buffer, "no declared event occurs in ");
    log_print_place_of_names(log, buffer);
    vd__text_add(buffer,
                 "; pass --name-from if the names are elsewhere, or --event if there are none");
    return vd__text_string(buffer);
  }
  bool is_checked = false;
  for (size_t i = 0; i < check->unit->spec_count; i++)
    is_checked |= vd__checker_tally(check->checker, i)->events > 0;
  if (!is_checked)
    return "no spec checked any of the log's events";
  return conclusion->is_cut ? "the log is cut, as --cut says" : NULL;
}

static vd_exit_status check_records(struct check *check, struct log *log,
                                    const struct check_request *request) {
  struct event event = {.verb = VERB_LOG};
  struct event coming = event;
  uint64_t count = 0;
  bool looks_ahead = false;
  enum log_status status;
  for (; (status = log_next(log, &event)) == LOG_EVENT; count++) {
    if (UNLIKELY(count % CHECK_REVIEW == 0)) {
      if (was_interrupted())
        break;
      looks_ahead = vd__check_wants_foresight(check->lane);
    }
    while (looks_ahead && log_peek(log, CHECK_LOOKAHEAD, &coming))
      vd__check_foresee(check->lane, &coming);
    if (LIKELY(!vd__check_record(check->lane, &event)))
      continue;
    findings_collect(&check->findings, check->lane);
    if (ferror(stdout))
      return VD_EXIT_BAD_INPUT; /* main says why; a stream might never end */
  }
  /* Ctrl-C also ends the writer of a pipe, so the end that follows is not the log's own. */
  const bool is_cut = request->is_cut || was_interrupted();
  if (status == LOG_FAILED && !was_interrupted())
    return fail(check, &check->error);
  vd__text_clear(&check->error);

  vd__check_finish(check->lane, (struct run_end){event.number, !is_cut, VD_FOREVER});
  findings_collect(&check->findings, check->lane);
  skipped_keep_most_frequent(log_skipped(log), SKIPPED_NAMES_SHOWN);
  struct conclusion conclusion = {
      .input_name = input_name(request->input_path),
      .event_count = count,
      .skipped = log_skipped(log),
      .is_cut = is_cut,
  };
  struct text doubt = {0};
  conclusion.doubt = doubt_log(check, log, &conclusion, &doubt);
  const vd_exit_status verdict = conclude(check, &conclusion);
  vd__text_free(&doubt);
  return verdict;
}

static vd_exit_status check_log(const struct check_request *request, struct lines *lines) {
  struct check check;
  struct log *log = check_open(&check, request, NULL)
                        ? log_open(lines, check.unit, &request->log, &check.error)
                        : NULL;
  const vd_exit_status status =
      log ? check_records(&check, log, request) : fail(&check, &check.error);
  if (log)
    log_close(log);
  check_close(&check);
  close(lines->descriptor);
  return status;
}

vd_exit_status check_request_run(const struct check_request *given) {
  struct check_request request = *given; /* which a look at the input completes */
  struct check_input input;
  vd_exit_status status = VD_EXIT_BAD_INPUT;
  if (check_input_open(&input, &request))
    status =
        request.is_log ? check_log(&request, &input.source.lines) : check_trace(&request, &input);
  line_source_free(&input.source);
  return status;
}

static vd_exit_status run(const char *const *operands) {
  struct check_request request;
  if (!check_request_make(&request, operands))
    return VD_EXIT_BAD_INPUT;
  if (request.follows && access(request.spec_path, R_OK) != 0) /* rather than after the wait */
    return complain("cannot open %s: %s", request.spec_path, strerror(errno));
  if (request.is_stream)
    return check_stream(request);
  if (request.node_paths)
    return check_files(&request);
  return request.follows ? follow_trace(&request) : check_request_run(&request);
}

const struct command check_command = {
    .name = "check",
    .synopsis = "[OPTION...] SPEC.vd INPUT...",
    .summary = "check a trace or a log against specs; an INPUT of - is standard input",
    .example = "vedette check bank.vd run.vdt",
    .further_examples = "  vedette check --junit report.xml files.vd app.csv\n"
                        "  vedette check --follow bank.vd run.vdt\n"
                        "  vedette check conservation.vd north.vdt south.vdt\n"
                        "  vedette check --follow conservation.vd nats://hub/bank\n"
                        "  tail -f app.log | vedette check --format jsonl files.vd -\n"
                        "  vedette check --event reading --sort-by time rising.vd meter.csv\n",
    .options = check_options,
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run,
};
