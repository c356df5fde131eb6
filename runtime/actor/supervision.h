/* Failure, and the policies that answer it.
 *
 * A child that fails applies its parent's policy itself, under the parent's gate. So it needs no
 * turn of the parent, which may be held, paused or the root. */
#ifndef RUNTIME_ACTOR_SUPERVISION_H
#define RUNTIME_ACTOR_SUPERVISION_H

#include "runtime/runtime.h"

/* A charge is what a child has that was spawned under a policy. These three are called with the
 * parent's gate held. The last does nothing for a child with none. */
int vd__charge_create(vd_ctx *cx, struct actor *child, const void *parameters);
void vd__charge_enrol(struct actor *child);
void vd__charge_resign(struct actor *child);

/* For an actor with an agenda, which is not enrolled or has resigned. */
void vd__charge_free(vd_ctx *cx, struct actor *child);

/* As give_reason, for an actor that may have stopped. */
void vd__give_reason(vd_ctx *cx, vd_ref ref, const char *reason);

/* The rest is for the running actor. */

/* Answers the signals of a failure, by beginning to stop or to restart. */
void vd__supervision_act(vd_ctx *cx, uint64_t signals);

/* While it is dormant: runs its init again, if the time has come. */
void vd__supervision_revive(vd_ctx *cx);

/* Forgets the policy for its next child. It has ties. */
void vd__supervision_end(vd_ctx *cx);

#endif
