/* The options that `vedette verify` and `vedette export` have in common. */
#ifndef TOOLS_CLI_MODEL_OPTIONS_H
#define TOOLS_CLI_MODEL_OPTIONS_H

#include "tools/cli/command.h"
#include "tools/rebeca/verdicts.h"

/* For POPT_ARG_INCLUDE_TABLE. */
extern struct poptOption model_options[];

/* A model, ready to explore. */
struct subject {
  struct model *model;
  struct system system;
  struct verification_options options;
};

/* Loads MODEL [PROPERTY]. False after saying why not. Either way, subject_close follows. */
bool subject_open(struct subject *subject, const struct command *command,
                  const char *const *operands);
void subject_close(struct subject *subject);

#endif
