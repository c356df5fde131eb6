/* Plain sends, and their short cuts. Most go to an idle actor, or continue a run. */
#include "runtime/actor/letter.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

static NOINLINE int send_in_full(vd_ctx *cx, vd_ref to, const vd_message *message,
                                 const void *arguments) {
  if (call_is_mutated(cx))
    return vd__mutate(
        cx,
        &(struct order){.kind = VD_SITE_SEND, .to = to, .message = message, .payload = arguments});
  if (begin_call(cx) == ANSWER_RECORDED)
    return vd__replay_send(cx, to, message, arguments, SEND_PLAIN, NULL);
  return cue_send(cx, letter_send(cx, to, message, arguments, SEND_PLAIN, NULL));
}

/* For a message that the outbox expects, and whose run is full if it has one: begins a run. False
 * if it cannot, or the target needs more care by now. */
static NOINLINE bool begin_run(vd_ctx *cx, const vd_message *message) {
  if (cx->outbox.run.message)
    vd__context_flush(cx);
  return !vd_ref_is_null(cx->outbox.to) &&
         vd__outbox_begin_run(&cx->outbox, &cx->heap, actor_ref(cx->actor), message);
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

/* The same for a letter that no gate will postmark. */
static ALWAYS_INLINE struct envelope *write_ungated_words(vd_ctx *cx, const struct actor *target,
                                                          vd_ref to, const vd_message *message,
                                                          struct words words) {
  if (!has_observed_turns(target))
    return write_words(cx, to, message, false, words);
  struct envelope *letter = write_words(cx, to, message, true, words);
  if (LIKELY(letter))
    envelope_postmark(letter)->sender = actor_ref(cx->actor);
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
  struct envelope *letter = vd_ref_is_null(cx->outbox.to)
                                ? NULL
                                : write_ungated_words(cx, cx->outbox.target, to, message,
                                                      (struct words){first, second, third});
  return letter ? vd__letter_gather(cx, letter)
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
  return LIKELY(letter) ? letter_post_first(cx, target, to, letter) : VD_ENOMEM;
}

static NOINLINE int post_observed_words(vd_ctx *cx, vd_ref to, const vd_message *message,
                                        uint64_t first, uint64_t second, uint64_t third) {
  struct actor *target = directory_find(&cx->runtime->directory, to);
  if (UNLIKELY(!target || !cx->is_worker))
    return send_words_in_full(cx, to, message, first, second, third);
  context_flush(cx);
  const struct words words = {first, second, third};
  if (leaves_unobserved(cx, target, to)) {
    struct envelope *letter = write_ungated_words(cx, target, to, message, words);
    return LIKELY(letter) ? letter_post_first(cx, target, to, letter) : VD_ENOMEM;
  }
  struct envelope *letter = write_words(cx, to, message, true, words);
  return cue_send(cx, letter ? vd__letter_post_with_care(cx, target, to, letter) : VD_ENOMEM);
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
  return letter_post_first(cx, target, to, write_lone_words(cx, to, message, first, second, third));
}
