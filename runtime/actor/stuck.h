/* The report of messages that are left waiting when a run ends. */
#ifndef RUNTIME_ACTOR_STUCK_H
#define RUNTIME_ACTOR_STUCK_H

#include "base/text.h"
#include "runtime/runtime.h"

/* For an agenda's owner: adds items such as "3 withdraw disabled" to a list with commas. */
void vd__describe_disabled(struct text *out, const struct agenda *agenda);

/* With the workers asleep. Does nothing unless reports were asked for. */
void vd__report_stuck(vd_ctx *host, const struct actor *actor);

#endif
