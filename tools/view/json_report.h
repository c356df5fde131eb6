/* A check's findings and conclusion as one JSON object, in memory that does not follow their
 * number. */
#ifndef TOOLS_VIEW_JSON_REPORT_H
#define TOOLS_VIEW_JSON_REPORT_H

#include <jansson.h>

#include "tools/spool.h"
#include "tools/view/conclusion.h"

/* All zeroes is a report with no findings. Each spool holds the items of an array. */
struct json_report {
  struct spool violations;
  struct spool reasons;
};

/* As the report lists a violation. NULL if memory ran out. */
json_t *finding_to_json(const struct finding *finding);

void json_report_add(struct json_report *report, const struct finding *finding);

/* Prints the object on standard output and returns 0, or returns an errno. */
int json_report_print(struct json_report *report, const struct conclusion *conclusion);

void json_report_free(struct json_report *report);

#endif
