/* Sending letters, and disposing of those that no handler takes. */
#include "runtime/actor/letter.h"

#include "runtime/actor/call.h"
#include "runtime/observe.h"

/* Takes room for a letter if its target has a capacity. False if there is none left. */
static bool count(struct actor *target, vd_ref to, struct envelope *letter) {
  const uint64_t status = actor_status(target);
  if (!(status & STATUS_LIMITED) || !status_is_of(status, to))
    return true;
  /* Relaxed: counts, which guard no data. The status above acquired the capacity. */
  const uint32_t capacity = atomic_load_explicit(&target->capacity, memory_order_relaxed);
  uint32_t depth = atomic_load_explicit(&target->depth, memory_order_relaxed);
  do {
    if (depth >= capacity)
      return false;
  } while (!atomic_compare_exchange_weak_explicit(&target->depth, &depth, depth + 1,
                                                  memory_order_relaxed, memory_order_relaxed));
  letter->is_counted = true;
  return true;
}

static void dispose(vd_ctx *cx, struct envelope *letter, enum drop_reason reason) {
  struct call *call = envelope_call(letter);
  vd__payload_free_buffers(&letter->message->arguments, envelope_payload(letter));
  envelope_free(&cx->heap, letter);
  if (call)
    vd__call_settle(cx, call, reason == DROP_REFUSED ? VD_EREFUSED : VD_EDEAD);
}

void vd__letter_drop(vd_ctx *cx, struct envelope *letter, enum drop_reason reason) {
  struct call *call = envelope_call(letter);
  if (call && !call_try_start(call))
    reason = DROP_WITHDRAWN;
  letter_uncount(cx->actor, letter);
  if (cx->observer_lane)
    vd__observe_drop(cx, letter, reason);
  dispose(cx, letter, reason);
}

/* The emit and the push are one step under the gate, so that specs see the mailbox's own order, and
 * no letter gets in after its target has closed. */
static int post_observed(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter) {
  struct event emit;
  int error = vd__prepare_emit(cx, to, letter, &emit);
  if (error)
    return error;

  spin_lock(&target->gate);
  const uint64_t status = actor_status(target);
  const bool is_open = status_is_of(status, to) && !(status & STATUS_CLOSED);
  const bool is_admitted = is_open && count(target, to, letter);
  emit.is_dropped = !is_admitted;
  emit.reason = is_open ? DROP_REFUSED : DROP_DEAD;
  vd__observe_gated(cx, target, &emit);
  const bool woke = is_admitted && context_post(cx, target, letter);
  spin_unlock(&target->gate);

  vd__observe_settle(cx);
  if (woke)
    context_schedule(cx, target);
  if (!is_open)
    dispose(cx, letter, DROP_DEAD);
  return is_open && !is_admitted ? VD_EFULL : 0;
}

static int post(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter) {
  if (!count(target, to, letter))
    return VD_EFULL;
  if (context_post(cx, target, letter))
    context_schedule(cx, target);
  return 0;
}

int vd__letter_send(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                    enum send_mode mode, struct call *call) {
  struct actor *target = directory_find(&cx->runtime->directory, to);
  if (!target)
    return VD_EINVAL;
  const bool is_postmarked = call || message->has_results || cx->observer_lane;
  struct envelope *letter;
  int error = envelope_create(&cx->heap, &message->arguments, arguments, is_postmarked, &letter);
  if (error)
    return error;
  letter->message = message;
  letter->generation = ref_generation(to);
  letter->mode = mode & 3U;
  if (call)
    envelope_postmark(letter)->call = call;

  context_flush(cx);
  error = cx->observer_lane ? post_observed(cx, target, to, letter) : post(cx, target, to, letter);
  if (error)
    envelope_free(&cx->heap, letter);
  return error;
}

/* The common case of vd__letter_send, which is also the only one that an outbox gathers. */
int vd_send(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments) {
  struct outbox *outbox = &cx->outbox;
  const bool is_repeat = vd_ref_equal(to, outbox->to) && !vd_ref_is_null(to);
  struct actor *target = is_repeat ? outbox->target : directory_find(&cx->runtime->directory, to);
  if (UNLIKELY(cx->is_intercepted || message->has_results || context_is_host(cx) || !target ||
               (!is_repeat && (actor_status(target) & STATUS_LIMITED))))
    return vd__letter_send(cx, to, message, arguments, SEND_PLAIN, NULL);

  struct envelope *letter;
  const int error = envelope_create(&cx->heap, &message->arguments, arguments, false, &letter);
  if (UNLIKELY(error))
    return error;
  letter->message = message;
  letter->generation = ref_generation(to);

  if (is_repeat) {
    if (UNLIKELY(outbox_add(outbox, letter)))
      context_flush(cx);
    return 0;
  }
  context_flush(cx);
  outbox->to = to;
  outbox->target = target;
  if (mailbox_push(&target->mailbox, letter, letter))
    worker_wake(&cx->worker, &target->task);
  return 0;
}
