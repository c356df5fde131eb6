/* Parses a subcommand's arguments, and runs it. */
#include <stdlib.h>

#include "tools/cli/help.h"
#include "tools/cli/misspelling.h"
#include "tools/cli/options.h"

static bool takes_string(const struct poptOption *option) {
  return (option->argInfo & POPT_ARG_MASK) == POPT_ARG_STRING;
}

/* Popt is to give each option's place, from 1. It would lose a string that it stored over. */
static struct option_list for_popt(struct option_list options) {
  for (size_t i = 0; i < options.count; i++) {
    options.items[i].val = (int)i + 1;
    if (takes_string(&options.items[i]))
      options.items[i].arg = NULL;
  }
  return options;
}

/* False if it may not be repeated, and was. */
static bool store_string(poptContext context, const struct poptOption *option) {
  char **value = option->arg;
  if (*value && option->val == OPTION_ONLY_ONCE)
    return false;
  free(*value);
  *value = poptGetOptArg(context);
  return true;
}

static vd_exit_status run_with_operands(const struct command *command,
                                        const char *const *operands) {
  size_t count = 0;
  while (operands && operands[count])
    count++;
  if (count < command->least_operands)
    return complain_of_usage(command, "too few arguments");
  if (count > command->most_operands)
    return complain_of_usage(command, "unexpected argument `%s`", operands[command->most_operands]);
  return command->run(operands ? operands : (const char *const[]){NULL});
}

static vd_exit_status parse_and_run(const struct command *command,
                                    const struct option_list *options, poptContext context) {
  enum { END_OF_OPTIONS = -1 };
  int place;
  while ((place = poptGetNextOpt(context)) > 0) {
    const struct poptOption *option = &options->items[place - 1];
    if ((size_t)place == options->count) {
      print_help(command);
      return VD_EXIT_PASS;
    }
    if (takes_string(option) && !store_string(context, option))
      return complain_of_usage(command, "--%s may be given only once; one file can import others",
                               option->longName);
  }
  if (place == POPT_ERROR_BADOPT)
    return refuse_option(command, poptBadOption(context, POPT_BADOPTION_NOALIAS));
  if (place != END_OF_OPTIONS)
    return complain_of_usage(command, "%s: %s", poptBadOption(context, POPT_BADOPTION_NOALIAS),
                             poptStrerror(place));
  return run_with_operands(command, poptGetArgs(context));
}

vd_exit_status command_run(const struct command *command, int count, const char **arguments) {
  const struct option_list options = all_options(command);
  const struct option_list table = for_popt(options);
  poptContext context = poptGetContext(NULL, count, arguments, table.items, POPT_CONTEXT_NO_EXEC);
  if (!context)
    return complain_of_memory();
  const vd_exit_status status = parse_and_run(command, &options, context);
  poptFreeContext(context);
  return status;
}
