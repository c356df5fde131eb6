/* Finds what is legal in a unit's specs, but is probably a mistake or will be slow. */
#ifndef TOOLS_LINT_LINT_H
#define TOOLS_LINT_LINT_H

#include "base/arena.h"
#include "base/array.h"
#include "monitor/lang/unit.h"

struct warning {
  const char *kind; /* one word, by which a comment can allow it */
  const char *message;
  struct span span;
};

/* All zeroes is an empty list. */
struct warnings {
  ARRAY(struct warning) list;
  struct arena arena;
};

/* Adds the warnings that no comment allows, in the order of the text. They point into the unit.
 * False if memory ran out. Either way the caller frees them. */
bool lint_unit(const struct unit *unit, struct warnings *warnings);

void free_warnings(struct warnings *warnings);

#endif
