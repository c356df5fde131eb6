/* `vedette show`: presents the events of a recorded trace, or some of them, through a view. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/size.h"
#include "tools/cli/command.h"
#include "tools/cli/misspelling.h"
#include "tools/cli/show_page.h"
#include "tools/interruption.h"
#include "tools/out_of_memory.h"
#include "tools/replace.h"
#include "tools/show/causes.h"
#include "tools/show/export.h"
#include "tools/show/listing.h"
#include "tools/show/mermaid.h"
#include "tools/show/pass.h"
#include "tools/show/perfetto.h"
#include "tools/show/statistics.h"

static struct {
  const char **actors;
  const char **components;
  const char **messages;
  char *range;
  char *causes;
  char *output;
  char *format;
  struct page_request page;
  int is_html;
  int is_json;
  int wants_statistics;
  int wants_declarations;
  int wants_times;
} given;

/* One run of the command. */
struct job {
  const char *path;
  struct show_view *view; /* NULL for a page */
  struct selection selection;
  uint64_t effect; /* the event whose causes are wanted, or 0 */
  struct event_set causes;
  struct text error;
};

/* A function here that returns false has said why, or has appended that to the job's `error`. */

static struct show_view *make_text_view(const struct job *job) {
  (void)job;
  if (given.wants_statistics)
    return statistics_view(given.is_json);
  if (given.wants_declarations)
    return given.is_json ? json_declarations_view() : declarations_view();
  return (given.is_json ? json_listing_view : listing_view)(given.wants_times);
}

static struct show_view *make_export_view(const struct job *job) {
  (void)job;
  return export_view();
}

static struct show_view *make_mermaid_view(const struct job *job) {
  (void)job;
  return mermaid_view();
}

static struct show_view *make_perfetto_view(const struct job *job) {
  return perfetto_view(MIN(job->selection.last, job->effect ? job->effect : UINT64_MAX));
}

static const struct format {
  const char *name;
  const char *extension; /* of an output file that implies it, or NULL */
  struct show_view *(*make_view)(const struct job *job); /* NULL for a page */
} formats[] = {
    {"text", NULL, make_text_view},         {"html", ".html", NULL},
    {"jsonl", ".jsonl", make_export_view},  {"mermaid", ".mmd", make_mermaid_view},
    {"perfetto", NULL, make_perfetto_view},
};

/* The option that only the text format takes, or NULL. */
static const char *text_option(void) {
  return given.wants_statistics     ? "--stats"
         : given.wants_declarations ? "--declarations"
         : given.is_json            ? "--json"
                                    : NULL;
}

/* NULL if --format names none. */
static const struct format *chosen_format(void) {
  const char *extension = given.output && !text_option() ? strrchr(given.output, '.') : NULL;
  const char *name = given.is_html ? "html" : given.format;
  for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
    const char *word = name ? name : extension;
    const char *wanted = name ? format->name : format->extension;
    if (word && wanted && strcasecmp(word, wanted) == 0)
      return format;
  }
  return name ? NULL : &formats[0];
}

static bool refuse_together(const char *one, const char *other) {
  complain_of_usage(&show_command, "%s cannot be combined with %s", one, other);
  return false;
}

static bool choose_view(struct job *job) {
  if (given.is_html && given.format && strcasecmp(given.format, "html") != 0)
    return refuse_together("--html", "--format");
  const struct format *format = chosen_format();
  if (!format)
    return !refuse_choice(&show_command, "--format", given.format);
  if (format != &formats[0] && text_option())
    return refuse_together(text_option(), format->name);
  if (given.wants_declarations && given.wants_statistics)
    return refuse_together("--declarations", "--stats");
  if (given.wants_declarations && (job->effect || selection_is_partial(&job->selection)))
    return refuse_together("--declarations", "a filter");
  if (!format->make_view)
    return true;
  if (given.page.spec_path || given.page.most_events) {
    complain_of_usage(&show_command, "--spec and --max-events are only for --html");
    return false;
  }
  job->view = format->make_view(job);
  return job->view || fail_for_memory(&job->error);
}

static bool choose_events(struct job *job) {
  struct selection *selection = &job->selection;
  selection->message_names = given.messages;
  if (given.causes && (!vd__count_parse(given.causes, &job->effect) || job->effect == 0)) {
    complain("--causes takes the number of an event, from 1, not `%s`", given.causes);
    return false;
  }
  return selection_add_paths(selection, given.actors, false, &job->error) &&
         selection_add_paths(selection, given.components, true, &job->error) &&
         (!given.range || selection_set_range(selection, given.range, &job->error));
}

static bool find_causes(struct job *job, FILE *out) {
  const bool is_found =
      show_pass_and_free(job->path, NULL, causes_view(job->effect, &job->causes), out, &job->error);
  job->selection.among = &job->causes;
  job->selection.last = MIN(job->selection.last, job->effect);
  return is_found;
}

static bool show(struct job *job, FILE *out) {
  struct show_view *survey = job->view ? job->view->survey : NULL;
  if ((survey || job->effect || !job->view) && !input_make_rereadable(&job->path))
    return false;
  if (job->effect && !find_causes(job, out))
    return false;
  if (!job->view)
    return show_page(job->path, &given.page, &job->selection, out, &job->error);
  return (!survey || show_pass(job->path, NULL, survey, out, &job->error)) &&
         show_pass(job->path, &job->selection, job->view, out, &job->error);
}

