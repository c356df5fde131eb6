/* An actor's side of the calls that it makes. All of these are for the running actor. */
#ifndef RUNTIME_ACTOR_CALLER_H
#define RUNTIME_ACTOR_CALLER_H

#include "runtime/actor/agenda.h"
#include "runtime/actor/call.h"

/* Runs the continuation of a call whose outcome has arrived, as a turn. */
void vd__caller_resume(vd_ctx *cx, struct call *call);

/* Runs every pending continuation with VD_ECANCELED, for an actor that is ending. */
void vd__caller_cancel_all(vd_ctx *cx);

/* A call whose outcome is in the mail of an ending caller has two ends to come, in either order:
 * the outcome is discarded, and the continuation is cancelled. Each calls this, and the second
 * frees.
 */
void vd__call_dismiss(vd_ctx *cx, struct call *call);

#endif
