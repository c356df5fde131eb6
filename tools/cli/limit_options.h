/* The options that bound a search: its threads, its time and its memory. */
#ifndef TOOLS_CLI_LIMIT_OPTIONS_H
#define TOOLS_CLI_LIMIT_OPTIONS_H

#include "tools/cli/command.h"
#include "tools/lts/allowance.h"

/* For OPTION_TABLE: all of them, and those for a search on one thread. */
extern struct poptOption limit_options[];
extern struct poptOption allowance_options[];

/* The time runs from now, and Ctrl-C ends it. False after saying what is wrong. */
bool limits_choose(const struct command *command, size_t *threads, struct allowance *allowance);

/* Says that the work is inconclusive, and why. */
vd_exit_status report_cut(enum cut cut, bool is_json);

#endif
