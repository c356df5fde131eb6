/* A runtime, and the context through which each of its threads works.
 *
 * A message goes from actor/letter.c through actor/mailbox.h to actor/turn.c, which the scheduler
 * in sched/ runs. observe.c tells the monitor about each step when a spec or a trace is set. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "base/clock.h"
#include "monitor/reporter.h"
#include "runtime/actor/alarms.h"
#include "runtime/actor/directory.h"
#include "runtime/actor/outbox.h"
#include "runtime/control/driver.h"
#include "runtime/sched/scheduler.h"

/* Where a host thread sleeps until the outcome of its call arrives. */
struct waiter {
  uv_mutex_t lock;
  uv_cond_t answered;
  atomic_bool has_outcome;
  struct call *last_call; /* keeps the results of the last wait alive */
};

struct vd_ctx {
  struct worker worker; /* unused by the host */
  alignas(CACHE_LINE) struct runtime *runtime;
  struct actor *actor;                 /* that is running, or the root for the host */
  struct waiter *waiter;               /* NULL unless it is the host */
  struct observer_lane *observer_lane; /* NULL unless the run is observed */
  bool must_settle;                    /* after the last event that it observed */
  bool posts_directly;                 /* it is a worker, and there is no observer or driver */

  /* The letter being handled, while it still needs a reply, and the promise that stands for it. */
  struct envelope *request;
  vd_promise promise;

  struct slot_cache slots;
  alignas(CACHE_LINE) struct outbox outbox;
  alignas(CACHE_LINE) struct heap_cache heap;
};

struct runtime {
  size_t worker_count;
  struct worker **workers;
  struct driver *driver;           /* or NULL */
  struct observation *observation; /* or NULL */
  struct reporter *reporter;       /* NULL if nobody asked for reports */
  struct directory directory;
  struct scheduler scheduler;
  struct alarms alarms;
  struct heap heap;
  struct waiter waiter;
  uv_mutex_t cycle_lock;           /* held to confirm a cycle and choose the call that fails */
  bool searches_at_once;           /* for cycles; changes only with the workers asleep */
  atomic_bool has_deferred_search; /* for a cycle, left to an alarm */
  struct vd_ctx contexts[];        /* the workers', and then the host's */
};

static inline instant runtime_now(const struct runtime *runtime) {
  return runtime->driver ? runtime->driver->now(runtime->driver) : real_time();
}

static inline vd_ctx *context_of(struct worker *worker) {
  return CONTAINER_OF(worker, vd_ctx, worker);
}

static inline bool context_is_host(const vd_ctx *cx) {
  return cx->waiter != NULL;
}

/* Makes runnable an actor that the caller has come to own. */
static inline void context_schedule(vd_ctx *cx, struct actor *actor) {
  if (UNLIKELY(context_is_host(cx)))
    vd__scheduler_submit(&cx->runtime->scheduler, &actor->task);
  else
    worker_wake(&cx->worker, &actor->task);
}

/* Does nothing if `ref` is null or has stopped. */
static inline void context_raise(vd_ctx *cx, vd_ref ref, unsigned bits) {
  struct actor *actor = directory_find(&cx->runtime->directory, ref);
  if (actor && actor_raise(actor, ref, bits))
    context_schedule(cx, actor);
}

/* Posts the letters gathered so far. It comes before any other effect that leaves the actor. */
static inline void context_flush(vd_ctx *cx) {
  if (UNLIKELY(outbox_count(&cx->outbox) > 0)) {
    struct actor *woken = vd__outbox_flush(&cx->outbox, &cx->heap);
    if (woken)
      context_schedule(cx, woken);
  }
}

/* Puts an envelope in a mailbox, or in the driver's hands. True if the caller must schedule. */
static inline bool context_post(vd_ctx *cx, struct actor *target, struct envelope *envelope) {
  if (UNLIKELY(!cx->posts_directly) && cx->runtime->driver) {
    cx->runtime->driver->hold(cx->runtime->driver, actor_ref(cx->actor), target, envelope);
    return false;
  }
  return mailbox_push(&target->mailbox, envelope, envelope);
}

#endif
