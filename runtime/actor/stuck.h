/* The report of messages that are left waiting when a run ends. */
#ifndef RUNTIME_ACTOR_STUCK_H
#define RUNTIME_ACTOR_STUCK_H

#include "runtime/runtime.h"

/* With the workers asleep. Does nothing unless reports were asked for. */
void vd__report_stuck(vd_ctx *host, const struct actor *actor);

#endif
