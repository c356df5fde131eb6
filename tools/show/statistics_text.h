/* Statistics as people read them. */
#ifndef TOOLS_SHOW_STATISTICS_TEXT_H
#define TOOLS_SHOW_STATISTICS_TEXT_H

#include <jansson.h>

#include "base/text.h"

/* Appends all that is in the object of `--stats --json`. */
void print_statistics(struct text *out, json_t *statistics);

#endif
