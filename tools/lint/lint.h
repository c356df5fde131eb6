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

/* Appends it as a compiler would, with the line and a caret. */
void print_warning(struct text *out, const struct warning *warning);

/* Whether it says that the spec checks something else than it seems to, rather than that it is slow
 * or has more than it needs. */
bool warning_puts_verdict_in_doubt(const struct warning *warning);

void free_warnings(struct warnings *warnings);

#endif
