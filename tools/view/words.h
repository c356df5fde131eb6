/* Small helps for the sentences that the command prints. */
#ifndef TOOLS_VIEW_WORDS_H
#define TOOLS_VIEW_WORDS_H

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "vedette/report.h"

static inline const char *verdict_name(vd_exit_status verdict) {
  if (verdict == VD_EXIT_PASS)
    return "pass";
  return verdict == VD_EXIT_VIOLATION ? "violation" : "inconclusive";
}

static inline const char *plural(uint64_t count) {
  return count == 1 ? "" : "s";
}

/* Writes users' text, such as a file's name, to standard output with its controls escaped. */
static inline void print_escaped(const char *string) {
  struct text escaped = {0};
  vd__text_escape(&escaped, string, strlen(string));
  fputs(vd__text_string(&escaped), stdout);
  vd__text_free(&escaped);
}

#endif
