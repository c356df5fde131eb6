/* A runtime with no workers, whose time moves only when the host lets it. */
#ifndef RUNTIME_HOST_MANUAL_H
#define RUNTIME_HOST_MANUAL_H

#include "runtime/runtime.h"

/* In milliseconds. */
enum input_wait { WAIT_WITHOUT_END = -1, WAIT_NOT = 0, WAIT_FOR_PEER = 100 };

/* Rings the handles that have input. False if there is no I/O, or none within the time. */
bool vd__await_input(struct runtime *runtime, enum input_wait wait);

/* As vd__host_await. Time moves on only while no turn is enabled. */
bool vd__manual_await(struct runtime *runtime, instant deadline);

/* For vd_finish, with nothing to run: gives busy handles a moment, and failing that, moves time on
 * to what is due next. */
void vd__manual_wait_for_outside(struct runtime *runtime);

/* As require_first_host. */
static inline int require_manual_host(const vd_ctx *cx) {
  const int error = require_first_host(cx);
  return error || cx->runtime->is_manual ? error : VD_ECONTEXT;
}

#endif
