/* Colours the words that say how a thing went: verdicts, `error` and `warning`, and carets. */
#ifndef TOOLS_COLOUR_H
#define TOOLS_COLOUR_H

#include <stdio.h>

#include "base/text.h"

/* Only a terminal does, and not if NO_COLOR is set or TERM is `dumb`. */
bool wants_colour(FILE *stream);

/* Appends lines in which users' text has been escaped already. */
void add_coloured(struct text *out, const char *lines);

/* Writes them, in colour if the stream wants it. */
void print_coloured(FILE *stream, const char *lines);

#endif
