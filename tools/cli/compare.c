/* `vedette compare`: whether two graphs are equivalent, or one refines the other. */
#include "tools/lts/compare/compare.h"

#include <stdlib.h>
#include <string.h>

#include "tools/cli/graph_job.h"
#include "tools/cli/limit_options.h"
#include "tools/cli/misspelling.h"
#include "tools/lts/action.h"
#include "tools/progress.h"
#include "tools/view/json.h"
#include "tools/view/words.h"

/* Of a trace on a terminal, from each end. */
enum { SHOWN_STEPS = 50 };

static struct {
  char *relation;
  int keeps_divergence;
  const char **hidden;
  int is_json;
} given;

static const struct criterion {
  const char *name;
  struct relation relation;
  const char *adjective; /* of the first graph, before the second */
} criteria[] = {
    {"strong", {RELATION_BISIMULATION, EQUIVALENCE_STRONG}, "strongly bisimilar to"},
    {"branching", {RELATION_BISIMULATION, EQUIVALENCE_BRANCHING}, "branching bisimilar to"},
    {"divbranching",
     {RELATION_BISIMULATION, EQUIVALENCE_DIVERGENT_BRANCHING},
     "branching bisimilar, with divergence, to"},
    {"weak", {RELATION_BISIMULATION, EQUIVALENCE_WEAK}, "weakly bisimilar to"},
    {"simulation", {RELATION_SIMULATION, EQUIVALENCE_STRONG}, "simulated by"},
    {"weak-simulation", {RELATION_SIMULATION, EQUIVALENCE_WEAK}, "weakly simulated by"},
    {"traces", {RELATION_TRACES, EQUIVALENCE_WEAK}, "within the traces of"},
};

struct job {
  const char *const *paths;
  const struct criterion *criterion;
  struct graph_job graphs;
  struct lts systems[2];
  struct comparison comparison;
};

/* NULL after saying what is wrong. */
static const struct criterion *choose_criterion(void) {
  const char *name = given.relation ? given.relation : "";
  if (strcmp(name, "trace") == 0 || strcmp(name, "trace-inclusion") == 0)
    name = "traces";
  if (given.keeps_divergence && strcmp(name, "branching") == 0)
    name = "divbranching";
  const struct criterion *criterion = criteria;
  while (criterion < criteria + COUNT_OF(criteria) && strcmp(criterion->name, name) != 0)
    criterion++;
  if (criterion == criteria + COUNT_OF(criteria))
    refuse_choice(&compare_command, "--by", given.relation);
  else if (given.keeps_divergence && criterion->relation.equivalence == EQUIVALENCE_WEAK)
    complain_of_usage(&compare_command, "--divergence does not work with --by %s", name);
  else
    return criterion;
  return NULL;
}

/* An .aut file has single quotes where the model that it came from has double ones. */
static bool unify_quotes(struct job *job, struct lts *lts) {
  const label_id count = alphabet_size(&job->graphs.alphabet);
  label_id *twins = effort_allocate(&job->graphs.effort, count, sizeof *twins);
  struct text text = {0};
  for (label_id label = 1; twins && !text.failed && label < count; label++) {
    vd__text_clear(&text);
    action_requote(&text, alphabet_spell(&job->graphs.alphabet, label));
    const label_id twin = alphabet_find(&job->graphs.alphabet, vd__text_string(&text), text.length);
    twins[label] = twin == NO_LABEL ? label : twin;
  }
  const bool is_well = twins && effort_got_memory(&job->graphs.effort, !text.failed);
  for (edge_index i = 0; is_well && i < lts_edge_count(lts); i++)
    lts->edges[i].label = twins[lts->edges[i].label];
  lts->label_count = count;
  vd__text_free(&text);
  free(twins);
  return is_well;
}

static bool is_aut(const char *path) {
  return model_kind_of(path, MODEL_GRAPH) == MODEL_GRAPH && !names_fc2(path);
}

static vd_exit_status load(struct job *job) {
  for (size_t i = 0; i < 2; i++) {
    const vd_exit_status status =
        graph_job_read(&job->graphs, job->paths[i], PURPOSE_ONE_OF_TWO, NULL, &job->systems[i]);
    if (status != VD_EXIT_PASS)
      return status;
  }
  for (size_t i = 0; i < 2; i++)
    if (!is_aut(job->paths[i]) && is_aut(job->paths[1 - i]) && !unify_quotes(job, &job->systems[i]))
      return VD_EXIT_INCONCLUSIVE;
  return check_definitions_used();
}

static vd_exit_status compare(struct job *job) {
  vd_exit_status status = load(job);
  for (size_t i = 0; status == VD_EXIT_PASS && i < 2; i++)
    status = graph_job_hide(&job->graphs, given.hidden, &job->systems[i]);
  if (status != VD_EXIT_PASS)
    return status;
  (void)progress_begin_counting("steps", UINT64_MAX);
  const bool is_known = lts_compare(job->systems, &job->graphs.alphabet, job->criterion->relation,
                                    job->graphs.threads, &job->graphs.effort, &job->comparison);
  progress_end();
  if (!is_known)
    return VD_EXIT_INCONCLUSIVE;
  return job->comparison.is_related ? VD_EXIT_PASS : VD_EXIT_VIOLATION;
}

