/* The options of a subcommand as one list, which parsing, help, the manual page and completion
 * all read. */
#ifndef TOOLS_CLI_OPTIONS_H
#define TOOLS_CLI_OPTIONS_H

#include "tools/cli/command.h"

enum { MOST_OPTIONS = 40 };

/* With the tables that they include in place. The last is --help, and a zeroed one follows it. */
struct option_list {
  struct poptOption items[MOST_OPTIONS + 1];
  size_t count;
};

struct option_list all_options(const struct command *command);
struct option_list shown_options(const struct command *command);

#endif
