/* An actor's side of the calls that it makes. */
#include "runtime/actor/caller.h"

#include "runtime/actor/cycle.h"
#include "runtime/actor/timeouts.h"
#include "runtime/actor/turn.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

static struct list *list_for(struct agenda *agenda, enum send_mode mode) {
  return mode == SEND_CALL ? &agenda->held_calls : &agenda->asks;
}

static ALWAYS_INLINE int begin(vd_ctx *cx, vd_ref to, const vd_message *message,
                               const void *arguments, vd_duration timeout,
                               const vd_continuation *continuation, enum send_mode mode) {
  if (context_replays(cx))
    return vd__replay_send(cx, to, message, arguments, mode, continuation);
  struct actor *actor = cx->actor;
  int error = require_running_actor(cx);
  if (error || UNLIKELY(timeout < 0))
    return cue_send(cx, error ? error : VD_EINVAL);
  struct agenda *agenda = own_agenda(cx);
  struct call *call;
  error = agenda ? call_begin(cx, to, message, arguments, mode, &call) : VD_ENOMEM;
  if (error)
    return cue_send(cx, error);

  /* Member by member, as they were stored a moment ago. */
  call->continuation.invoke = continuation->invoke;
  call->continuation.done = continuation->done;
  call->continuation.tag = continuation->tag;
  list_append(list_for(agenda, mode), &call->link);
  if (mode == SEND_CALL) {
    agenda->held_count++;
    actor_set_hold(actor, HOLD_CALL, true);
  }
  timeout_start(cx, call, timeout);
  return 0;
}

FLATTEN int vd_call(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                    vd_duration timeout, const vd_continuation *continuation) {
  return begin(cx, to, message, arguments, timeout, continuation, SEND_CALL);
}

FLATTEN int vd_ask(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
                   vd_duration timeout, const vd_continuation *continuation) {
  return begin(cx, to, message, arguments, timeout, continuation, SEND_ASK);
}

static ALWAYS_INLINE void run_continuation(vd_ctx *cx, struct call *call, int status) {
  struct actor *actor = cx->actor;
  struct agenda *agenda = actor->agenda;
  waits_withhold(actor);
  timeout_end(agenda, call);
  list_remove(list_for(agenda, call->envelope.mode), &call->link);
  if (call->envelope.mode == SEND_CALL)
    actor_set_hold(actor, HOLD_CALL, --agenda->held_count > 0);
  if (UNLIKELY(cx->observer_lane))
    vd__observe_resume(cx, call, status);

  const vd_continuation *continuation = &call->continuation;
  const vd_layout *layout = &call->envelope.message->results;
  const void *results = status == 0 && layout->size > 0 ? call->results : NULL;
  activity_begin_turn(&cx->activity, &vd__chores[CHORE_CONTINUATION]);
  if (continuation->done)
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
  for (struct link *link = calls->first, *next; link; link = next) {
    struct call *call = CONTAINER_OF(link, struct call, link);
    next = link->next;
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
