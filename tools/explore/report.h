/* Presents what a search came to. */
#ifndef TOOLS_EXPLORE_REPORT_H
#define TOOLS_EXPLORE_REPORT_H

#include <jansson.h>

#include "tools/explore/evidence.h"

/* Appends the finding with its evidence, if there is one, and then a line with the verdict. */
void report_print(struct text *out, const struct search *search, const struct evidence *evidence);

/* The same as an object. NULL if memory ran out. */
json_t *report_to_json(const struct search *search, const struct evidence *evidence);

#endif
