/* Translates a model to NuSMV's language. A state is a row of cells, and a step gives each cell a
 * term for its next value.
 *
 *   smv_terms.c    those terms
 *   smv_state.c    the cells
 *   smv_execute.c  runs a message server on terms, down all its paths at once
 *   smv_steps.c    the cells' first and next values, and the intervals that hold those
 *   smv_print.c    the text */
#ifndef TOOLS_EXPORT_SMV_H
#define TOOLS_EXPORT_SMV_H

#include <stdio.h>

#include "tools/rebeca/system.h"

/* For bounded queues and no `new`. False after a failure, with nothing written and a diagnostic
 * appended to `error`. */
bool smv_write(struct system *system, FILE *out, struct text *error);

#endif
