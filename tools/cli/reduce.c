/* `vedette reduce`: the smallest graph that is equivalent to a given one. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/cli/graph_job.h"
#include "tools/cli/limit_options.h"
#include "tools/cli/misspelling.h"
#include "tools/draw/graphviz.h"
#include "tools/lts/refine/refine.h"
#include "tools/progress.h"
#include "tools/replace.h"
#include "tools/view/words.h"

static struct {
  char *equivalence;
  int keeps_divergence;
  int is_compositional;
  const char **hidden;
  char *output;
  int is_json;
} given;

struct sizes {
  state_index states;
  edge_index transitions;
};

struct job {
  enum equivalence equivalence;
  struct graph_job graphs;
  struct lts lts;
  struct sizes original;
};

static struct sizes sizes_of(const struct lts *lts) {
  return (struct sizes){lts->state_count, lts_edge_count(lts)};
}

/* These two return false after saying what is wrong. */

static bool choose_equivalence(enum equivalence *equivalence) {
  if (!given.equivalence || !equivalence_named(given.equivalence, equivalence))
    return !refuse_choice(&reduce_command, "--by", given.equivalence);
  if (given.keeps_divergence && *equivalence == EQUIVALENCE_WEAK)
    return !complain_of_usage(&reduce_command, "--divergence does not work with --by weak");
  if (given.keeps_divergence && *equivalence == EQUIVALENCE_BRANCHING)
    *equivalence = EQUIVALENCE_DIVERGENT_BRANCHING;
  return true;
}

static bool check_output(const char *const *inputs) {
  struct text error = {0};
  if (!given.output)
    return true;
  if (strcmp(given.output, "-") == 0)
    return !given.is_json || !complain_of_usage(&reduce_command, "with --json, -o takes a file");
  if (picture_format_of(given.output) != PICTURE_UNKNOWN)
    return !complain_of_usage(&reduce_command,
                              "-o writes .aut or .fc2; for a picture, pipe to `vedette draw -`");
  return spares_models(given.output, inputs) &&
         (can_replace_file(given.output, &error) || !complain_with(&error));
}

static vd_exit_status minimise(struct job *job) {
  job->original = sizes_of(&job->lts);
  const vd_exit_status status = graph_job_hide(&job->graphs, given.hidden, &job->lts);
  if (status != VD_EXIT_PASS)
    return status;
  (void)progress_begin_counting("steps", UINT64_MAX);
  const bool is_minimal =
      lts_minimise(&job->lts, job->equivalence, job->graphs.threads, &job->graphs.effort);
  progress_end();
  if (!is_minimal)
    return VD_EXIT_INCONCLUSIVE;
  return given.is_json && !given.output
             ? VD_EXIT_PASS
             : graph_file_write(given.output, &job->lts, &job->graphs.alphabet, job->graphs.dialect,
                                &job->graphs.effort);
}

static void print_sizes(FILE *out, struct sizes sizes) {
  (void)fprintf(out, "%" PRIu32 " state%s and %" PRIu32 " transition%s", sizes.states,
                plural(sizes.states), sizes.transitions, plural(sizes.transitions));
}

static vd_exit_status report_sizes(const struct job *job) {
  const struct sizes result = sizes_of(&job->lts);
  if (given.is_json)
    return conclude_in_json(json_pack("{s:s, s:I, s:I, s:{s:I, s:I}}", "verdict", "pass", "states",
                                      (json_int_t)result.states, "transitions",
                                      (json_int_t)result.transitions, "original", "states",
                                      (json_int_t)job->original.states, "transitions",
                                      (json_int_t)job->original.transitions),
                            VD_EXIT_PASS);
  FILE *out = names_file(given.output) ? stdout : stderr;
  if (fflush(stdout) == 0) {
    print_sizes(out, result);
    (void)fputs(", from ", out);
    print_sizes(out, job->original);
    (void)fputs("\n", out);
  }
  return VD_EXIT_PASS;
}

static vd_exit_status run(const char *const *operands) {
  struct job job = {0};
  if (!choose_equivalence(&job.equivalence) || !graph_job_open(&job.graphs, &reduce_command) ||
      !check_output(operands))
    return VD_EXIT_BAD_INPUT;
  const struct condensing how = {MIN(job.equivalence, EQUIVALENCE_BRANCHING),
                                 .threads = job.graphs.threads};
  vd_exit_status status = graph_job_read(&job.graphs, operands[0], PURPOSE_GRAPH,
                                         given.is_compositional ? &how : NULL, &job.lts);
  if (status == VD_EXIT_PASS)
    status = minimise(&job);
  if (status != VD_EXIT_BAD_INPUT)
    status = status == VD_EXIT_PASS ? report_sizes(&job)
                                    : report_cut(job.graphs.effort.cut, given.is_json);
  lts_free(&job.lts);
  alphabet_free(&job.graphs.alphabet);
  return status;
}

const struct command reduce_command = {
    .name = "reduce",
    .synopsis = "[OPTION...] FILE --by EQUIVALENCE",
    .summary = "minimise a graph by a bisimulation",
    .example = "vedette reduce protocol.aut --by branching -o small.aut",
    .options =
        (struct poptOption[]){
            OPTION_VALUE("by", &given.equivalence, "strong|branching|divbranching|weak",
                         "the equivalence to keep"),
            OPTION_FLAG("divergence", &given.keeps_divergence,
                        "with branching, keep endless internal runs"),
            OPTION_LIST("hide", &given.hidden, "NAME,...", "first make these actions internal"),
            OPTION_FLAG("compositional", &given.is_compositional,
                        "build a network by parts, minimising each"),
            {"output", 'o', POPT_ARG_STRING, &given.output, 0,
             "write to this file instead of standard output", "FILE"},
            OPTION_FLAG("json", &given.is_json, "print only the sizes, as one JSON object"),
            OPTION_TABLE(graph_options),
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
