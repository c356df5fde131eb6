/* Calls from the host thread, which blocks until their outcome. */
#include "runtime/actor/wait.h"

#include <sched.h>

#include "runtime/actor/call.h"
#include "runtime/observe.h"

/* A quick answer comes sooner than a sleeping thread could be woken for it. */
enum { YIELDS_BEFORE_SLEEPING = 32 };

int vd__waiter_init(struct waiter *waiter) {
  if (uv_mutex_init(&waiter->lock) != 0)
    return VD_ESYSTEM;
  if (uv_cond_init(&waiter->answered) == 0)
    return 0;
  uv_mutex_destroy(&waiter->lock);
  return VD_ESYSTEM;
}

void vd__waiter_destroy(struct waiter *waiter) {
  uv_cond_destroy(&waiter->answered);
  uv_mutex_destroy(&waiter->lock);
}

static bool has_outcome(const struct waiter *waiter) {
  /* Acquire: pairs with set_outcome, so that the call's status and results can be read. */
  return atomic_load_explicit(&waiter->has_outcome, memory_order_acquire);
}

static void set_outcome(struct waiter *waiter, bool is_there) {
  /* Release: pairs with has_outcome. */
  atomic_store_explicit(&waiter->has_outcome, is_there, memory_order_release);
}

void vd__waiter_notify(struct waiter *waiter) {
  uv_mutex_lock(&waiter->lock);
  set_outcome(waiter, true);
  uv_mutex_unlock(&waiter->lock);
  uv_cond_signal(&waiter->answered);
}

/* False if the deadline came first. */
static bool await_outcome(vd_ctx *host, instant deadline) {
  /* A longer sleep could overflow the clock that libuv adds it to. */
  const int64_t longest_sleep = VD_SECONDS(3600);
  struct waiter *waiter = host->waiter;
  for (int i = 0; i < YIELDS_BEFORE_SLEEPING; i++) {
    if (has_outcome(waiter))
      return true;
    sched_yield();
  }
  uv_mutex_lock(&waiter->lock);
  for (instant now; !has_outcome(waiter) && (now = runtime_now(host->runtime)) < deadline;)
    (void)uv_cond_timedwait(&waiter->answered, &waiter->lock,
                            (uint64_t)MIN(deadline - now, longest_sleep));
  uv_mutex_unlock(&waiter->lock);
  return has_outcome(waiter);
}

void vd__wait_forget(vd_ctx *host) {
  if (host->waiter->last_call)
    call_release(host, host->waiter->last_call);
  host->waiter->last_call = NULL;
}

int vd_wait(vd_ctx *cx, vd_ref to, const vd_message *message, const void *arguments,
            vd_duration timeout, void *results) {
  if (!context_is_host(cx))
    return VD_ECONTEXT;
  if (timeout < 0)
    return VD_EINVAL;
  const instant deadline = instant_after(runtime_now(cx->runtime), timeout);
  set_outcome(cx->waiter, false);
  struct call *call;
  const int error = vd__call_begin(cx, to, message, arguments, SEND_WAIT, &call);
  if (error)
    return error;

  /* Only now, since the arguments may point into the last results. */
  vd__wait_forget(cx);
  cx->waiter->last_call = call;
  if (!await_outcome(cx, deadline) && !vd__call_give_up(cx, call))
    (void)await_outcome(cx, NEVER);
  if (cx->observer_lane)
    vd__observe_resume(cx, call, call->status);
  if (call->status == 0 && results)
    payload_copy_shallow(results, call->results, message->results.size);
  else if (call->status == 0)
    vd__payload_free_buffers(&message->results, call->results);
  return call->status;
}
