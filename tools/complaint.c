/* Errors, warnings and notes on standard error. */
#include "tools/complaint.h"

#include <string.h>

#include "tools/colour.h"
#include "tools/progress.h"

vd_exit_status complain_with(struct text *diagnostic) {
  const char *string = vd__text_string(diagnostic);
  const size_t length = strlen(string);
  if (length == 0 || string[length - 1] != '\n')
    vd__text_add(diagnostic, "\n");
  progress_make_way(stderr);
  fflush(stdout); /* so that the two streams stay in order when they share a file */
  print_coloured(stderr, diagnostic->failed ? "vedette: out of memory\n" : diagnostic->bytes);
  vd__text_free(diagnostic);
  return VD_EXIT_BAD_INPUT;
}

void complain_from_list(const char *format, va_list arguments) {
  struct text raw = {0};
  struct text line = {0};
  vd__text_vprintf(&raw, format, arguments);
  vd__text_add(&line, "vedette: ");
  vd__text_escape(&line, vd__text_string(&raw), raw.length);
  vd__text_free(&raw);
  complain_with(&line);
}

vd_exit_status complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  complain_from_list(format, arguments);
  va_end(arguments);
  return VD_EXIT_BAD_INPUT;
}
