/* Finds cycles of held calls, and fails one call of each.
 *
 * Between turns, a held actor that keeps a held caller waiting, or is crowded, publishes its own
 * waits: its list of held calls then stands still, and anyone may read it under its gate. It
 * searches if a caller and a callee of its have both published. The last member of a cycle to
 * publish sees all the others, so it finds the cycle, then or when it meets its caller's request.
 */
#ifndef RUNTIME_ACTOR_CYCLE_H
#define RUNTIME_ACTOR_CYCLE_H

#include "runtime/actor/agenda.h"

void vd__waits_publish(vd_ctx *cx);
void vd__waits_withhold(struct actor *actor);

/* For an actor with waits that has just put off a held call from `caller`. */
void vd__waits_note_caller(vd_ctx *cx, const struct actor *caller);

/* With the workers asleep: leaves no more searches to alarms, and says whether it ever did. */
bool vd__cycles_stop_deferring(struct runtime *runtime);

/* Dooms one call of each cycle that the running actor, which has published, is waiting on. */
void vd__cycles_break(vd_ctx *cx);

static inline bool waits_are_published(const struct actor *actor) {
  /* Sequentially consistent: pairs with vd__waits_publish, so that of two actors that publish and
   * then look, at least one sees the other. */
  return atomic_load_explicit(&actor->waits_are_published, memory_order_seq_cst);
}

static inline bool has_waits(const struct actor *actor) {
  return (actor->holds & HOLD_CALL) && actor->stage == STAGE_RUNNING;
}

static inline void waits_publish(vd_ctx *cx, const struct actor *actor) {
  if (has_waits(actor) && actor->agenda->held_caller_count > 0 && !waits_are_published(actor))
    vd__waits_publish(cx);
}

/* Comes before a turn of a held actor. */
static inline void waits_withhold(struct actor *actor) {
  if (UNLIKELY(waits_are_published(actor)))
    vd__waits_withhold(actor);
}

#endif
