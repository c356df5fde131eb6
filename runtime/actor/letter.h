/* Sending letters, and disposing of those that no handler takes. */
#ifndef RUNTIME_ACTOR_LETTER_H
#define RUNTIME_ACTOR_LETTER_H

#include "runtime/runtime.h"

/* Sends a message as part of `call`, which is NULL for SEND_PLAIN. After 0 the callee's side of the
 * call will be seen to, even if the target has stopped. */
int vd__letter_send(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                    enum send_mode mode, struct call *call);

/* For the owner of the letter's target: ends it without a react, and fails its call. */
void vd__letter_drop(vd_ctx *cx, struct envelope *letter, enum drop_reason reason);

/* Disposes of an envelope that came for an actor that has closed or gone. */
void vd__discard(vd_ctx *cx, struct envelope *envelope);

/* Gives back the room that a letter took, when it is taken or dropped. */
static inline void letter_uncount(struct actor *target, const struct envelope *letter) {
  /* Relaxed: a count, which guards no data. */
  if (UNLIKELY(letter->is_counted))
    atomic_fetch_sub_explicit(&target->depth, 1, memory_order_relaxed);
}

#endif
