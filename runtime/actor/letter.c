/* Posting letters: past the limits, the observer and the outbox, into a mailbox. */
#include "runtime/actor/letter.h"

#include "runtime/actor/call.h"
#include "runtime/actor/overload.h"
#include "runtime/cues.h"
#include "runtime/observe.h"
#include "runtime/remote/parcel.h"

enum {
  /* A heavier letter is never gathered, so that an outbox hides little load. */
  MOST_GATHERED_WEIGHT = 16,
};

/* A dead letter pauses nobody, so its sender disposes of it. Otherwise they could pile up. */
static bool needs_gate(uint64_t status, vd_ref to) {
  return (status & STATUS_GATED) || !status_is_of(status, to);
}

static inline bool is_proxy(const struct actor *target, vd_ref to) {
  const uint64_t status = actor_status(target);
  return UNLIKELY(status & STATUS_REMOTE) && status_is_of(status, to);
}

/* With the gate of a living target held. */
static bool has_room(const vd_ctx *cx, const struct actor *target, uint64_t status,
                     const vd_message *message) {
  const vd_class *implementation = target->implementation;
  uint32_t handler;
  if ((status & STATUS_CLOGGED) && find_handler(implementation->protocol, message, &handler) &&
      is_constrained(implementation->protocol, handler))
    return false;
  if ((status & STATUS_LIMITED) && load_letters(actor_load(target)) >= implementation->capacity)
    return false;
  return !(status & STATUS_CROWDED) || !is_too_heavy(cx, target);
}

/* True if the caller must schedule the target. */
static inline bool deliver(vd_ctx *cx, struct actor *target, struct envelope *letter) {
  letter_count(target, letter, cx->runtime->limits.overload_mark);
  return context_post(cx, target, letter);
}

/* The emit and the push are one step under the gate, so that specs see the mailbox's own order, and
 * no letter gets in after its target has closed. */
static ALWAYS_INLINE int post_gated(vd_ctx *cx, struct actor *target, vd_ref to,
                                    struct envelope *letter, enum admission admission) {
  const bool is_observed = letter_is_observed(cx, letter);
  const struct message *message = is_observed ? observed_message(cx, letter->message) : NULL;
  const int error = is_observed ? fill_postmark(cx, letter, message) : 0;
  if (error)
    return error;

  spin_lock(&target->gate);
  const uint64_t status = actor_status(target);
  const bool is_open = status_is_open(status, to);
  const bool is_admitted = is_open && (!(status & STATUS_GUARDED) || admission == ADMIT_ALWAYS ||
                                       has_room(cx, target, status, letter->message));
  if (is_observed)
    vd__observe_emit(cx, target, to, letter, message,
                     is_admitted ? RECEPTION_ADMITTED
                     : is_open   ? RECEPTION_REFUSED
                                 : RECEPTION_DEAD);
  const bool is_handed_over = is_admitted && !(status & STATUS_LIMITED) && !context_is_driven(cx) &&
                              mailbox_try_hand_over(&target->mailbox, letter, letter);
  const bool woke = is_handed_over || (is_admitted && deliver(cx, target, letter));
  spin_unlock(&target->gate);

  observe_settle(cx);
  if (woke)
    context_schedule(cx, target);
  if (!is_open)
    vd__letter_dispose(cx, to, letter, DROP_DEAD);
  return is_open && !is_admitted ? VD_EFULL : 0;
}

/* The outbox is empty. */
static ALWAYS_INLINE int post(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter,
                              enum admission admission) {
  const uint64_t status = actor_status(target);
  if (letter_is_observed(cx, letter) || needs_gate(status, to) ||
      ((status & STATUS_CROWDED) && is_too_heavy(cx, target)))
    return post_gated(cx, target, to, letter, admission);
  if (deliver(cx, target, letter))
    context_schedule(cx, target);
  return 0;
}

int vd__letter_post(vd_ctx *cx, vd_ref to, struct envelope *letter, enum admission admission) {
  letter->generation = ref_generation(to);
  context_flush(cx);
  struct actor *target = directory_slot(&cx->runtime->directory, ref_slot(to));
  return is_proxy(target, to) ? vd__parcel_post(cx, target, to, letter, &(vd_ref){0})
                              : post(cx, target, to, letter, admission);
}

