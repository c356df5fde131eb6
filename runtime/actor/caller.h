/* An actor's side of the calls that it makes. All of these are for the running actor. */
#ifndef RUNTIME_ACTOR_CALLER_H
#define RUNTIME_ACTOR_CALLER_H

#include "runtime/actor/agenda.h"
#include "runtime/actor/call.h"

/* Runs the continuation of a call whose outcome has arrived, as a turn. */
void vd__caller_resume(vd_ctx *cx, struct call *call);

/* Runs every pending continuation with VD_ECANCELED, for an actor that has closed. */
void vd__caller_cancel_all(vd_ctx *cx);

/* A closed caller dismisses a call whose outcome was sent twice: when the outcome arrives, and when
 * the continuation is cancelled, in either order. The second time frees it. */
void vd__call_dismiss(vd_ctx *cx, struct call *call);

#endif
