/* An actor's side of the calls that it makes. */
#include "runtime/actor/caller.h"

#include "runtime/actor/cycle.h"
#include "runtime/actor/letter.h"
#include "runtime/actor/timeouts.h"
#include "runtime/actor/turn.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

static struct list *list_for(struct agenda *agenda, enum send_mode mode) {
  return mode == SEND_CALL ? &agenda->held_calls : &agenda->asks;
}

static ALWAYS_INLINE void enrol(struct actor *actor, struct call *call,
                                const vd_continuation *continuation, enum send_mode mode) {
  /* Member by member, as they were stored a moment ago. */
  call->continuation.invoke = continuation->invoke;
  call->continuation.done = continuation->done;
  call->continuation.tag = continuation->tag;
  struct agenda *agenda = actor->agenda;
  list_append(list_for(agenda, mode), &call->link);
  if (mode == SEND_CALL) {
    agenda->held_count++;
    actor_set_hold(actor, HOLD_CALL, true);
  }
}

/* What the short cut allocates: whole cache lines, as for letters. */
enum { SHORT_CALL_SIZE = 3 * CACHE_LINE, SHORT_REQUEST_SIZE = 2 * CACHE_LINE };

_Static_assert(SHORT_CALL_SIZE >= sizeof(struct call) + FEW_WORDS &&
                   SHORT_REQUEST_SIZE >=
                       sizeof(struct postmark) + sizeof(struct envelope) + FEW_WORDS,
               "they fit");

/* Also clears the way for the next short cut. */
static NOINLINE int begin(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                          vd_duration timeout, const vd_continuation *continuation,
                          enum send_mode mode) {
  if (call_is_mutated(cx))
    return vd__mutate(cx, &(struct order){.kind = mode == SEND_CALL ? VD_SITE_CALL : VD_SITE_ASK,
                                          .to = to,
                                          .message = message,
                                          .payload = arguments,
                                          .time = timeout,
                                          .continuation = continuation});
  if (begin_call(cx) == ANSWER_RECORDED)
    return vd__replay_send(cx, to, message, arguments, mode, continuation);
  int error = require_running_actor(cx);
  if (error || UNLIKELY(timeout < 0))
    return cue_send(cx, error ? error : VD_EINVAL);
  struct call *call;
  error = own_agenda(cx) ? vd__call_begin(cx, to, message, arguments, mode, &call) : VD_ENOMEM;
  if (error)
    return cue_send(cx, error);
  enrol(cx->actor, call, continuation, mode);
  timeout_start(cx, call, timeout);
  if (cx->posts_directly) {
    heap_stock(&cx->heap, SHORT_CALL_SIZE);
    heap_stock(&cx->heap, SHORT_REQUEST_SIZE);
  }
  return 0;
}

/* The callee, if nothing about the call is special or can fail, and otherwise NULL. */
static ALWAYS_INLINE struct actor *find_short_cut(const vd_ctx *cx, vd_ref to,
                                                  const vd_message *message, vd_duration timeout) {
  const struct actor *actor = cx->actor;
  if (UNLIKELY(!context_is_clear(cx) || actor->stage != STAGE_RUNNING || !actor->agenda ||
               !timeout_can_wait(actor->agenda, timeout) ||
               !layout_is_few_words(&message->arguments) || message->results.size > FEW_WORDS ||
               !heap_has_block(&cx->heap, SHORT_CALL_SIZE) ||
               !heap_has_block(&cx->heap, SHORT_REQUEST_SIZE)))
    return NULL;
  struct actor *callee = directory_find(&cx->runtime->directory, to);
  return LIKELY(callee && !(actor_status(callee) & STATUS_GUARDED)) ? callee : NULL;
}

