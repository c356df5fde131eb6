/* What all subcommands do: report bad usage, choose an output, and print a result. */
#include "tools/cli/command.h"

#include <stdio.h>
#include <string.h>

#include "tools/colour.h"
#include "tools/interruption.h"
#include "tools/view/json.h"

vd_exit_status complain_of_usage(const struct command *command, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  complain_from_list(format, arguments);
  va_end(arguments);
  fprintf(stderr, "Usage: vedette %s %s\nTry `vedette %s --help`.\n", command->name,
          command->synopsis, command->name);
  return VD_EXIT_BAD_INPUT;
}

bool names_file(const char *output) {
  return output && strcmp(output, "-") != 0;
}

vd_exit_status report_unwritten(const char *output) {
  (void)complain("inconclusive: " INTERRUPTED ", so %s is not written", output);
  return VD_EXIT_INCONCLUSIVE;
}

vd_exit_status conclude_in_json(json_t *object, vd_exit_status verdict) {
  return json_print(object) ? verdict : complain_of_memory();
}

vd_exit_status conclude_in_text(struct text *report, vd_exit_status verdict) {
  const bool is_whole = !report->failed;
  if (is_whole)
    print_coloured(stdout, vd__text_string(report));
  vd__text_free(report);
  return is_whole ? verdict : complain_of_memory();
}
