/* The birth of actors, and the memory that comes with it. */
#ifndef RUNTIME_ACTOR_SPAWN_H
#define RUNTIME_ACTOR_SPAWN_H

#include "runtime/runtime.h"

/* Makes the root, which stands for the host as the parent of top-level actors. It takes no turns,
 * but stops like any other. The host's context then acts as it. */
int vd__root_create(vd_ctx *host);

/* Frees all that an actor which has left its family still has, and returns its slot. */
void vd__actor_dismantle(vd_ctx *cx, struct actor *actor);

#endif
