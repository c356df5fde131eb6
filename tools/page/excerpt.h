/* Picks the lines of a spec that explain a finding. */
#ifndef TOOLS_PAGE_EXCERPT_H
#define TOOLS_PAGE_EXCERPT_H

#include <jansson.h>

#include "monitor/lang/unit.h"
#include "vedette/report.h"

/* An array of [number, text]: the spec's first line with the comment above it, and the paragraph
 * around the report's line. It is empty if the report has no place, and NULL if memory ran out. */
json_t *excerpt_for(const struct unit *unit, const vd_report *report);

#endif