void vd__context_flush(vd_ctx *cx) {
  struct outbox *outbox = &cx->outbox;
  struct actor *woken = vd__outbox_flush(outbox, &cx->heap);
  if (woken)
    context_schedule(cx, woken);
  const uint64_t status = actor_status(outbox->target);
  if (LIKELY(!(status & STATUS_GUARDED)))
    return;
  if (status & STATUS_CROWDED)
    vd__overload_note(cx, outbox->to);
  if (needs_gate(status, outbox->to) || is_too_heavy(cx, outbox->target))
    outbox->to = (vd_ref){0};
}

NOINLINE int vd__letter_queue_target(vd_ctx *cx, struct actor *target) {
  worker_wake(&cx->worker, &target->task);
  return 0;
}

static bool awaits_reply(const struct envelope *letter) {
  return letter->mode == SEND_CALL || letter->mode == SEND_WAIT;
}

static void take_back(vd_ctx *cx, struct envelope *letter, int error) {
  if (error == VD_EFULL)
    activity_add(&cx->activity, COUNTER_REFUSALS);
  envelope_free(&cx->heap, letter);
}

static NOINLINE int post_to_proxy(vd_ctx *cx, struct actor *target, vd_ref to,
                                  struct envelope *letter) {
  const bool may_pause = !awaits_reply(letter);
  vd_ref crowded = {0};
  const int error = vd__parcel_post(cx, target, to, letter, &crowded);
  if (UNLIKELY(error))
    take_back(cx, letter, error);
  if (may_pause && !vd_ref_is_null(crowded))
    vd__overload_note(cx, crowded);
  return error;
}

NOINLINE int vd__letter_post_with_care(vd_ctx *cx, struct actor *target, vd_ref to,
                                       struct envelope *letter) {
  if (is_proxy(target, to))
    return post_to_proxy(cx, target, to, letter);
  const bool may_pause = !awaits_reply(letter);
  const int error = post(cx, target, to, letter,
                         cx->actor->implementation->builtin ? ADMIT_ALWAYS : ADMIT_IF_ROOM);
  if (UNLIKELY(error))
    take_back(cx, letter, error);
  const uint64_t status = actor_status(target);
  if (!(status & STATUS_CROWDED) || !may_pause)
    return error;
  vd__overload_note(cx, to);
  const bool may_gather =
      cx->is_worker && (!cx->observer_lane || leaves_unobserved(cx, target, to));
  if (may_gather && !error && !needs_gate(status, to)) {
    cx->outbox.to = to;
    cx->outbox.target = target;
  }
  return error;
}

NOINLINE int vd__letter_gather(vd_ctx *cx, struct envelope *letter) {
  if (UNLIKELY(cx->outbox.run.message))
    vd__outbox_end_run(&cx->outbox, &cx->heap);
  if (UNLIKELY(outbox_add(&cx->outbox, letter)))
    vd__context_flush(cx);
  return 0;
}

NOINLINE int vd__letter_post_behind(vd_ctx *cx, struct actor *target, struct envelope *letter) {
  letter_count(target, letter, cx->outbox.mark);
  return mailbox_append(&target->mailbox, letter, letter) ? vd__letter_queue_target(cx, target) : 0;
}

static NOINLINE int flush_and_dispatch(vd_ctx *cx, struct actor *target, vd_ref to,
                                       struct envelope *letter) {
  vd__context_flush(cx);
  return letter_post_first(cx, target, to, letter);
}

static NOINLINE int flush_and_post_with_care(vd_ctx *cx, struct actor *target, vd_ref to,
                                             struct envelope *letter) {
  context_flush(cx);
  return vd__letter_post_with_care(cx, target, to, letter);
}

int vd__letter_dispatch(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter) {
  if (UNLIKELY(!cx->posts_directly))
    return flush_and_post_with_care(cx, target, to, letter);
  /* A request is never gathered, since its timeout is already running. */
  if (letter->mode == SEND_PLAIN && vd_ref_equal(to, cx->outbox.to) &&
      letter->weight <= MOST_GATHERED_WEIGHT)
    return vd__letter_gather(cx, letter);
  return UNLIKELY(outbox_count(&cx->outbox) > 0) ? flush_and_dispatch(cx, target, to, letter)
                                                 : letter_post_first(cx, target, to, letter);
}
