/* Stop notices: those that an actor asks for, and those of its children's failures. */
#ifndef RUNTIME_ACTOR_NOTICE_H
#define RUNTIME_ACTOR_NOTICE_H

#include "runtime/actor/watch.h"

/* For a running actor that has failed and is leaving its parent, whose gate is held: adds the
 * parent's notice to `fired`, unless it wants none or has one there. False if memory ran out. */
bool vd__notice_for_parent(vd_ctx *cx, struct list *fired, vd_ref child);

/* Ends all the watches of the running actor, which has an agenda. */
void vd__notices_end(vd_ctx *cx);

#endif
