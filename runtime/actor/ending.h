/* The end of an incarnation, by a stop or a restart.
 *
 *   1. The actor fails the calls that it has taken, ends its timers and watches, and asks its
 *      children to stop. If it is stopping, it drops its mail too.
 *   2. Once its children and its blocking work have gone, its continuations run cancelled, and then
 *      its fini. It lets go of its handles.
 *   3. Once those that it must wait for have closed, it dies, or in due time runs init again.
 *
 * Every step is one actor's, so nothing recurses. These functions are for the running actor. */
#ifndef RUNTIME_ACTOR_ENDING_H
#define RUNTIME_ACTOR_ENDING_H

#include "runtime/runtime.h"

/* A stop may overtake a restart at any step, and takes all the actor's signals. */
void vd__ending_stop(vd_ctx *cx);
void vd__ending_restart(vd_ctx *cx);

/* Goes on from step 1 or 2, if it can by now. */
void vd__ending_proceed(vd_ctx *cx);

#endif
