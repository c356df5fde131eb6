/* What an actor does for its signals, between turns. */
#include "runtime/actor/ending.h"
#include "runtime/actor/handle.h"
#include "runtime/actor/supervision.h"
#include "runtime/actor/timeouts.h"
#include "runtime/actor/timers.h"
#include "runtime/actor/turn.h"

/* A pause is reviewed before the next turn, and so needs nothing here. */
static void answer_alarm(vd_ctx *cx) {
  const instant now = runtime_now(cx->runtime);
  agenda_lock(cx);
  vd__agenda_clear_alarm(cx->actor->agenda);
  vd__timeouts_review(cx, now);
  vd__timers_fire(cx, now);
  agenda_unlock(cx);
}

static void answer_review(vd_ctx *cx, uint64_t status) {
  const uint64_t taken = actor_taken(cx->actor);
  vd__agenda_sweep(cx);
  if (status & STATUS_CROWDED)
    vd__overload_discount(cx, taken);
  agenda_reconsider(cx->actor);
}

static void attend_while_running(vd_ctx *cx, uint64_t signals) {
  struct actor *actor = cx->actor;
  if (signals & SIGNAL_ALARM)
    answer_alarm(cx);
  if (actor->implementation->builtin && (signals & (SIGNAL_ALARM | SIGNAL_READY)))
    vd__handle_attend(cx);
  /* It may have no next turn, if the mail that it paused with was withdrawn. */
  if ((signals & SIGNAL_READY) && (signals & STATUS_PAUSED))
    (void)vd__overload_must_pause(cx);
}

void vd__attend_to_signals(vd_ctx *cx) {
  struct actor *actor = cx->actor;
  const uint64_t signals = actor_clear_status(actor, ALL_SIGNALS);
  if (must_stop(actor, signals)) {
    vd__ending_stop(cx);
    return;
  }
  if ((signals & SIGNAL_REVIEW) && actor->agenda)
    answer_review(cx, signals);
  if (actor->stage != STAGE_RUNNING)
    vd__ending_proceed(cx);
  else if (signals & (OWN_FAILURE | SIGNAL_RESTART))
    vd__supervision_act(cx, signals);
  else if (actor->agenda)
    attend_while_running(cx, signals);
}
