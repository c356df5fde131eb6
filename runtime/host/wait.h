/* What a host thread blocks for: the outcome of a call, the end of an actor, or room to send. */
#ifndef RUNTIME_HOST_WAIT_H
#define RUNTIME_HOST_WAIT_H

#include "runtime/runtime.h"

/* Waits until the host's waiter is done. The first host runs the inbox meanwhile. False if the
 * deadline came first, or in a manual runtime, if nothing is left to happen. */
bool vd__host_await(vd_ctx *host, instant deadline);

/* Frees the results of the host's last vd_wait. */
void vd__wait_forget(vd_ctx *host);

#endif
