/* Stop notices: those that an actor asks for, and those of its children's failures. */
#ifndef RUNTIME_ACTOR_NOTICE_H
#define RUNTIME_ACTOR_NOTICE_H

#include "runtime/actor/watch.h"

/* For a running actor that has failed and has just died: sends its parent a notice, unless that
 * wants none or has one in `fired`. A parent that there is no memory to tell fails itself.
 *
 * The actor's own gate is still held, so that a watch that finds it dead comes after this. */
void vd__notify_parent(vd_ctx *cx, const struct list *fired, const char *reason);

/* Ends all the watches of the running actor, which has an agenda. */
void vd__notices_end(vd_ctx *cx);

#endif