/* The output has the trace's payloads, so nobody may read it who could not read those. */
static void keep_private(const char *trace) {
  struct stat status;
  const mode_t others = S_IRWXG | S_IRWXO;
  const mode_t barred = stat(trace, &status) == 0 ? ~status.st_mode & others : others;
  umask(umask(others) | barred);
}

static vd_exit_status show_on_standard_output(struct job *job) {
  const bool is_shown = show(job, stdout);
  if (!was_interrupted() || (!is_shown && (job->error.length > 0 || ferror(stdout))))
    return is_shown ? VD_EXIT_PASS : VD_EXIT_BAD_INPUT;
  if (is_shown)
    return VD_EXIT_INCONCLUSIVE;
  const char *reason = "the reading was interrupted before the trace began";
  if (given.is_json)
    return conclude_in_json(
        json_pack("{s:s, s:i, s:s}", "verdict", "inconclusive", "events", 0, "cut", reason),
        VD_EXIT_INCONCLUSIVE);
  complain("inconclusive: %s", reason);
  return VD_EXIT_INCONCLUSIVE;
}

static FILE *open_output(struct job *job, const char *path) {
  const char *role = is_same_file(path, job->path) ? "it is the trace"
                     : given.page.spec_path && is_same_file(path, given.page.spec_path)
                         ? "it is the spec"
                         : NULL;
  if (role) {
    fail_to_write(&job->error, path, role);
    return NULL;
  }
  keep_private(job->path);
  return replacement_open(path, &job->error);
}

/* To Make, and to anyone who does not read its end, a file that is cut would pass for whole. */
static vd_exit_status show_in_file(struct job *job, const char *path) {
  FILE *out = open_output(job, path);
  if (!out)
    return VD_EXIT_BAD_INPUT;
  const bool is_shown = show(job, out);
  const bool is_interrupted = was_interrupted();
  if (!replacement_close(out, path, is_shown && !is_interrupted, &job->error))
    return VD_EXIT_BAD_INPUT;
  if (!is_interrupted)
    return is_shown ? VD_EXIT_PASS : VD_EXIT_BAD_INPUT;
  return report_unwritten(path);
}

static vd_exit_status run(const char *const *operands) {
  struct job job = {.path = operands[0], .selection.last = UINT64_MAX};
  vd_exit_status status = VD_EXIT_BAD_INPUT;
  catch_interruptions();
  if (choose_events(&job) && choose_view(&job))
    status =
        names_file(given.output) ? show_in_file(&job, given.output) : show_on_standard_output(&job);
  if (job.error.length > 0)
    complain_with(&job.error);
  if (job.view)
    job.view->free(job.view);
  selection_free(&job.selection);
  free(job.causes.words);
  return status;
}

const struct command show_command = {
    .name = "show",
    .synopsis = "[OPTION...] TRACE",
    .summary = "list, filter or export a recorded run; a TRACE of - is standard input",
    .example = "vedette show run.vdt",
    .further_examples = "  vedette show run.vdt --actor /alice --message withdraw\n"
                        "  vedette show run.vdt --causes 10 --format mermaid\n"
                        "  vedette show run.vdt --html --spec bank.vd -o run.html\n"
                        "  vedette show run.vdt --format jsonl -o run.jsonl\n",
    .options =
        (struct poptOption[]){
            OPTION_LIST("actor", &given.actors, "PATH",
                        "only events from or to this actor; may be repeated"),
            OPTION_LIST("component", &given.components, "PATH",
                        "the same for an actor and all below it"),
            OPTION_LIST("message", &given.messages, "NAME",
                        "only events of this message, or CLASS.NAME; may be repeated"),
            OPTION_VALUE("range", &given.range, "FIRST..LAST",
                         "only events with these numbers; either end may be left out"),
            OPTION_VALUE("causes", &given.causes, "EVENT", "only this event and its causal past"),
            OPTION_FLAG("stats", &given.wants_statistics,
                        "count the events instead of listing them"),
            OPTION_FLAG("json", &given.is_json, "print one JSON object"),
            OPTION_VALUE("format", &given.format, "text|jsonl|mermaid|perfetto|html",
                         "the format to write"),
            OPTION_FLAG("html", &given.is_html,
                        "write a page with a sequence diagram; the same as --format html"),
            {"spec", '\0', POPT_ARG_STRING, &given.page.spec_path, OPTION_ONLY_ONCE,
             "mark the violations of these specs on the page", "FILE.vd"},
            OPTION_VALUE("max-events", &given.page.most_events, "N",
                         "the most that the page holds; 100000 by default"),
            {"output", 'o', POPT_ARG_STRING, &given.output, 0,
             "write to this file instead of standard output", "FILE"},
            OPTION_FLAG("times", &given.wants_times,
                        "also list the ticks of the clock between the events"),
            OPTION_FLAG("declarations", &given.wants_declarations,
                        "print the program's declarations instead"),
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
