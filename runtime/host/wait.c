/* What a host thread blocks for. */
#include "runtime/host/wait.h"

#include <sched.h>

#include "runtime/actor/call.h"
#include "runtime/actor/watch.h"
#include "runtime/cues.h"
#include "runtime/host/manual.h"
#include "runtime/observe.h"

/* A quick answer comes sooner than a sleeping thread could be woken for it. */
enum { YIELDS_BEFORE_SLEEPING = 32 };

bool vd__host_await(vd_ctx *host, instant deadline) {
  struct runtime *runtime = host->runtime;
  struct waiter *waiter = host->waiter;
  const bool runs_inbox = require_first_host(host) == 0;
  if (context_is_driven(host))
    return vd__driver_await(host, deadline);
  if (runtime->is_manual)
    return runs_inbox ? vd__manual_await(runtime, deadline) : waiter_is_done(waiter);
  for (int i = 0; i < YIELDS_BEFORE_SLEEPING && !waiter_is_done(waiter); i++)
    sched_yield();
  for (instant now; !waiter_is_done(waiter) && (now = runtime_now(runtime)) < deadline;) {
    uv_mutex_lock(&waiter->lock);
    const bool has_turns = runs_inbox && runtime->inbox.first;
    if (!has_turns && !waiter_is_done(waiter))
      (void)uv_cond_timedwait(&waiter->changed, &waiter->lock,
                              (uint64_t)MIN(deadline - now, LONGEST_SLEEP));
    uv_mutex_unlock(&waiter->lock);
    if (has_turns)
      (void)vd__inbox_run(runtime);
  }
  return waiter_is_done(waiter);
}

static int check_wait(const vd_ctx *host, vd_duration timeout) {
  const int error = require_host(host);
  if (error || timeout < 0)
    return error ? error : VD_EINVAL;
  return host_is_in_a_turn(host) ? VD_ECONTEXT : 0;
}

/* Readies the waiter, and gives the deadline. */
static instant begin_wait(vd_ctx *host, vd_ref subject, const vd_message *question,
                          vd_duration timeout) {
  host->waiter->subject = subject;
  host->waiter->question = question;
  waiter_set(host->waiter, false);
  return instant_after(runtime_now(host->runtime), timeout);
}

static int join(vd_ctx *host, vd_ref actor, vd_duration timeout) {
  if (!directory_find(&host->runtime->directory, actor))
    return VD_EINVAL;
  const instant deadline = begin_wait(host, actor, NULL, timeout);
  if (context_is_driven(host) && vd__driver_can_join(host->runtime->driver, deadline))
    return vd__driver_join(host, actor, deadline) ? 0 : VD_ETIMEDOUT;
  struct watch watch = {.kind = WATCH_JOIN, .target = actor, .waiter = host->waiter};
  const int error = vd__watch_list(host, &watch);
  if (error)
    return error == VD_EDEAD ? 0 : error;
  if (vd__host_await(host, deadline))
    return 0;
  if (vd__watch_unlist(host, &watch))
    return VD_ETIMEDOUT;
  (void)vd__host_await(host, NEVER);
  return 0;
}

int vd_join(vd_ctx *host, vd_ref actor, vd_duration timeout) {
  const int error = check_wait(host, timeout);
  return error ? error : (int)CUED(host, join(host, actor, timeout), CUE_JOIN, .to = actor);
}

void vd__wait_forget(vd_ctx *host) {
  if (host->waiter->last_call)
    call_release(host, host->waiter->last_call);
  host->waiter->last_call = NULL;
}

int vd_wait(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
            vd_duration timeout, void *results) {
  int error = check_wait(cx, timeout);
  if (error)
    return error;
  if (call_is_mutated(cx))
    return vd__mutate(cx, &(struct order){.kind = VD_SITE_WAIT,
                                          .to = to,
                                          .message = message,
                                          .payload = arguments,
                                          .time = timeout,
                                          .out = results});
  if (begin_call(cx) == ANSWER_RECORDED)
    return vd__replay_wait(cx, to, message, arguments, results);
  const instant deadline = begin_wait(cx, to, message, timeout);
  struct call *call;
  error = vd__call_begin(cx, to, message, arguments, SEND_WAIT, &call);
  if (error)
    return cue_send(cx, error);
  /* Only now, since the arguments may point into the last results. */
  vd__wait_forget(cx);
  cx->waiter->last_call = call;
  if (!vd__host_await(cx, deadline) && !vd__call_time_out(cx, call))
    (void)vd__host_await(cx, NEVER);
  if (cx->observer_lane)
    vd__observe_resume(cx, call, call->status);
  if (call->status == 0 && results)
    payload_copy_shallow(results, call->results, message->results.size);
  else if (call->status == 0)
    vd__payload_free_buffers(&message->results, call->results);
  return call->status;
}
