/* The time and the memory that a search may take. */
#ifndef TOOLS_LTS_ALLOWANCE_H
#define TOOLS_LTS_ALLOWANCE_H

#include <stddef.h>

#include "base/deadlines.h"

/* Why a search did not finish. */
enum cut {
  CUT_NONE,
  CUT_TIME, /* it ran out, or the command was interrupted */
  CUT_MEMORY,
  CUT_SIZE,    /* there are more states than indexes */
  CUT_LIMIT,   /* a step is too large for its supplier */
  CUT_FAILURE, /* a step is a violation, and the answer needs what follows it */
  CUT_ENOUGH,  /* a check has failed, and it has gone on for a while since */
};

#define BEYOND_A_FAILURE "nothing is explored beyond a step that fails"

/* As a sentence with no full stop. */
const char *cut_reason(enum cut cut);

/* It never changes, so threads may share or copy it. */
struct allowance {
  instant deadline; /* in real time, or NEVER */
  size_t memory;    /* that the whole process may have resident */
};

/* Whether there is time left, and room for `more` bytes. With 0 it is quick, since a thread looks
 * at memory only every few milliseconds. */
enum cut allowance_check(const struct allowance *allowance, size_t more);

/* Why a supplier of successors has given up, which is for lack of time or of memory. */
enum cut allowance_blame(const struct allowance *allowance);

#endif
