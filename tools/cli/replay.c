/* `vedette replay`: runs a program again as its trace says that it ran. */
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/size.h"
#include "tools/cli/check_options.h"
#include "tools/cli/command.h"
#include "tools/cli/misspelling.h"
#include "tools/input/trace_file.h"
#include "tools/interruption.h"
#include "tools/replay/launch.h"
#include "tools/view/json.h"

static struct {
  char *until;
  char *only;
  char *spec;
  int is_json;
} given;

/* Sets `event` to that of the first violation, or to the one that opened its obligation. False
 * after a complaint. */
static bool find_violation(struct trace_file *trace, const struct unit *unit, uint64_t *event) {
  struct checker *checker = vd__checker_create(unit, (struct checker_options){.lane_count = 1});
  if (!checker)
    return !complain_of_memory();
  struct checker_lane *lane = vd__checker_lane(checker, 0);
  enum reader_status status = READER_EVENT;
  while (status == READER_EVENT && *event == 0) {
    status = trace_file_check(trace, lane);
    for (struct finding *finding; (finding = vd__checker_take_finding(lane)); free(finding))
      if (*event == 0 && finding->report.level == VD_REPORT_VIOLATION)
        *event = finding->since ? finding->since : finding->event;
  }
  vd__checker_free(checker);
  if (*event == 0 && status == READER_FAILED)
    return !complain_with(&trace->error);
  return *event != 0 || was_interrupted() ||
         !complain("--until violation: the trace violates no spec of %s", given.spec);
}

/* Finds what is wrong with the trace's header or the spec before the program runs. */
static bool prepare(struct launch *launch, bool seeks_violation) {
  struct stat status;
  if (strcmp(launch->trace, "-") == 0 ||
      (stat(launch->trace, &status) == 0 && S_ISFIFO(status.st_mode)))
    return !complain_of_usage(&replay_command, "the trace must be a file");
  struct trace_file trace;
  if (!trace_file_open(&trace, launch->trace))
    return false;
  struct text error = {0};
  struct unit *unit =
      given.spec ? vd__unit_load(given.spec, trace_file_declarations(&trace)->schema, &error)
                 : NULL;
  const bool is_ready = given.spec && !unit
                            ? !complain_with(&error)
                            : !seeks_violation || find_violation(&trace, unit, &launch->until);
  vd__unit_free(unit);
  trace_file_close(&trace);
  return is_ready;
}

/* For a program that ended before the replay did. */
static enum replay_outcome explain_early_end(const struct launch *launch,
                                             const struct landing *landing, struct text *out) {
  const struct board *board = &landing->board;
  const bool is_interrupted =
      was_interrupted() || landing->signal == SIGINT || landing->signal == SIGTERM;
  const bool has_stalled = landing->has_stalled && (board->turn != 0 || !board->is_cut);
  if (launch->wants_debugger || is_interrupted)
    vd__text_add(out, "the replay was ended");
  else if (landing->has_stalled)
    vd__text_add(out, has_stalled ? "the replay stalls" : "the replay stops");
  else if (landing->signal != 0)
    vd__text_printf(out, "the program dies of signal %d (%s)", landing->signal,
                    strsignal(landing->signal));
  else
    vd__text_printf(out, "the program exits with %" PRId64, landing->exit_status);
  if (board->turn != 0)
    vd__text_printf(out, " in the turn that begins at event %" PRIu64, board->turn);
  else
    vd__text_printf(out, " after event %" PRIu64, (uint64_t)board->events);
  if (launch->wants_debugger || is_interrupted)
    return REPLAY_BLOCKED;
  if (has_stalled) {
    vd__text_add(out, board->turn != 0
                          ? ": a handler waits or loops, as it did not when it was recorded"
                          : ": a host thread does not make its next call; --only / replays the "
                            "actors without it");
    return REPLAY_BLOCKED;
  }
  vd__text_add(out, board->is_cut ? ", where the trace is cut"
                                  : ", and so diverges: the recorded run went on");
  return board->is_cut ? REPLAY_CUT : REPLAY_DIVERGED;
}

static enum replay_outcome explain(const struct launch *launch, const struct landing *landing,
                                   struct text *out) {
  const struct board *board = &landing->board;
  const enum replay_outcome outcome = board->outcome;
  if (outcome == REPLAY_UNDER_WAY)
    return explain_early_end(launch, landing, out);
  if (outcome == REPLAY_NOT_BEGUN && was_interrupted()) {
    vd__text_add(out, "the replay was ended before it began");
    return REPLAY_BLOCKED;
  }
  if (outcome == REPLAY_NOT_BEGUN) {
    vd__text_add(out, "the program ended without starting a runtime that could replay the trace");
    return REPLAY_REFUSED;
  }
  if (outcome != REPLAY_COMPLETE)
    vd__text_add(out, board->message);
  else if (launch->until > board->events)
    vd__text_printf(out, "--until %" PRIu64 ": the trace has only %" PRIu64 " events",
                    launch->until, (uint64_t)board->events);
  else
    vd__text_printf(
        out, "replayed %" PRIu64 " turns, with no divergence in the trace's %" PRIu64 " events",
        board->turns, (uint64_t)board->events);
  return outcome == REPLAY_COMPLETE && launch->until > board->events ? REPLAY_REFUSED : outcome;
}

