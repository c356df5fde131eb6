/* Sending letters. */
#include "runtime/actor/letter.h"

#include "runtime/actor/call.h"
#include "runtime/actor/overload.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

enum {
  /* A heavier letter is never gathered, so that an outbox hides little load. */
  MOST_GATHERED_WEIGHT = 16,
};

/* A dead letter pauses nobody, so its sender disposes of it. Otherwise they could pile up. */
static bool needs_gate(uint64_t status, vd_ref to) {
  return (status & STATUS_GATED) || !status_is_of(status, to);
}

static bool is_too_heavy(const vd_ctx *cx, const struct actor *target) {
  return load_weight(actor_load(target)) >= cx->runtime->limits.most_weight;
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
  const bool is_handed_over = is_admitted && !(status & STATUS_LIMITED) && !cx->runtime->driver &&
                              mailbox_try_hand_over(&target->mailbox, letter, letter);
  const bool woke = is_handed_over || (is_admitted && deliver(cx, target, letter));
  spin_unlock(&target->gate);

  vd__observe_settle(cx);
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
  return post(cx, directory_slot(&cx->runtime->directory, ref_slot(to)), to, letter, admission);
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

/* Returns 0, as vd__letter_post_behind does. */
static NOINLINE int flush(vd_ctx *cx) {
  vd__context_flush(cx);
  return 0;
}

NOINLINE int vd__letter_queue_target(vd_ctx *cx, struct actor *target) {
  worker_wake(&cx->worker, &target->task);
  return 0;
}

static ALWAYS_INLINE int post_and_heed_load(vd_ctx *cx, struct actor *target, vd_ref to,
                                            struct envelope *letter) {
  const bool awaits_reply = letter->mode == SEND_CALL || letter->mode == SEND_WAIT;
  const bool may_gather = cx->posts_directly || (cx->observer_lane && !letter->is_postmarked);
  const int error = post(cx, target, to, letter,
                         cx->actor->implementation->builtin ? ADMIT_ALWAYS : ADMIT_IF_ROOM);
  if (UNLIKELY(error)) {
    if (error == VD_EFULL)
      activity_add(&cx->activity, COUNTER_REFUSALS);
    envelope_free(&cx->heap, letter);
  }
  const uint64_t status = actor_status(target);
  if (!(status & STATUS_CROWDED) || awaits_reply)
    return error;
  vd__overload_note(cx, to);
  if (may_gather && !error && !needs_gate(status, to)) {
    cx->outbox.to = to;
    cx->outbox.target = target;
  }
  return error;
}

static NOINLINE int post_with_care(vd_ctx *cx, struct actor *target, vd_ref to,
                                   struct envelope *letter) {
  return post_and_heed_load(cx, target, to, letter);
}

/* These three are for a worker that posts directly, or whose letter passes unobserved. */

static ALWAYS_INLINE int post_again(vd_ctx *cx, struct envelope *letter) {
  return UNLIKELY(outbox_add(&cx->outbox, letter)) ? flush(cx) : 0;
}

NOINLINE int vd__letter_post_behind(vd_ctx *cx, struct actor *target, struct envelope *letter) {
  letter_count(target, letter, cx->outbox.mark);
  return mailbox_append(&target->mailbox, letter, letter) ? vd__letter_queue_target(cx, target) : 0;
}

/* The outbox is empty. */
static ALWAYS_INLINE int post_first(vd_ctx *cx, struct actor *target, vd_ref to,
                                    struct envelope *letter) {
  if (UNLIKELY(actor_status(target) & STATUS_GUARDED))
    return post_with_care(cx, target, to, letter);
  cx->outbox.to = to;
  cx->outbox.target = target;
  return letter_post_plainly(cx, target, letter);
}

static NOINLINE int flush_and_dispatch(vd_ctx *cx, struct actor *target, vd_ref to,
                                       struct envelope *letter) {
  vd__context_flush(cx);
  return post_first(cx, target, to, letter);
}

static NOINLINE int flush_and_post_with_care(vd_ctx *cx, struct actor *target, vd_ref to,
                                             struct envelope *letter) {
  context_flush(cx);
  return post_with_care(cx, target, to, letter);
}

int vd__letter_dispatch(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter) {
  if (UNLIKELY(!cx->posts_directly))
    return flush_and_post_with_care(cx, target, to, letter);
  /* A request is never gathered, since its timeout is already running. */
  if (letter->mode == SEND_PLAIN && vd_ref_equal(to, cx->outbox.to) && !cx->outbox.run.message &&
      letter->weight <= MOST_GATHERED_WEIGHT)
    return post_again(cx, letter);
  return UNLIKELY(outbox_count(&cx->outbox) > 0) ? flush_and_dispatch(cx, target, to, letter)
                                                 : post_first(cx, target, to, letter);
}

int vd_send(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments) {
  if (context_replays(cx))
    return vd__replay_send(cx, to, message, arguments, SEND_PLAIN, NULL);
  return cue_send(cx, letter_send(cx, to, message, arguments, SEND_PLAIN, NULL));
}

/* The rest takes short cuts through vd_send, for a worker. */

/* A whole line, or two workers that each keep reusing one block might share it. */
enum { WORDS_LETTER_SIZE = CACHE_LINE };

_Static_assert(WORDS_LETTER_SIZE >= sizeof(struct envelope) + sizeof(struct words), "they fit");

/* Also clears the way for the next short cut. */
static NOINLINE int send_words_in_full(vd_ctx *cx, vd_ref to, const vd_message *message,
                                       uint64_t first, uint64_t second, uint64_t third) {
  if (cx->posts_directly)
    heap_stock(&cx->heap, WORDS_LETTER_SIZE);
  return vd_send(cx, to, message, &(struct words){first, second, third});
}

/* After heap_has_block. */
static ALWAYS_INLINE struct envelope *write_words(vd_ctx *cx, vd_ref to, const vd_message *message,
                                                  uint64_t first, uint64_t second, uint64_t third) {
  const struct label label = {.message = message, .generation = ref_generation(to)};
  struct envelope *letter =
      envelope_place(heap_take_block(&cx->heap, WORDS_LETTER_SIZE), WORDS_LETTER_SIZE, label, 1);
  words_store(envelope_payload(letter), first, second, third);
  return letter;
}

static NOINLINE int begin_run(vd_ctx *cx, vd_ref to, const vd_message *message, uint64_t first,
                              uint64_t second, uint64_t third) {
  context_flush(cx);
  if (!vd_ref_equal(to, cx->outbox.to) || !vd__outbox_begin_run(&cx->outbox, &cx->heap, message))
    return send_words_in_full(cx, to, message, first, second, third);
  (void)outbox_try_extend_run(&cx->outbox, message, first, second, third);
  return 0;
}

/* For the target of the last send, or for null. */
static NOINLINE int gather_words(vd_ctx *cx, vd_ref to, const vd_message *message, uint64_t first,
                                 uint64_t second, uint64_t third) {
  struct outbox *outbox = &cx->outbox;
  if (UNLIKELY(vd_ref_is_null(to)))
    return send_words_in_full(cx, to, message, first, second, third);
  if (outbox_expects(outbox, message))
    return begin_run(cx, to, message, first, second, third);
  if (outbox->run.message || !heap_has_block(&cx->heap, WORDS_LETTER_SIZE))
    return send_words_in_full(cx, to, message, first, second, third);
  return post_again(cx, write_words(cx, to, message, first, second, third));
}

/* In a block of just its size, since a backlog of observed letters is not bundled. */
static ALWAYS_INLINE struct envelope *write_observed_words(vd_ctx *cx, vd_ref to,
                                                           const vd_message *message,
                                                           uint64_t first, uint64_t second,
                                                           uint64_t third) {
  const struct label label = {
      .message = message, .generation = ref_generation(to), .is_postmarked = true};
  const struct payload_extent none = {0};
  const bool is_one = message->arguments.size <= WORD;
  struct envelope *letter = is_one
                                ? envelope_allocate(&cx->heap, label, WORD, none)
                                : envelope_allocate(&cx->heap, label, sizeof(struct words), none);
  if (LIKELY(letter) && is_one)
    memcpy(envelope_payload(letter), &first, WORD);
  else if (LIKELY(letter))
    words_store(envelope_payload(letter), first, second, third);
  return letter;
}

static NOINLINE int send_observed_words(vd_ctx *cx, vd_ref to, const vd_message *message,
                                        uint64_t first, uint64_t second, uint64_t third) {
  struct actor *target = directory_find(&cx->runtime->directory, to);
  if (UNLIKELY(!target || !cx->is_worker))
    return send_words_in_full(cx, to, message, first, second, third);
  context_flush(cx);
  if (passes_unobserved(cx, target, to) && !cx->runtime->driver) {
    heap_stock(&cx->heap, WORDS_LETTER_SIZE);
    if (LIKELY(heap_has_block(&cx->heap, WORDS_LETTER_SIZE)))
      return post_first(cx, target, to, write_words(cx, to, message, first, second, third));
  }
  struct envelope *letter = write_observed_words(cx, to, message, first, second, third);
  return cue_send(cx, letter ? post_and_heed_load(cx, target, to, letter) : VD_ENOMEM);
}

int vd_send_words(vd_ctx *cx, vd_ref to, const vd_message *message, uint64_t first, uint64_t second,
                  uint64_t third) {
  if (vd_ref_equal(to, cx->outbox.to))
    return outbox_try_extend_run(&cx->outbox, message, first, second, third)
               ? 0
               : gather_words(cx, to, message, first, second, third);
  struct actor *target = directory_find(&cx->runtime->directory, to);
  if (UNLIKELY(!target || !context_is_clear(cx) || !heap_has_block(&cx->heap, WORDS_LETTER_SIZE)))
    return (cx->observer_lane ? send_observed_words : send_words_in_full)(cx, to, message, first,
                                                                          second, third);
  return post_first(cx, target, to, write_words(cx, to, message, first, second, third));
}
