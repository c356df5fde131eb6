/* Loads specs, by themselves or with a Rebeca model, and says what is amiss with them. */
#ifndef TOOLS_CLI_SPEC_FILE_H
#define TOOLS_CLI_SPEC_FILE_H

#include "tools/cli/command.h"
#include "tools/rebeca/watch.h"

/* `--model`, for OPTION_TABLE. */
extern struct poptOption spec_file_options[];

/* Gives the model that was named, for model_free, or else NULL. False after saying why not. */
bool spec_file_model(struct model **model);

/* `model` may be NULL. False with a diagnostic. Either way, model_specs_close follows. */
bool spec_file_open(struct model_specs *specs, const struct model *model, const char *path,
                    struct text *error);

/* Warns if the file at `path` checks less than it seems to. */
void warn_of_specs(const struct unit *unit, const char *path);

#endif