static void word_verdict(struct text *out, const struct job *job) {
  const struct comparison *comparison = &job->comparison;
  const char *owner = input_name(job->paths[comparison->owner]);
  const char *other = input_name(job->paths[1 - comparison->owner]);
  vd__text_printf(out, "%s is %s%s %s", input_name(job->paths[0]),
                  comparison->is_related ? "" : "not ", job->criterion->adjective,
                  input_name(job->paths[1]));
  if (comparison->trace.count > 0)
    vd__text_printf(out, ": %s has this trace, and %s cannot take its last step", owner, other);
  else if (comparison->formula.length > 0)
    vd__text_printf(out, ": this is true of %s, and false of %s", owner, other);
  else if (!comparison->is_related)
    vd__text_add(out, ": no trace or formula that shows it was found within the limits");
}

static void word_reason(struct text *out, const struct job *job) {
  const label_array *trace = &job->comparison.trace;
  for (size_t i = 0; i < trace->count; i++) {
    if (i == SHOWN_STEPS && trace->count - i > SHOWN_STEPS + 1) {
      vd__text_printf(out, "      … %zu steps, which --json lists\n",
                      trace->count - i - SHOWN_STEPS);
      i = trace->count - SHOWN_STEPS;
    }
    const char *label = alphabet_spell(&job->graphs.alphabet, trace->items[i]);
    vd__text_printf(out, "%4zu  ", i + 1);
    vd__text_escape(out, label, strlen(label));
    vd__text_add(out, "\n");
  }
  if (job->comparison.formula.length > 0)
    vd__text_printf(out, "  %s\n", job->comparison.formula.bytes);
}

static json_t *violation_to_json(const struct job *job, const char *message) {
  const struct comparison *comparison = &job->comparison;
  const bool has_trace = comparison->trace.count > 0;
  const bool has_formula = comparison->formula.length > 0;
  json_t *violation =
      json_pack("{s:s, s:s, s:o, s:I}", "spec", job->criterion->name, "kind",
                has_trace     ? "trace"
                : has_formula ? "formula"
                              : "unexplained",
                "message", json_from_text(message), "event", (json_int_t)comparison->trace.count);
  if (!has_trace && !has_formula)
    return violation;
  violation =
      json_with(violation, "holds_in", json_from_text(input_name(job->paths[comparison->owner])));
  if (has_formula)
    return json_with(violation, "formula", json_from_text(comparison->formula.bytes));
  json_t *trace = json_array();
  for (size_t i = 0; i < comparison->trace.count; i++)
    trace = json_extend(
        trace, json_from_text(alphabet_spell(&job->graphs.alphabet, comparison->trace.items[i])));
  return json_with(violation, "trace", trace);
}

static vd_exit_status report_in_json(const struct job *job, vd_exit_status verdict,
                                     const struct text *message) {
  json_t *violations = json_array();
  if (verdict == VD_EXIT_VIOLATION)
    violations = json_extend(violations, violation_to_json(job, message->bytes));
  return conclude_in_json(
      json_pack("{s:s, s:o}", "verdict", verdict_name(verdict), "violations", violations), verdict);
}

static vd_exit_status report_in_text(const struct job *job, vd_exit_status verdict,
                                     const struct text *message) {
  struct text text = {0};
  vd__text_printf(&text, "%s: ", verdict_name(verdict));
  vd__text_escape(&text, message->bytes, message->length);
  vd__text_add(&text, "\n");
  word_reason(&text, job);
  return conclude_in_text(&text, verdict);
}

static vd_exit_status report(const struct job *job, vd_exit_status verdict) {
  struct text message = {0};
  word_verdict(&message, job);
  const vd_exit_status status =
      message.failed ? complain_of_memory()
                     : (given.is_json ? report_in_json : report_in_text)(job, verdict, &message);
  vd__text_free(&message);
  return status;
}

static vd_exit_status run(const char *const *operands) {
  struct job job = {operands, .criterion = choose_criterion()};
  if (!job.criterion || !graph_job_open(&job.graphs, &compare_command))
    return VD_EXIT_BAD_INPUT;
  if (strcmp(operands[0], "-") == 0 && strcmp(operands[1], "-") == 0)
    return complain_of_usage(&compare_command, "only one graph can come from standard input");
  vd_exit_status status = compare(&job);
  if (status != VD_EXIT_BAD_INPUT)
    status = status == VD_EXIT_INCONCLUSIVE ? report_cut(job.graphs.effort.cut, given.is_json)
                                            : report(&job, status);
  lts_free(&job.systems[0]);
  lts_free(&job.systems[1]);
  alphabet_free(&job.graphs.alphabet);
  comparison_free(&job.comparison);
  return status;
}

const struct command compare_command = {
    .name = "compare",
    .synopsis = "[OPTION...] A B --by RELATION",
    .summary = "decide whether two graphs are equivalent, or the first refines the second",
    .example = "vedette compare protocol.aut service.aut --by branching",
    .options =
        (struct poptOption[]){
            OPTION_VALUE("by", &given.relation,
                         "strong|branching|divbranching|weak|simulation|weak-simulation|traces",
                         "the relation to decide"),
            OPTION_FLAG("divergence", &given.keeps_divergence,
                        "with branching, tell endless internal runs apart"),
            OPTION_LIST("hide", &given.hidden, "NAME,...",
                        "first make these actions internal in both"),
            OPTION_FLAG("json", &given.is_json, "print one JSON object"),
            OPTION_TABLE(graph_options),
            POPT_TABLEEND,
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
