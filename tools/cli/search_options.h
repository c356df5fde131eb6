/* The options that `vedette test` and `vedette mutate` have in common. */
#ifndef TOOLS_CLI_SEARCH_OPTIONS_H
#define TOOLS_CLI_SEARCH_OPTIONS_H

#include "tools/cli/option_values.h"
#include "tools/explore/search.h"

/* For OPTION_TABLE. */
extern struct poptOption search_options[];

/* Fills in all but the bounds on schedules and time, and passes the spec on to the program.
 * Ctrl-C now ends a search. False after saying why not. */
bool search_settings_make(struct search_settings *settings, const struct command *command,
                          const char *const *operands);

/* Says why a search could not go on. */
vd_exit_status complain_of_search(struct search *search);

#endif
