/* Reads the values of options. Each function leaves its result as it is if the option was not
 * given, and returns false after saying what is wrong. */
#ifndef TOOLS_CLI_OPTION_VALUES_H
#define TOOLS_CLI_OPTION_VALUES_H

#include "tools/cli/command.h"
#include "vedette/types.h"

bool option_count(const struct command *command, const char *option, const char *text,
                  uint64_t least, uint64_t most, uint64_t *value);
bool option_duration(const struct command *command, const char *option, const char *text,
                     vd_duration least, vd_duration *value);

bool option_memory(const struct command *command, const char *option, const char *text,
                   uint64_t *bytes);

/* Sets a bit for the place in `names` of each word in a list with commas. Some names may be NULL.
 */
bool option_words(const struct command *command, const char *option, const char *const *lists,
                  const char *const *names, size_t name_count, unsigned *bits);

/* Whether a trace can be created there. It is asked before a search, so that no finding is lost. */
bool option_new_trace(const char *path);

#endif
