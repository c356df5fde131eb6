/* Reads a graph, or unfolds a model into one. */
#include "tools/cli/graph_job.h"

#include <assert.h>

#include "tools/cli/limit_options.h"
#include "tools/lts/hiding.h"
#include "tools/requirements/abstract_system.h"
#include "tools/verify/report.h"
#include "tools/verify/unfold.h"

bool graph_job_open(struct graph_job *job, const struct command *command) {
  *job = (struct graph_job){command, .effort.allowance = &job->allowance};
  return dialect_choose(command, &job->dialect) &&
         limits_choose(command, &job->threads, &job->allowance);
}

/* A graph with steps missing may still be looked at, but no relation can be decided on it. */
static vd_exit_status note_failures(struct dossier *dossier) {
  const bool needs_all = dossier->purpose == PURPOSE_ONE_OF_TWO;
  (void)complain("%ssteps that fail have no edges; `vedette verify %s` shows them",
                 needs_all ? "" : "warning: ", dossier->path);
  return effort_needs(dossier->effort, !needs_all, CUT_FAILURE) ? VD_EXIT_PASS
                                                                : VD_EXIT_INCONCLUSIVE;
}

vd_exit_status graph_job_unfold(struct graph_job *job, struct dossier *dossier, struct lts *lts) {
  const struct matter *matter = &dossier->matters.items[0];
  struct text notes = {0};
  bool has_failures;
  vd_exit_status status = subject_unfold(matter->subject, job->threads, dossier->effort, lts,
                                         &job->alphabet, &notes, &has_failures);
  if (notes.length > 0)
    (void)complain_with(&notes);
  if (status == VD_EXIT_PASS && has_failures)
    status = note_failures(dossier);
  if (status != VD_EXIT_PASS || matter->requirements.list.count == 0)
    return status;
  const struct instantiation *observers = matter->requirements.list.items[0].observers;
  if (observers->parties.count > 1)
    return complain("give each parameter of `%s` one value, with -D NAME=VALUE", observers->name);
  if (abstract_system_make(lts, &job->alphabet, &observers->parties.items[0].process->locals,
                           dossier->effort, &notes))
    return VD_EXIT_PASS;
  return fail_or_give_up(dossier->effort, &notes);
}

static vd_exit_status build_by_levels(struct dossier *dossier, struct condensing how) {
  struct matter *matter = &dossier->matters.items[0];
  struct text table = {0};
  const bool is_built = matter_condense(matter, how, dossier->effort);
  levels_print(&table, &matter->network->condensate.levels);
  (void)fputs(vd__text_string(&table), stderr);
  vd__text_free(&table);
  return is_built ? VD_EXIT_PASS : VD_EXIT_INCONCLUSIVE;
}

vd_exit_status graph_job_read(struct graph_job *job, const char *path, enum purpose purpose,
                              const struct condensing *how, struct lts *lts) {
  const enum model_kind kind = model_kind_of(path, MODEL_GRAPH);
  *lts = (struct lts){0};
  if (how && kind != MODEL_NETWORK)
    return complain_of_usage(job->command, "--compositional is only for networks");
  if (kind == MODEL_GRAPH && has_definitions() && purpose == PURPOSE_GRAPH)
    return complain_of_usage(job->command, "a graph has nothing for -D to set");
  if (kind == MODEL_GRAPH)
    return graph_file_read(path, lts, &job->alphabet, &job->dialect, &job->effort);
  struct dossier dossier = {job->command, &job->effort, .purpose = purpose};
  vd_exit_status status = dossier_open(&dossier, (const char *const[]){path, NULL});
  assert(status != VD_EXIT_PASS || dossier.matters.items);
  if (status == VD_EXIT_PASS && how)
    status = build_by_levels(&dossier, *how);
  if (status == VD_EXIT_PASS)
    status = graph_job_unfold(job, &dossier, lts);
  dossier_close(&dossier);
  return status;
}

vd_exit_status graph_job_hide(struct graph_job *job, const char *const *lists, struct lts *lts) {
  struct text error = {0};
  return !lists || lts_hide(lts, &job->alphabet, lists, &job->effort, &error)
             ? VD_EXIT_PASS
             : fail_or_give_up(&job->effort, &error);
}
