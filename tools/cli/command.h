/* What a subcommand of `vedette` is, and what all of them do. */
#ifndef TOOLS_CLI_COMMAND_H
#define TOOLS_CLI_COMMAND_H

#include <jansson.h>
#include <popt.h>

#include "tools/complaint.h"
#include "tools/input/path.h"

/* Rows for a table of options, which may also have popt's own. Each stores through its `arg`. What
 * an option `takes` says what to complete: FILE, FILE.EXTENSION, DIR or words between bars, with
 * ",..." after it for a list. */
#define OPTION_FLAG(name, flag, help) \
  { name, '\0', POPT_ARG_NONE, flag, 0, help, NULL }
#define OPTION_VALUE(name, value, takes, help) \
  { name, '\0', POPT_ARG_STRING, value, 0, help, takes }
#define OPTION_LIST(name, values, takes, help) \
  { name, '\0', POPT_ARG_ARGV, values, 0, help, takes }
#define OPTION_TABLE(table) \
  { NULL, '\0', POPT_ARG_INCLUDE_TABLE, table, 0, NULL, NULL }

/* Another name for an option, which works but is not shown. */
#define OPTION_ALIAS(name, value) \
  { name, '\0', POPT_ARG_STRING | POPT_ARGFLAG_DOC_HIDDEN, value, 0, NULL, NULL }

/* For an option's `val`, which is otherwise 0. The last of an option that is repeated counts, but
 * where that would leave something unchecked, it is refused. */
enum { OPTION_ONLY_ONCE = 1 };

struct command {
  const char *name;
  const char *synopsis;         /* what follows the name: "FILE.vd -o DIR" */
  const char *summary;          /* one line, with no capital and no full stop */
  const char *example;          /* a whole command line */
  const char *further_examples; /* indented lines for the command's own help, or NULL */
  struct poptOption *options;
  size_t least_operands;
  size_t most_operands;

  /* `operands` ends with NULL. Whether standard output could be written is checked afterwards. */
  vd_exit_status (*run)(const char *const *operands);
};

extern const struct command gen_command;
extern const struct command lint_command;
extern const struct command check_command;
extern const struct command show_command;
extern const struct command replay_command;
extern const struct command fetch_command;
extern const struct command ship_command;
extern const struct command test_command;
extern const struct command mutate_command;
extern const struct command verify_command;
extern const struct command export_command;
extern const struct command prove_command;
extern const struct command reduce_command;
extern const struct command compare_command;
extern const struct command draw_command;

/* Parses what follows the subcommand's name, which is `arguments[0]`, and runs it. */
vd_exit_status command_run(const struct command *command, int count, const char **arguments);

/* False for NULL and "-", which are standard output. */
bool names_file(const char *output);

/* Says that an interruption came before the file was whole, and returns VD_EXIT_INCONCLUSIVE. */
vd_exit_status report_unwritten(const char *output);

/* Each prints a result, releases it, and returns the verdict, unless it lacked memory. */
vd_exit_status conclude_in_json(json_t *object, vd_exit_status verdict);
vd_exit_status conclude_in_text(struct text *report, vd_exit_status verdict);

/* As complain, followed by the command's synopsis. */
vd_exit_status complain_of_usage(const struct command *command, const char *format, ...)
    PRINTF_LIKE(2, 3);

#endif
