/* Published names. */
#ifndef RUNTIME_ACTOR_REGISTRY_H
#define RUNTIME_ACTOR_REGISTRY_H

#include "runtime/runtime.h"

/* Removes the names of the running actor, which has closed, and has STATUS_PUBLISHED. */
void vd__registry_withdraw(vd_ctx *cx);

#endif
