/* Sending letters, and disposing of those that no handler takes. */
#ifndef RUNTIME_ACTOR_LETTER_H
#define RUNTIME_ACTOR_LETTER_H

#include "runtime/actor/load.h"
#include "runtime/runtime.h"

/* False if the class does not take the message, which needs a reference of the wrong type. */
static inline bool find_handler(const vd_protocol *protocol, const vd_message *message,
                                uint32_t *handler) {
  *handler = message->index;
  if (LIKELY(message->protocol == protocol))
    return true;
  *handler += (uint32_t)protocol->message_count;
  for (size_t i = 0; i < protocol->interface_count; i++) {
    if (protocol->interfaces[i] == message->protocol)
      return true;
    *handler += (uint32_t)protocol->interfaces[i]->message_count;
  }
  return false;
}

static inline bool is_constrained(const vd_protocol *protocol, uint32_t handler) {
  return UNLIKELY(protocol->constraints) && protocol->constraints[handler] != VD_UNCONSTRAINED;
}

static inline bool is_too_heavy(const vd_ctx *cx, const struct actor *target) {
  return load_weight(actor_load(target)) >= cx->runtime->limits.most_weight;
}

/* Whether a plain letter has a postmark for any reason but a timer. */
static inline bool needs_postmark(const vd_ctx *cx, const vd_message *message) {
  return message->has_results || cx->observer_lane;
}

/* A sender must look closer at a target with any of these, and hold its gate for the first. */
enum {
  STATUS_GATED = STATUS_LIMITED | STATUS_CLOGGED | STATUS_CLOSED | STATUS_REMOTE,
  STATUS_GUARDED = STATUS_GATED | STATUS_CROWDED,
};

/* These two cannot fail, and return 0 so that a sender can end by jumping to them, and needs no
 * stack frame. That is a quarter of the cost of a send. */
int vd__letter_post_behind(vd_ctx *cx, struct actor *target, struct envelope *letter);
int vd__letter_queue_target(vd_ctx *cx, struct actor *target);

/* For a context that is clear, and a target that is not guarded. Returns 0. */
static ALWAYS_INLINE int letter_post_plainly(vd_ctx *cx, struct actor *target,
                                             struct envelope *letter) {
  if (UNLIKELY(!mailbox_try_hand_over(&target->mailbox, letter, letter)))
    return vd__letter_post_behind(cx, target, letter);
  return LIKELY(worker_try_run_next(&cx->worker, &target->task))
             ? 0
             : vd__letter_queue_target(cx, target);
}

/* For an empty outbox. It heeds the target's limits, the observer and a driver, and pauses the
 * sender if need be. It takes over the letter. */
int vd__letter_post_with_care(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter);

/* These two are for a worker that posts directly, or whose letter leaves unobserved. */

/* For the target of its last send. Returns 0. */
int vd__letter_gather(vd_ctx *cx, struct envelope *letter);

/* For an empty outbox, which will gather what follows. */
static ALWAYS_INLINE int letter_post_first(vd_ctx *cx, struct actor *target, vd_ref to,
                                           struct envelope *letter) {
  if (UNLIKELY(actor_status(target) & STATUS_GUARDED))
    return vd__letter_post_with_care(cx, target, to, letter);
  cx->outbox.to = to;
  cx->outbox.target = target;
  return letter_post_plainly(cx, target, letter);
}

/* The second half of letter_send, which takes over the letter. */
int vd__letter_dispatch(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter);

/* Sends a message as part of `call`, which is NULL for SEND_PLAIN. After 0 the callee's side of the
 * call will be seen to, even if the target has stopped. */
static ALWAYS_INLINE int letter_send(vd_ctx *cx, vd_ref to, const vd_message *message,
                                     const void *arguments, enum send_mode mode,
                                     struct call *call) {
  if (context_is_forked(cx))
    return VD_EFORKED;
  struct actor *target = directory_find(&cx->runtime->directory, to);
  if (UNLIKELY(!target))
    return VD_EINVAL;
  const struct label label = {.message = message,
                              .generation = ref_generation(to),
                              .mode = mode,
                              .is_postmarked = call || needs_postmark(cx, message)};
  struct envelope *letter;
  const int error = envelope_create(&cx->heap, label, &message->arguments, arguments, &letter);
  if (UNLIKELY(error))
    return error;
  if (call)
    envelope_postmark(letter)->call = call;
  return vd__letter_dispatch(cx, target, to, letter);
}

enum admission { ADMIT_IF_ROOM, ADMIT_ALWAYS };

/* Sends a letter that has its message, to a slot that exists, and pauses nobody. After an error it
 * is still the caller's. */
int vd__letter_post(vd_ctx *cx, vd_ref to, struct envelope *letter, enum admission admission);

/* For the owner of the letter's target: ends it without a react, and fails its call. */
void vd__letter_drop(vd_ctx *cx, struct envelope *letter, enum drop_reason reason);

/* The same for a letter that entered no mailbox, and whose drop has been observed. */
void vd__letter_dispose(vd_ctx *cx, vd_ref to, struct envelope *letter, enum drop_reason reason);

/* Disposes of an envelope that came for an actor that has closed or gone. */
void vd__discard(vd_ctx *cx, struct envelope *envelope);

#endif
