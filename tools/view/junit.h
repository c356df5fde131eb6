/* A check's findings and conclusion as JUnit XML, with a test case for each spec. */
#ifndef TOOLS_VIEW_JUNIT_H
#define TOOLS_VIEW_JUNIT_H

#include "tools/view/conclusion.h"

enum { JUNIT_REPORTS = 10 }; /* the most that one test case shows */

struct junit;

/* `unit` must outlive it. NULL if memory ran out. */
struct junit *junit_create(const struct unit *unit);

/* Only the first few reports of each spec are kept. */
void junit_add(struct junit *junit, const struct finding *finding);

/* Appends the whole document. */
void junit_print(struct text *xml, const struct junit *junit, const struct conclusion *conclusion);

/* Takes NULL too. */
void junit_free(struct junit *junit);

#endif