/* Makes a call by the short cut, and gives its request. */
static ALWAYS_INLINE struct envelope *
write_request(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
              vd_duration timeout, const vd_continuation *continuation, enum send_mode mode) {
  struct call *call = heap_take_block(&cx->heap, SHORT_CALL_SIZE);
  call->timeout = timeout;
  enrol(cx->actor, call, continuation, mode);
  call_init(cx, call, SHORT_CALL_SIZE, to, message, mode);
  const struct label label = {message, ref_generation(to), ENVELOPE_LETTER, mode, true};
  struct envelope *request =
      envelope_place(heap_take_block(&cx->heap, SHORT_REQUEST_SIZE), SHORT_REQUEST_SIZE, label, 1);
  envelope_postmark(request)->call = call;
  payload_copy_words(envelope_payload(request), arguments, message->arguments.size);
  return request;
}

static ALWAYS_INLINE int call_or_ask(vd_ctx *cx, vd_ref to, const vd_message *message,
                                     const void *arguments, vd_duration timeout,
                                     const vd_continuation *continuation, enum send_mode mode) {
  struct actor *callee = find_short_cut(cx, to, message, timeout);
  if (!callee)
    return begin(cx, to, message, arguments, timeout, continuation, mode);
  return letter_post_plainly(
      cx, callee, write_request(cx, to, message, arguments, timeout, continuation, mode));
}

int vd_call(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
            vd_duration timeout, const vd_continuation *continuation) {
  return call_or_ask(cx, to, message, arguments, timeout, continuation, SEND_CALL);
}

int vd_ask(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
           vd_duration timeout, const vd_continuation *continuation) {
  return call_or_ask(cx, to, message, arguments, timeout, continuation, SEND_ASK);
}

static ALWAYS_INLINE void run_continuation(vd_ctx *cx, struct call *call, int status) {
  struct actor *actor = cx->actor;
  struct agenda *agenda = actor->agenda;
  waits_withhold(actor);
  timeout_end(agenda, call);
  if (UNLIKELY(call->envelope.mode == SEND_ASK)) {
    list_remove(&agenda->asks, &call->link);
  } else {
    list_remove(&agenda->held_calls, &call->link);
    if (LIKELY(--agenda->held_count == 0))
      actor_set_hold(actor, HOLD_CALL, false);
  }
  if (UNLIKELY(cx->observer_lane))
    vd__observe_resume(cx, call, status);

  const vd_continuation *continuation = &call->continuation;
  const vd_layout *layout = &call->envelope.message->results;
  const void *results = status == 0 && layout->size > 0 ? call->results : NULL;
  activity_begin_turn(&cx->activity, &vd__chores[CHORE_CONTINUATION]);
  if (LIKELY(continuation->done))
    continuation->invoke(continuation->done, cx, actor_state(actor), status, results,
                         continuation->tag);
  else if (results)
    vd__payload_free_buffers(layout, results);
  turn_end(cx, actor);
}

void vd__caller_resume(vd_ctx *cx, struct call *call) {
  if (UNLIKELY(call->is_half_dismissed)) {
    vd__call_dismiss(cx, call); /* It was cancelled by a restart. */
    return;
  }
  run_continuation(cx, call, call->status);
  call_release(cx, call);
}

void vd__call_dismiss(vd_ctx *cx, struct call *call) {
  if (!call->is_half_dismissed) {
    call->is_half_dismissed = true;
    return;
  }
  if (call->status == 0)
    vd__payload_free_buffers(&call->envelope.message->results, call->results);
  call_release(cx, call);
}

static void cancel_each(vd_ctx *cx, const struct list *calls) {
  LIST_FOR_EACH_REMOVING (struct call, call, calls, link) {
    const bool outcome_was_sent = !vd__call_give_up(cx, call);
    run_continuation(cx, call, VD_ECANCELED);
    if (outcome_was_sent)
      vd__call_dismiss(cx, call);
    else
      call_release(cx, call);
  }
}

void vd__caller_cancel_all(vd_ctx *cx) {
  cancel_each(cx, &cx->actor->agenda->held_calls);
  cancel_each(cx, &cx->actor->agenda->asks);
}
