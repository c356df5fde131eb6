/* Refuses a word of the command line, and says which one was probably meant. */
#ifndef TOOLS_CLI_MISSPELLING_H
#define TOOLS_CLI_MISSPELLING_H

#include "tools/cli/command.h"

/* Each returns VD_EXIT_BAD_INPUT. */

/* The first word is neither a subcommand nor one of the `others`, which are options without their
 * dashes. Both lists end with NULL. */
vd_exit_status refuse_command(const char *word, const struct command *const *commands,
                              const char *const *others);

/* `word` is as it was written, with its dashes and any `=VALUE`. */
vd_exit_status refuse_option(const struct command *command, const char *word);

/* `word`, which is NULL if none was given, is not among the `names` that the
 * option takes. Some of those may be NULL. */
vd_exit_status refuse_word(const struct command *command, const char *option, const char *word,
                           size_t length, const char *const *names, size_t name_count);

/* The same for the words that the option's row has between bars. */
vd_exit_status refuse_choice(const struct command *command, const char *option, const char *word);

#endif
