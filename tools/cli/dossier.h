/* A model of any kind, and what is asked of it: the operands `MODEL [FILE] [NAME]`, loaded. */
#ifndef TOOLS_CLI_DOSSIER_H
#define TOOLS_CLI_DOSSIER_H

#include "tools/cli/graph_file.h"
#include "tools/network/subject.h"
#include "tools/rebeca/subject.h"
#include "tools/requirements/selection.h"
#include "tools/verify/graph_subject.h"

/* For OPTION_TABLE: `-D`, `--internal` and the limits; and those with the options about deadlocks
 * and queues. */
extern struct poptOption graph_options[];
extern struct poptOption model_options[];

struct matter {
  struct subject *subject;
  struct network_subject *network; /* the same, if it is one */
  struct requirements requirements;
};

/* Its owner sets the first three, and zeroes the rest. It must not move. */
struct dossier {
  const struct command *command;
  struct effort *effort;
  enum purpose purpose;

  enum model_kind kind;
  bool allows_deadlock;
  ARRAY(struct matter) matters; /* only several networks of a file make several */
  struct rebeca_subject rebeca;
  struct graph_subject graph;
  struct aut_dialect dialect;
  char *path;
  struct unit *unit; /* the .vd file, or NULL */
};

/* As graph_file_read. Either way, dossier_close follows. */
vd_exit_status dossier_open(struct dossier *dossier, const char *const *operands);
void dossier_close(struct dossier *dossier);

bool has_definitions(void);

/* Complains of a `-D` that no model has used. Only PURPOSE_ONE_OF_TWO leaves this to the caller. */
vd_exit_status check_definitions_used(void);

/* Has a network built by levels, keeping what its requirements observe, or with none all that is
 * visible. False if the effort is cut. */
bool matter_condense(struct matter *matter, struct condensing how, struct effort *effort);

#endif
