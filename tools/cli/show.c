/* `vedette show`: lists the events of a recorded trace, or its declarations. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "monitor/check/checker.h"
#include "tools/cli/command.h"
#include "tools/cli/trace_file.h"
#include "tools/progress.h"

static struct {
  int wants_declarations;
  int wants_times;
} options;

/* Prints a text and empties it. False if it is not whole, because memory ran out. */
static bool print_text(struct text *text) {
  if (text->failed)
    return false;
  progress_make_way(stdout);
  fputs(vd__text_string(text), stdout);
  vd__text_clear(text);
  return true;
}

static vd_exit_status show_declarations(const struct trace_file *trace) {
  struct text text = {0};
  vd__schema_print(&text, vd__reader_declarations(trace->reader)->schema, NULL);
  const bool is_printed = print_text(&text);
  vd__text_free(&text);
  return is_printed ? VD_EXIT_PASS : complain("out of memory");
}

/* The checker has no specs here, and only learns the actors' paths. */
static void learn_names(struct checker *checker, struct event *event) {
  struct checker_lane *lane = vd__checker_lane(checker, 0);
  (void)vd__check_event(lane, event);
  for (struct finding *finding; (finding = vd__checker_take_finding(lane)); free(finding))
    complain("warning: later actors may lack their paths: %s", finding->report.message);
}

static void describe_event(struct text *line, struct checker *checker, struct event *event) {
  learn_names(checker, event);
  vd__text_printf(line, "%6" PRIu64 "  ", event->number);
  vd__print_event(line, event, vd__checker_namer(checker));
  vd__text_add(line, "\n");
}

static void describe_tick(struct text *line, instant time) {
  vd__text_printf(line, "%6s  tick %" PRId64 ".%06" PRId64 "s\n", "", time / VD_SECONDS(1),
                  time % VD_SECONDS(1) / VD_MICROSECONDS(1));
}

static vd_exit_status list_events(struct trace_file *trace, struct checker *checker,
                                  struct text *line) {
  enum reader_status status;
  for (struct event event; (status = vd__reader_next(trace->reader, &event)) == READER_EVENT;) {
    if (event.verb != VERB_TICK)
      describe_event(line, checker, &event);
    else if (options.wants_times)
      describe_tick(line, event.time);
    if (!print_text(line))
      return complain("out of memory");
    if (ferror(stdout))
      return VD_EXIT_BAD_INPUT; /* main says why */
  }
  if (status == READER_CUT)
    printf("the trace is cut: %s\n", vd__reader_why_cut(trace->reader));
  return status == READER_FAILED ? complain_with(&trace->error) : VD_EXIT_PASS;
}

static vd_exit_status show_events(struct trace_file *trace) {
  struct checker *checker = vd__checker_create(vd__reader_declarations(trace->reader),
                                               (struct checker_options){.lane_count = 1});
  if (!checker)
    return complain("out of memory");
  struct text line = {0};
  const vd_exit_status status = list_events(trace, checker, &line);
  vd__text_free(&line);
  vd__checker_free(checker);
  return status;
}

static vd_exit_status run(const char *const *operands) {
  struct trace_file trace;
  if (!trace_file_open(&trace, operands[0], NULL))
    return VD_EXIT_BAD_INPUT;
  const vd_exit_status status =
      options.wants_declarations ? show_declarations(&trace) : show_events(&trace);
  trace_file_close(&trace);
  return status;
}

const struct command show_command = {
    .name = "show",
    .synopsis = "[--times] [--declarations] TRACE",
    .summary = "list the events of a recorded run; a TRACE of - is standard input",
    .example = "vedette show run.vdt",
    .options =
        (struct poptOption[]){
            {"times", '\0', POPT_ARG_NONE, &options.wants_times, 0,
             "also list the ticks of the clock between the events", NULL},
            {"declarations", '\0', POPT_ARG_NONE, &options.wants_declarations, 0,
             "print the program's declarations instead", NULL},
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
