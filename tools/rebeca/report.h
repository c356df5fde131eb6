/* A verification's counterexamples and verdicts, as text and as JSON. */
#ifndef TOOLS_REBECA_REPORT_H
#define TOOLS_REBECA_REPORT_H

#include <jansson.h>

#include "tools/rebeca/verdicts.h"

void verification_print(struct text *out, const struct verification *verification);

/* NULL if memory ran out. */
json_t *verification_to_json(const struct verification *verification);

#endif
