/* The `vedette` command: finds the subcommand, and makes sure that its output was written. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tools/cli/help.h"
#include "tools/cli/misspelling.h"

/* In the order of the help. Each is declared in command.h, and defined in a file of its name. */
static const struct command *const commands[] = {
    &gen_command,     &lint_command,   &check_command,  &show_command,
    &replay_command,  &fetch_command,  &ship_command,   &test_command,
    &mutate_command,  &verify_command, &export_command, &reduce_command,
    &compare_command, &prove_command,  &draw_command,   NULL,
};

static const struct command *find_command(const char *name) {
  const struct command *const *command = commands;
  while (*command && strcmp((*command)->name, name) != 0)
    command++;
  return *command;
}

static bool is_help(const char *word) {
  return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

/* False if the word asks for none of these. */
static bool answer_about_self(const char *word) {
  if (is_help(word))
    print_overview(stdout, commands);
  else if (strcmp(word, "--version") == 0)
    puts("vedette " VEDETTE_VERSION);
  else if (strcmp(word, "--man-page") == 0)
    print_man_page(commands);
  else if (strcmp(word, "--bash-completion") == 0)
    print_completion(commands);
  else
    return false;
  return true;
}

static vd_exit_status dispatch(int count, const char **arguments) {
  if (count <= 0) {
    print_overview(stderr, commands);
    return VD_EXIT_BAD_INPUT;
  }
  const bool wants_help = is_help(arguments[0]);
  const char *word = arguments[wants_help && count > 1];
  if (answer_about_self(word))
    return VD_EXIT_PASS;
  const struct command *command = find_command(word);
  if (!command)
    return refuse_command(
        word, commands,
        (const char *const[]){"help", "version", "man-page", "bash-completion", NULL});
  if (!wants_help)
    return command_run(command, count, arguments);
  print_help(command);
  return VD_EXIT_PASS;
}

int main(int argc, const char **argv) {
  vd_exit_status status = dispatch(argc - 1, argv + 1);
  errno = 0;
  if (fflush(stdout) != 0 || ferror(stdout))
    status = complain("cannot write to standard output%s%s", errno ? ": " : "",
                      errno ? strerror(errno) : "");
  return (int)status;
}
