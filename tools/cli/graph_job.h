/* The graph of a model of any kind, and what a subcommand needs to work on such graphs. Statuses
 * are as in graph_file.h. */
#ifndef TOOLS_CLI_GRAPH_JOB_H
#define TOOLS_CLI_GRAPH_JOB_H

#include "tools/cli/dossier.h"

/* It must not move. */
struct graph_job {
  const struct command *command;
  size_t threads;
  struct allowance allowance;
  struct effort effort;
  struct aut_dialect dialect;
  struct alphabet alphabet; /* of all its graphs */
};

/* False after saying what is wrong. Otherwise the caller frees `alphabet` in the end. */
bool graph_job_open(struct graph_job *job, const struct command *command);

/* With `how`, a network is built by levels, whose sizes go to standard error. Either way, lts_free
 * follows. */
vd_exit_status graph_job_read(struct graph_job *job, const char *path, enum purpose purpose,
                              const struct condensing *how, struct lts *lts);

/* The same from a dossier with PURPOSE_GRAPH: the model's graph, or the abstract system of the
 * abstraction that was named. */
vd_exit_status graph_job_unfold(struct graph_job *job, struct dossier *dossier, struct lts *lts);

/* Makes the actions in the lists internal. `lists` may be NULL. */
vd_exit_status graph_job_hide(struct graph_job *job, const char *const *lists, struct lts *lts);

#endif
