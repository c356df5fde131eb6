/* Stopping a subtree. Going down, each actor closes and signals its children. Going up, each
 * finishes when its last child has. Every step is one actor's, so nothing recurses. */
#ifndef RUNTIME_ACTOR_STOP_H
#define RUNTIME_ACTOR_STOP_H

#include "runtime/runtime.h"

/* For the running actor, on SIGNAL_STOP and on SIGNAL_CHILDLESS. */
void vd__stop_close(vd_ctx *cx);
void vd__stop_finish(vd_ctx *cx);

/* Like vd_stop, for a thread that has no context. */
void vd__stop_from_outside(struct runtime *runtime, vd_ref ref);

/* Waits until no message is enabled, reports those left stuck, and stops every actor. */
void vd__stop_everything(vd_ctx *host);

#endif
