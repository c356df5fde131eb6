/* What the running actor does with an envelope: a turn for it, or else keeping or dropping it. */
#ifndef RUNTIME_ACTOR_RECEIVE_H
#define RUNTIME_ACTOR_RECEIVE_H

#include "runtime/actor/bundle.h"
#include "runtime/actor/callee.h"
#include "runtime/actor/caller.h"
#include "runtime/actor/constraints.h"
#include "runtime/actor/letter.h"
#include "runtime/actor/timers.h"
#include "runtime/actor/turn.h"
#include "runtime/observe.h"

/* For any but a birth or a bundle, which has left the mailbox. */
void vd__receive_any(vd_ctx *cx, struct actor *actor, struct envelope *envelope);

/* Takes letters from the bundle that heads the mailbox, while nothing else comes first. */
void vd__receive_bundle(vd_ctx *cx, struct actor *actor, struct bundle *bundle);

/* With HOLD_REVIEW: takes the oldest letter that waited and now can be taken, or ends that hold. */
void vd__receive_what_waited(vd_ctx *cx, struct actor *actor);

/* As turn_end, after a letter with no postmark. */
static inline void unobserved_turn_end(vd_ctx *cx, struct actor *actor) {
  if (keeps_others_waiting(actor))
    vd__turn_wind_up(cx, actor);
}

static inline void run_handler(vd_ctx *cx, struct actor *actor, uint32_t handler,
                               struct envelope *letter) {
  const vd_class *implementation = actor->implementation;
  const vd_message *message = letter->message;
  letter_uncount(actor, letter);
  activity_begin_turn(&cx->activity, message);
  implementation->handle(cx, actor_state(actor), handler, envelope_payload(letter), cx->promise);
}

/* A letter that is called, has results, comes from a timer or is observed. */
static ALWAYS_INLINE void react_to_postmarked(vd_ctx *cx, struct actor *actor, uint32_t handler,
                                              struct envelope *letter) {
  if (!letter_try_claim(cx, letter)) {
    vd__letter_drop(cx, letter, DROP_WITHDRAWN);
    return;
  }
  if (UNLIKELY(cx->observer_lane))
    vd__observe_react(cx, letter);
  if (envelope_call(letter) || letter->message->has_results) {
    cx->request = letter;
    cx->promise.id += runner_count(cx->runtime);
  }
  run_handler(cx, actor, handler, letter);
  if (UNLIKELY(cx->request))
    vd__callee_keep(cx, letter);
  else
    envelope_free(&cx->heap, letter);
  cx->request = NULL;
  turn_end(cx, actor);
}

static ALWAYS_INLINE void react(vd_ctx *cx, struct actor *actor, uint32_t handler,
                                struct envelope *letter) {
  if (UNLIKELY(letter->is_postmarked)) {
    react_to_postmarked(cx, actor, handler, letter);
    return;
  }
  run_handler(cx, actor, handler, letter);
  heap_free(&cx->heap, letter, letter->grains);
  unobserved_turn_end(cx, actor);
}

static ALWAYS_INLINE void admit(vd_ctx *cx, struct actor *actor, struct envelope *letter) {
  const vd_protocol *protocol = actor->implementation->protocol;
  uint32_t handler;
  if (UNLIKELY(!find_handler(protocol, letter->message, &handler)))
    vd__letter_drop(cx, letter, DROP_REFUSED);
  else if (!is_constrained(protocol, handler) || !vd__constraints_detain(cx, handler, letter))
    react(cx, actor, handler, letter);
}

/* What a hold is waiting for gets past it. */
static inline bool must_wait(const struct actor *actor, const struct envelope *envelope) {
  if (LIKELY(envelope->kind != ENVELOPE_LETTER && envelope->mode == SEND_CALL))
    return actor->holds & HOLD_FAILURE;
  return actor->holds & HOLDS_THAT_DEFER;
}

/* Takes the envelope that heads the mailbox. The commonest cases of vd__receive_any are inline. */
static ALWAYS_INLINE void receive_mail(vd_ctx *cx, struct actor *actor, struct envelope *first) {
  const bool is_own = first->generation == actor->generation;
  if (LIKELY(is_own && first->kind == ENVELOPE_LETTER && !actor->holds))
    admit(cx, actor, mailbox_pop(&actor->mailbox, first));
  else if (LIKELY(is_own && first->kind == ENVELOPE_OUTCOME && !must_wait(actor, first)))
    vd__caller_resume(cx, call_of(mailbox_pop(&actor->mailbox, first)));
  else if (is_own && first->kind == ENVELOPE_BUNDLE)
    vd__receive_bundle(cx, actor, bundle_of(first));
  else if (first->kind == ENVELOPE_BIRTH)
    vd__turn_of_birth(cx, actor, mailbox_pop(&actor->mailbox, first));
  else
    vd__receive_any(cx, actor, mailbox_pop(&actor->mailbox, first));
}

#endif
