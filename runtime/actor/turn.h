/* Turns: what an actor takes next, and the end of each. */
#ifndef RUNTIME_ACTOR_TURN_H
#define RUNTIME_ACTOR_TURN_H

#include "runtime/runtime.h"

void vd__turn_wind_up(vd_ctx *cx, struct actor *actor);

/* Follows init, each handler and each continuation. */
static inline void turn_end(vd_ctx *cx, struct actor *actor) {
  if (UNLIKELY(actor->agenda || cx->observer_lane))
    vd__turn_wind_up(cx, actor);
}

#endif
