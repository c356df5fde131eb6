/* An actor's side of the calls that it takes. All of these are for the running actor. */
#ifndef RUNTIME_ACTOR_CALLEE_H
#define RUNTIME_ACTOR_CALLEE_H

#include "runtime/actor/agenda.h"

/* Takes over a request whose handler has returned without answering it. */
void vd__callee_keep(vd_ctx *cx, struct envelope *request);

/* Answers and frees a request that has no results. */
void vd__callee_complete(vd_ctx *cx, struct envelope *request);

/* Fails every call that an ending actor has taken and not answered. */
void vd__callee_break_all(vd_ctx *cx);

#endif
