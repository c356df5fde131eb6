/* `compute`, which in a proof stands for any function, in the model and its specs alike. */
#ifndef MONITOR_LANG_TYPING_UNINTERPRETED_H
#define MONITOR_LANG_TYPING_UNINTERPRETED_H

#include "monitor/lang/compiler.h"
#include "monitor/lang/ir.h"

#define UNINTERPRETED_NAME "compute"

/* The function for a call with these arguments, which it rejects unless they are integers, bools,
 * references or structs of those. `result` is an integer type of at least 32 bits. */
const struct function *vd__uninterpreted(struct compiler *compiler, struct span call,
                                         const expression_array *arguments,
                                         const struct type *result);

#endif
