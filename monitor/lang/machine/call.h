/* The frame of a call, which both evaluating and explaining one need. */
#ifndef MONITOR_LANG_MACHINE_CALL_H
#define MONITOR_LANG_MACHINE_CALL_H

#include <alloca.h>

#include "monitor/lang/machine/machine.h"

/* A macro, since the frame is on the caller's stack. LIMIT_WORDS bounds all that are there,
 * with those of calls whose arguments are still being evaluated. */
#define FRAME_FOR(call) \
  ((union word *)alloca(((call)->function->frame_width + 1) * sizeof(union word)))

/* Evaluates the arguments into `frame`, makes it the machine's, and returns the caller's. */
union word *vd__enter_call(struct machine *machine, const struct expression *call,
                           union word *frame);

/* Releases what the function's frame holds, and gives the machine the caller's again. */
void vd__leave_call(struct machine *machine, const struct expression *call, union word *caller);

/* Gives the variable of an EXPRESSION_LET its value. */
void vd__bind_let(struct machine *machine, const struct expression *let);

#endif
