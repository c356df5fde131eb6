/* The options that `vedette test` and `vedette mutate` have in common. */
#ifndef TOOLS_CLI_SEARCH_OPTIONS_H
#define TOOLS_CLI_SEARCH_OPTIONS_H

#include "tools/cli/command.h"
#include "tools/explore/search.h"

/* For POPT_ARG_INCLUDE_TABLE. */
extern struct poptOption search_options[];

/* Each of these returns false after saying why. */

/* Fills in all but the bounds on schedules and time, and passes the spec on to the program. */
bool search_settings_make(struct search_settings *settings, const struct command *command,
                          const char *const *operands);

/* These leave `value` as it is if `text` is NULL. */
bool option_count(const struct command *command, const char *option, const char *text,
                  uint64_t least, uint64_t most, uint64_t *value);
bool option_duration(const struct command *command, const char *option, const char *text,
                     vd_duration least, vd_duration *value);

/* Sets a bit for the place in `names` of each word in a list with commas. Some names may be NULL.
 */
bool option_words(const struct command *command, const char *option, const char *const *lists,
                  const char *const *names, size_t name_count, unsigned *bits);

/* Says why a search could not go on. */
vd_exit_status complain_of_search(struct search *search);

#endif
