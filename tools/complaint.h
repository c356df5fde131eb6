/* Errors, warnings and notes on standard error, for the main thread. Each function that returns
 * anything returns VD_EXIT_BAD_INPUT. */
#ifndef TOOLS_COMPLAINT_H
#define TOOLS_COMPLAINT_H

#include "base/text.h"
#include "vedette/report.h"

/* Says "vedette: " and one line, in which anything that would drive a terminal is escaped. */
vd_exit_status complain(const char *format, ...) PRINTF_LIKE(1, 2);
void complain_from_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

static inline vd_exit_status complain_of_memory(void) {
  return complain("out of memory");
}

/* Passes on a diagnostic from the library as it is, and frees it. */
vd_exit_status complain_with(struct text *diagnostic);

#endif
