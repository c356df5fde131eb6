/* Sending letters, and disposing of those that no handler takes. */
#include "runtime/actor/letter.h"

#include "runtime/actor/caller.h"
#include "runtime/observe.h"

/* Takes room for a letter if its target has a capacity. False if there is none left. */
static bool try_take_room(struct actor *target, vd_ref to, struct envelope *letter) {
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

void vd__discard(vd_ctx *cx, struct envelope *envelope) {
  if (envelope->kind == ENVELOPE_OUTCOME)
    vd__call_dismiss(cx, CONTAINER_OF(envelope, struct call, envelope));
  else if (envelope->kind == ENVELOPE_BUNDLE)
    envelope_free(&cx->heap, envelope);
  else
    vd__letter_drop(cx, envelope, DROP_DEAD);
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
  const bool is_admitted = is_open && try_take_room(target, to, letter);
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
  if (!try_take_room(target, to, letter))
    return VD_EFULL;
  if (context_post(cx, target, letter))
    context_schedule(cx, target);
  return 0;
}

/* From here on, what cannot fail returns 0, so that its caller can end by jumping to it, and needs
 * no stack frame. That is a quarter of the cost of a send. */

static NOINLINE int flush(vd_ctx *cx) {
  context_flush(cx);
  return 0;
}

static NOINLINE int queue_up(vd_ctx *cx, struct actor *target) {
  worker_wake(&cx->worker, &target->task);
  return 0;
}

/* These two are for a worker that posts directly, and a target with no capacity. */

static ALWAYS_INLINE int post_again(vd_ctx *cx, struct envelope *letter) {
  return UNLIKELY(outbox_add(&cx->outbox, letter)) ? flush(cx) : 0;
}

/* The outbox is empty. */
static ALWAYS_INLINE int post_first(vd_ctx *cx, struct actor *target, vd_ref to,
                                    struct envelope *letter) {
  cx->outbox.to = to;
  cx->outbox.target = target;
  const bool woke = mailbox_push(&target->mailbox, letter, letter);
  return woke && !worker_try_run_next(&cx->worker, &target->task) ? queue_up(cx, target) : 0;
}

static bool is_unlimited(const struct actor *target) {
  return !(actor_status(target) & STATUS_LIMITED);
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

  /* A request is never gathered, since its timeout is already running. */
  if (cx->posts_directly && !call && vd_ref_equal(to, cx->outbox.to))
    return post_again(cx, letter);
  context_flush(cx);
  if (cx->posts_directly && is_unlimited(target))
    return post_first(cx, target, to, letter);
  error = cx->observer_lane ? post_observed(cx, target, to, letter) : post(cx, target, to, letter);
  if (error)
    envelope_free(&cx->heap, letter);
  return error;
}

static ALWAYS_INLINE struct envelope *write_short_letter(struct magazine *magazine, vd_ref to,
                                                         const vd_message *message,
                                                         const void *arguments) {
  struct envelope *letter = magazine_take(magazine);
  const size_t size = message->arguments.size;
  *letter = (struct envelope){.message = message,
                              .generation = ref_generation(to),
                              .grains = size_class_of(sizeof *letter + size)};
  payload_copy_words(envelope_payload(letter), arguments, size);
  return letter;
}

/* Takes a short cut through vd__letter_send when a few plain words go to an ordinary target. */
int vd_send(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments) {
  const size_t size = message->arguments.size;
  if (LIKELY(cx->posts_directly && !message->has_results && message->arguments.part_count == 0 &&
             payload_is_few_words(size))) {
    struct magazine *magazine = &cx->heap.magazines[size_class_of(sizeof(struct envelope) + size)];
    if (magazine->count > 0 && vd_ref_equal(to, cx->outbox.to) && !vd_ref_is_null(to))
      return post_again(cx, write_short_letter(magazine, to, message, arguments));
    struct actor *target = directory_find(&cx->runtime->directory, to);
    if (LIKELY(magazine->count > 0 && target && outbox_count(&cx->outbox) == 0 &&
               is_unlimited(target)))
      return post_first(cx, target, to, write_short_letter(magazine, to, message, arguments));
  }
  return vd__letter_send(cx, to, message, arguments, SEND_PLAIN, NULL);
}
