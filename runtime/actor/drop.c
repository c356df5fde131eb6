/* Disposing of mail that no handler takes. */
#include "runtime/actor/bundle.h"
#include "runtime/actor/caller.h"
#include "runtime/actor/errand.h"
#include "runtime/actor/letter.h"
#include "runtime/actor/timers.h"
#include "runtime/observe.h"

static void note_dead_letter(vd_ctx *cx, vd_ref to, const vd_message *message) {
  const struct runtime *runtime = cx->runtime;
  activity_add(&cx->activity, COUNTER_DEAD_LETTERS);
  if (runtime->dead_letter)
    runtime->dead_letter(&(vd_dead_letter){to, message->protocol->name, message->name},
                         runtime->dead_letter_data);
}

void vd__letter_dispose(vd_ctx *cx, vd_ref to, struct envelope *letter, enum drop_reason reason) {
  struct call *call = envelope_call(letter);
  if (reason != DROP_WITHDRAWN)
    note_dead_letter(cx, to, letter->message);
  envelope_destroy(&cx->heap, &letter->message->arguments, letter);
  if (call)
    call_settle(cx, call, reason == DROP_REFUSED ? VD_EREFUSED : VD_EDEAD);
}

/* The slot may have another occupant by now. */
static vd_ref addressee(const vd_ctx *cx, const struct envelope *envelope) {
  return envelope->has_place ? actor_ref(cx->actor)
                             : ref_make(cx->actor->slot, envelope->generation);
}

void vd__letter_drop(vd_ctx *cx, struct envelope *letter, enum drop_reason reason) {
  if (!letter_try_claim(cx, letter))
    reason = DROP_WITHDRAWN;
  letter_uncount(cx->actor, letter);
  const vd_ref to = addressee(cx, letter);
  if (letter_is_observed(cx, letter))
    vd__observe_drop(cx, to, letter, reason);
  vd__letter_dispose(cx, to, letter, reason);
}

static void drop_bundle(vd_ctx *cx, struct bundle *bundle) {
  struct envelope *envelope = &bundle->envelope;
  actor_unload(cx->actor, bundle_count(bundle) * letter_load(envelope));
  for (uint32_t left = bundle_count(bundle); left > 0; left--)
    note_dead_letter(cx, addressee(cx, envelope), envelope->message);
  envelope_free(&cx->heap, envelope);
}

void vd__discard(vd_ctx *cx, struct envelope *envelope) {
  if (envelope->kind == ENVELOPE_OUTCOME)
    vd__call_dismiss(cx, call_of(envelope));
  else if (envelope->kind == ENVELOPE_BUNDLE)
    drop_bundle(cx, bundle_of(envelope));
  else if (envelope->kind == ENVELOPE_ERRAND)
    errand_run(cx, envelope, ERRAND_DISCARDED);
  else
    vd__letter_drop(cx, envelope, DROP_DEAD);
}