static bool print_json(enum replay_outcome outcome, const struct board *board,
                       const char *message) {
  json_t *object = json_pack("{s:s, s:I, s:I, s:o}", "verdict",
                             outcome == REPLAY_COMPLETE ? "pass" : "inconclusive", "events",
                             (json_int_t)board->events, "turns", (json_int_t)board->turns,
                             "message", json_from_text(message));
  const uint64_t culprit =
      board->outcome == REPLAY_DIVERGED ? board->culprit : MAX(board->turn, board->events + 1);
  if (outcome == REPLAY_DIVERGED)
    json_add(&object, "divergence", json_integer((json_int_t)culprit));
  return json_print(object);
}

/* The replayed run has been found equal to the trace, so to check the one is to check the other, in
 * the order in which overlapping turns were seen. */
static vd_exit_status conclude(const struct launch *launch, const struct landing *landing) {
  struct text message = {0};
  const enum replay_outcome outcome = explain(launch, landing, &message);
  const bool was_printed = launch->wants_debugger && landing->board.outcome > REPLAY_COMPLETE;
  if (!was_printed)
    fprintf(stderr, "vedette: %s\n", vd__text_string(&message));
  vd_exit_status status = replay_exit_status(outcome);
  if (given.spec && (outcome == REPLAY_COMPLETE || outcome == REPLAY_CUT))
    status = check_request_run(&(struct check_request){.spec_path = given.spec,
                                                       .input_path = launch->trace,
                                                       .presentation.is_json = given.is_json});
  else if (given.is_json && outcome != REPLAY_REFUSED &&
           !print_json(outcome, &landing->board, vd__text_string(&message)))
    status = complain_of_memory();
  vd__text_free(&message);
  return status;
}

static vd_exit_status run(const char *const *operands) {
  static const char *const stops[] = {"an event's number", "violation", "divergence"};
  struct launch launch = {.trace = operands[0],
                          .program = operands + 1,
                          .only = given.only,
                          .wants_debugger = given.until || is_debugger(operands[1]),
                          .keeps_output_clear = given.is_json};
  const bool seeks_violation = given.until && strcmp(given.until, "violation") == 0;
  if (seeks_violation && !given.spec)
    return complain_of_usage(&replay_command, "--until violation needs --spec");
  if (given.until && !seeks_violation && strcmp(given.until, "divergence") != 0 &&
      (!vd__count_parse(given.until, &launch.until) || launch.until == 0))
    return refuse_word(&replay_command, "--until", given.until, strlen(given.until), stops,
                       COUNT_OF(stops));
  if (given.only && given.only[0] != '/')
    return complain_of_usage(&replay_command,
                             "--only takes a path such as /bank/alice, and not `%s`", given.only);
  catch_interruptions();
  if (!prepare(&launch, seeks_violation))
    return VD_EXIT_BAD_INPUT;
  struct landing landing = {0};
  struct text error = {0};
  const vd_exit_status status = was_interrupted() || launch_program(&launch, &landing, &error)
                                    ? conclude(&launch, &landing)
                                    : complain("%s", vd__text_string(&error));
  vd__text_free(&error);
  return status;
}

const struct command replay_command = {
    .name = "replay",
    .synopsis = "[OPTION...] TRACE -- PROGRAM [ARGUMENT...]",
    .summary = "run a program again as it was recorded, on one thread and with no I/O",
    .example = "vedette replay run.vdt -- ./bank",
    .further_examples = "  vedette replay --until 7 run.vdt -- ./bank\n"
                        "  vedette replay --spec bank.vd --until violation run.vdt -- ./bank\n"
                        "  vedette replay --only /alice run.vdt -- ./bank\n",
    .options =
        (struct poptOption[]){
            OPTION_VALUE(
                "until", &given.until, "EVENT",
                "stop in gdb at this event's handler, or at the first `violation` or `divergence`"),
            OPTION_VALUE("only", &given.only, "PATH", "replay just this actor and its descendants"),
            {"spec", '\0', POPT_ARG_STRING, &given.spec, OPTION_ONLY_ONCE,
             "check the replayed run against these specs", "FILE.vd"},
            OPTION_FLAG("json", &given.is_json,
                        "print one JSON object; the program's output goes to standard error"),
            POPT_TABLEEND,
        },
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run,
};
