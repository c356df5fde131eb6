/* Disable-constraints: letters that wait until the running actor's state lets it take them. */
#ifndef RUNTIME_ACTOR_CONSTRAINTS_H
#define RUNTIME_ACTOR_CONSTRAINTS_H

#include "runtime/actor/agenda.h"

/* Makes a newly arrived letter for a constrained handler wait, if it must. Every letter that is
 * already waiting has been found disabled since the last turn. */
bool vd__constraints_detain(vd_ctx *cx, uint32_t handler, struct envelope *letter);

/* Removes and returns the oldest waiting letter that is enabled, or NULL. Drops the withdrawn ones
 * that it meets. */
struct envelope *vd__constraints_release(vd_ctx *cx, uint32_t *handler);

#endif
