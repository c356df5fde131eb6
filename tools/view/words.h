/* Small helps for the sentences that the command prints. */
#ifndef TOOLS_VIEW_WORDS_H
#define TOOLS_VIEW_WORDS_H

#include <stdint.h>

#include "vedette/report.h"

static inline const char *verdict_name(vd_exit_status verdict) {
  if (verdict == VD_EXIT_PASS)
    return "pass";
  return verdict == VD_EXIT_VIOLATION ? "violation" : "inconclusive";
}

static inline const char *plural(uint64_t count) {
  return count == 1 ? "" : "s";
}

#endif
