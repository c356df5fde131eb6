/* The less common ways of receiving: under a hold, from a bundle, and after a wait. */
#include "runtime/actor/receive.h"

#include "runtime/actor/cycle.h"
#include "runtime/actor/errand.h"

static void defer(vd_ctx *cx, struct actor *actor, struct envelope *envelope) {
  if (envelope->kind == ENVELOPE_LETTER && letter_is_withdrawn(envelope)) {
    vd__letter_drop(cx, envelope, DROP_WITHDRAWN);
    return;
  }
  agenda_enqueue(cx, &actor->agenda->backlog, envelope);
  if (is_held_request(envelope) && has_waits(actor))
    vd__waits_note_caller(cx, envelope_call(envelope)->caller);
}

void vd__receive_any(vd_ctx *cx, struct actor *actor, struct envelope *envelope) {
  if (envelope->generation != actor->generation)
    vd__discard(cx, envelope);
  else if (must_wait(actor, envelope))
    defer(cx, actor, envelope);
  else if (envelope->kind == ENVELOPE_OUTCOME)
    vd__caller_resume(cx, call_of(envelope));
  else if (envelope->kind == ENVELOPE_ERRAND)
    errand_run(cx, envelope, ERRAND_TAKEN);
  else
    admit(cx, actor, envelope);
}

/* What only this loop changes is kept in registers, since a turn may be a few instructions. */
static void react_to_run(vd_ctx *cx, struct actor *actor, uint32_t handler, struct bundle *bundle) {
  const vd_class *implementation = actor->implementation;
  const size_t stride = bundle->stride;
  const char *payload = bundle->payloads + bundle->taken;
  const char *end = MIN(bundle->payloads + bundle->end, payload + (size_t)cx->worker.fuel * stride);
  void *state = actor_state(actor);
  for (activity_begin_turn(&cx->activity, bundle->envelope.message);;) {
    implementation->handle(cx, state, handler, payload, (vd_promise){0});
    unobserved_turn_end(cx, actor);
    payload += stride;
    if (UNLIKELY(payload == end || actor->holds || (actor_status(actor) & ALL_SIGNALS)))
      break;
    activity_add(&cx->activity, COUNTER_TURNS);
  }
  const uint32_t count = bundle_count(bundle);
  bundle->taken = (uint16_t)(payload - bundle->payloads);
  const uint32_t taken = count - bundle_count(bundle);
  cx->worker.fuel -= (int)taken - 1;
  actor_unload(actor, taken * letter_load(&bundle->envelope));
}

void vd__receive_bundle(vd_ctx *cx, struct actor *actor, struct bundle *bundle) {
  const vd_class *implementation = actor->implementation;
  const vd_message *message = bundle->envelope.message;
  uint32_t handler;
  const bool is_observed = has_observed_turns(actor);
  if (!actor->holds && !is_observed && find_handler(implementation->protocol, message, &handler) &&
      !is_constrained(implementation->protocol, handler)) {
    react_to_run(cx, actor, handler, bundle);
  } else {
    struct envelope *letter = vd__bundle_unpack_one(&cx->heap, bundle, is_observed);
    if (letter)
      vd__receive_any(cx, actor, letter);
  }
  if (bundle->taken == bundle->end)
    envelope_free(&cx->heap, mailbox_pop(&actor->mailbox, &bundle->envelope));
}

void vd__receive_what_waited(vd_ctx *cx, struct actor *actor) {
  struct agenda *agenda = actor->agenda;
  uint32_t handler;
  struct envelope *enabled = agenda->has_news ? vd__constraints_release(cx, &handler) : NULL;
  /* A release that was withdrawn at the last moment takes no turn, so the search must go on. */
  agenda->has_news = enabled != NULL;
  if (enabled)
    react(cx, actor, handler, enabled);
  else if (agenda->backlog.last)
    vd__receive_any(cx, actor, agenda_dequeue(cx, &agenda->backlog, NULL));
  else
    actor_set_hold(actor, HOLD_REVIEW, false);
}
