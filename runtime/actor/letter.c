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

static NOINLINE int post_again(vd_ctx *cx, struct envelope *letter) {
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
  if (letter->mode == SEND_PLAIN && vd_ref_equal(to, cx->outbox.to) &&
      letter->weight <= MOST_GATHERED_WEIGHT)
    return post_again(cx, letter);
  return UNLIKELY(outbox_count(&cx->outbox) > 0) ? flush_and_dispatch(cx, target, to, letter)
                                                 : post_first(cx, target, to, letter);
}

static NOINLINE int send_in_full(vd_ctx *cx, vd_ref to, const vd_message *message,
                                 const void *arguments) {
  if (context_replays(cx))
    return vd__replay_send(cx, to, message, arguments, SEND_PLAIN, NULL);
  return cue_send(cx, letter_send(cx, to, message, arguments, SEND_PLAIN, NULL));
}

/* The rest takes short cuts through send_in_full, for a worker. */

/* For a message that the outbox expects, and whose run is full if it has one: begins a run. False
 * if it cannot, or the target needs more care by now. */
static NOINLINE bool begin_run(vd_ctx *cx, const vd_message *message) {
  if (cx->outbox.run.message)
    vd__context_flush(cx);
  return !vd_ref_is_null(cx->outbox.to) && vd__outbox_begin_run(&cx->outbox, &cx->heap, message);
}

/* For arguments that can be bundled, to the target of the last send: where they go, or NULL. */
static ALWAYS_INLINE char *find_place_in_run(vd_ctx *cx, const vd_message *message) {
  struct outbox *outbox = &cx->outbox;
  char *place = run_place(&outbox->run, message);
  if (place || (outbox->run.message != message && !outbox_expects(outbox, message)))
    return place;
  return begin_run(cx, message) ? run_end(&outbox->run) : NULL;
}

int vd_send(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments) {
  const vd_layout *layout = &message->arguments;
  const bool may_join_run = vd_ref_equal(to, cx->outbox.to) && cx->posts_directly &&
                            !message->has_results && layout->part_count == 0 &&
                            layout->size <= LARGEST_BUNDLED && !vd_ref_is_null(to);
  char *place = may_join_run ? find_place_in_run(cx, message) : NULL;
  if (!place)
    return send_in_full(cx, to, message, arguments);
  payload_copy_shallow(place, arguments, layout->size);
  run_extend(&cx->outbox.run, place);
  return 0;
}

static NOINLINE int send_words_in_full(vd_ctx *cx, vd_ref to, const vd_message *message,
                                       uint64_t first, uint64_t second, uint64_t third) {
  return send_in_full(cx, to, message, &(struct words){first, second, third});
}

/* A letter to an idle actor has a whole line. Its block is soon used again, and two workers that
 * each kept using one might otherwise share a line for good. */
enum { LONE_LETTER_SIZE = CACHE_LINE };

_Static_assert(LONE_LETTER_SIZE >= sizeof(struct envelope) + sizeof(struct words), "they fit");

/* After heap_has_block. */
static ALWAYS_INLINE struct envelope *write_lone_words(vd_ctx *cx, vd_ref to,
                                                       const vd_message *message, uint64_t first,
                                                       uint64_t second, uint64_t third) {
  const struct label label = {.message = message, .generation = ref_generation(to)};
  struct envelope *letter =
      envelope_place(heap_take_block(&cx->heap, LONE_LETTER_SIZE), LONE_LETTER_SIZE, label, 1);
  words_store(envelope_payload(letter), first, second, third);
  return letter;
}

/* In a block of just its size, since it may be part of a backlog. NULL if memory ran out. */
static ALWAYS_INLINE struct envelope *write_words(vd_ctx *cx, vd_ref to, const vd_message *message,
                                                  bool is_postmarked, struct words words) {
  const struct label label = {
      .message = message, .generation = ref_generation(to), .is_postmarked = is_postmarked};
  const struct payload_extent none = {0};
  const bool is_one = message->arguments.size <= WORD;
  struct envelope *letter = is_one ? envelope_allocate(&cx->heap, label, WORD, none)
                                   : envelope_allocate(&cx->heap, label, sizeof words, none);
  if (LIKELY(letter) && is_one)
    memcpy(envelope_payload(letter), &words.first, WORD);
  else if (LIKELY(letter))
    words_store(envelope_payload(letter), words.first, words.second, words.third);
  return letter;
}

/* For the target of the last send, or for null. */
static NOINLINE int gather_words(vd_ctx *cx, vd_ref to, const vd_message *message, uint64_t first,
                                 uint64_t second, uint64_t third) {
  char *place = vd_ref_is_null(to) ? NULL : find_place_in_run(cx, message);
  if (place) {
    words_store(place, first, second, third);
    run_extend(&cx->outbox.run, place);
    return 0;
  }
  struct envelope *letter =
      vd_ref_is_null(cx->outbox.to)
          ? NULL
          : write_words(cx, to, message, false, (struct words){first, second, third});
  return letter ? post_again(cx, letter)
                : send_words_in_full(cx, to, message, first, second, third);
}

/* For any other target. It also clears the way for the next letter to an idle actor. */
static NOINLINE int post_words(vd_ctx *cx, vd_ref to, const vd_message *message, uint64_t first,
                               uint64_t second, uint64_t third) {
  struct actor *target = directory_find(&cx->runtime->directory, to);
  if (UNLIKELY(!target || !cx->posts_directly))
    return send_words_in_full(cx, to, message, first, second, third);
  context_flush(cx);
  heap_stock(&cx->heap, LONE_LETTER_SIZE);
  struct envelope *letter =
      write_words(cx, to, message, false, (struct words){first, second, third});
  return LIKELY(letter) ? post_first(cx, target, to, letter) : VD_ENOMEM;
}

static NOINLINE int post_observed_words(vd_ctx *cx, vd_ref to, const vd_message *message,
                                        uint64_t first, uint64_t second, uint64_t third) {
  struct actor *target = directory_find(&cx->runtime->directory, to);
  if (UNLIKELY(!target || !cx->is_worker))
    return send_words_in_full(cx, to, message, first, second, third);
  context_flush(cx);
  const struct words words = {first, second, third};
  if (passes_unobserved(cx, target, to) && !cx->runtime->driver) {
    struct envelope *letter = write_words(cx, to, message, false, words);
    return LIKELY(letter) ? post_first(cx, target, to, letter) : VD_ENOMEM;
  }
  struct envelope *letter = write_words(cx, to, message, true, words);
  return cue_send(cx, letter ? post_and_heed_load(cx, target, to, letter) : VD_ENOMEM);
}

int vd_send_words(vd_ctx *cx, vd_ref to, const vd_message *message, uint64_t first, uint64_t second,
                  uint64_t third) {
  if (vd_ref_equal(to, cx->outbox.to)) {
    char *place = run_place(&cx->outbox.run, message);
    if (UNLIKELY(!place))
      return gather_words(cx, to, message, first, second, third);
    words_store(place, first, second, third);
    run_extend(&cx->outbox.run, place);
    return 0;
  }
  struct actor *target = directory_find(&cx->runtime->directory, to);
  if (UNLIKELY(!target || !context_is_clear(cx) || !mailbox_seems_idle(&target->mailbox) ||
               !heap_has_block(&cx->heap, LONE_LETTER_SIZE)))
    return (cx->observer_lane ? post_observed_words : post_words)(cx, to, message, first, second,
                                                                  third);
  return post_first(cx, target, to, write_lone_words(cx, to, message, first, second, third));
}
