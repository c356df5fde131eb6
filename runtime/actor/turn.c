/* An actor's first turn, and the end of each. */
#include "runtime/actor/turn.h"

#include "runtime/actor/callee.h"
#include "runtime/actor/cycle.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

void vd__turn_wind_up(vd_ctx *cx, struct actor *actor) {
  struct agenda *agenda = actor->agenda;
  if (agenda && agenda->unfinished && !(actor->holds & (HOLD_CALL | HOLD_FAILURE))) {
    vd__callee_complete(cx, agenda_dismiss(agenda, agenda->unfinished));
    agenda->unfinished = NULL;
  }
  if (agenda)
    agenda_reconsider(actor);
  if (cx->observer_lane)
    vd__observe_done(cx);
  waits_publish(cx, actor);
}

static ALWAYS_INLINE void run_init(vd_ctx *cx, struct actor *actor, struct envelope *birth) {
  actor->stage = STAGE_RUNNING;
  actor->holds = 0;
  activity_begin_turn(&cx->activity, &vd__chores[CHORE_INIT]);
  if (actor->implementation->init)
    actor->implementation->init(cx, actor_state(actor), envelope_payload(birth));
  envelope_free(&cx->heap, birth);
  turn_end(cx, actor);
}

void vd__turn_of_init(vd_ctx *cx, struct envelope *birth) {
  run_init(cx, cx->actor, birth);
}

void vd__turn_of_birth(vd_ctx *cx, struct actor *actor, struct envelope *birth) {
  actor->generation = birth->generation;
  worker_note_newborn(&cx->worker);
  cue_step(cx, CUE_INIT);
  run_init(cx, actor, birth);
}
