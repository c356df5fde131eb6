/* Translates a Rebeca model to Promela, the language of Spin. */
#ifndef TOOLS_EXPORT_PROMELA_H
#define TOOLS_EXPORT_PROMELA_H

#include <stdio.h>

#include "tools/rebeca/system.h"

/* For bounded queues and no `new`. False after a failure, with nothing written and a diagnostic
 * appended to `error`. */
bool promela_write(const struct model *model, struct system_options options, FILE *out,
                   struct text *error);

#endif
