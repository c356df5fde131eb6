/* An actor's first turn, the end of each, and what comes between them. */
#ifndef RUNTIME_ACTOR_TURN_H
#define RUNTIME_ACTOR_TURN_H

#include "runtime/actor/agenda.h"
#include "runtime/observe.h"

/* Runs init as a turn, and frees `birth`. */
void vd__turn_of_init(vd_ctx *cx, struct envelope *birth);

/* The same, for a slot that has just been filled. */
void vd__turn_of_birth(vd_ctx *cx, struct actor *actor, struct envelope *birth);

void vd__turn_wind_up(vd_ctx *cx, struct actor *actor);

/* Whether it has mail or callers that its turn may have made a difference to. */
static inline bool keeps_others_waiting(const struct actor *actor) {
  const struct agenda *agenda = actor->agenda;
  return UNLIKELY(agenda) &&
         UNLIKELY(agenda->waiting_count > 0 || agenda->held_caller_count > 0 || agenda->unfinished);
}

/* Follows init, each handler, each continuation and each notice. */
static inline void turn_end(vd_ctx *cx, struct actor *actor) {
  if (keeps_others_waiting(actor))
    vd__turn_wind_up(cx, actor);
  else if (UNLIKELY(cx->observer_lane))
    vd__observe_done(cx);
}

static inline bool must_stop(const struct actor *actor, uint64_t status) {
  /* A failure that is due as well is for vd__supervision_act, which then stops it. */
  return (status & SIGNAL_STOP) && actor->stage < STAGE_CLOSED &&
         !((status & OWN_FAILURE) && actor->stage == STAGE_RUNNING);
}

/* signals.c: takes the running actor's signals, and does what they ask. */
void vd__attend_to_signals(vd_ctx *cx);

#endif
