/* The end of a run: draining it, and then stopping every actor. */
#include "runtime/actor/cycle.h"
#include "runtime/actor/handle.h"
#include "runtime/actor/stuck.h"
#include "runtime/actor/ties.h"
#include "runtime/actor/timeouts.h"
#include "runtime/cues.h"
#include "runtime/host/attach.h"
#include "runtime/host/manual.h"
#include "runtime/host/wait.h"
#include "runtime/observe.h"
#include "runtime/operations/metrics.h"
#include "runtime/operations/watchdog.h"
#include "runtime/remote/node.h"

/* For each of the two rounds of stopping, once the limit has passed. */
#define GRACE VD_MILLISECONDS(500)

/* Waits until nothing is runnable or expected, and then keeps the workers asleep. False if the
 * deadline, which is in real time, came first. */
static bool hold_at_rest(struct runtime *runtime, instant deadline) {
  struct scheduler *scheduler = &runtime->scheduler;
  if (runtime->driver) {
    vd__driver_rest(first_host_of(runtime), runtime->virtual_time);
    return vd__scheduler_hold_at_rest(scheduler, NEVER);
  }
  for (;;) {
    const bool has_more = vd__inbox_run(runtime);
    if (vd__scheduler_hold_at_rest(scheduler, has_more || runtime->is_manual ? 0 : deadline)) {
      if (vd__inbox_is_empty(runtime))
        return true;
      vd__scheduler_release(scheduler);
    } else if (runtime->is_manual && !has_more) {
      vd__manual_wait_for_outside(runtime);
    }
    if (real_time() >= deadline)
      return false;
  }
}

static bool come_to_rest(struct runtime *runtime, instant deadline) {
  const bool is_at_rest = hold_at_rest(runtime, deadline);
  if (is_at_rest)
    vd__scheduler_release(&runtime->scheduler);
  return is_at_rest;
}

static bool may_have_handles(const struct runtime *runtime) {
  return runtime_poller(runtime) || runtime_node(runtime);
}

enum children { CHILDREN_HANDLES, CHILDREN_OTHERS, CHILDREN_ALL };

static void signal_top_level(vd_ctx *host, enum children which, unsigned bits) {
  struct actor *root = host->actor;
  spin_lock(&root->gate);
  LIST_FOR_EACH (struct actor, child, &root->ties->children, sibling) {
    if (which != (child->implementation->builtin ? CHILDREN_OTHERS : CHILDREN_HANDLES))
      context_raise(host, actor_ref(child), bits);
  }
  spin_unlock(&root->gate);
}

/* At rest, an actor that is still paused waits for one that is stuck. */
static bool lift_pauses(vd_ctx *host, instant deadline) {
  struct runtime *runtime = host->runtime;
  if (!hold_at_rest(runtime, deadline))
    return false;
  /* Relaxed: see vd__overload_must_pause. No pause is half begun, since the workers are asleep. */
  atomic_store_explicit(&runtime->lifts_pauses, true, memory_order_relaxed);
  vd__scheduler_release(&runtime->scheduler);
  if (vd__count(runtime).pauses == 0)
    return true;
  for (uint32_t slot = 0, count = vd__slot_count(&runtime->directory); slot < count; slot++) {
    const struct actor *actor = directory_slot(&runtime->directory, slot);
    if (actor_status(actor) & STATUS_PAUSED)
      context_raise(host, actor_ref(actor), SIGNAL_READY);
  }
  return come_to_rest(runtime, deadline);
}

static bool break_last_cycles(vd_ctx *host, instant deadline) {
  struct runtime *runtime = host->runtime;
  if (!hold_at_rest(runtime, deadline))
    return false;
  const bool has_deferred = vd__cycles_stop_deferring(runtime);
  vd__scheduler_release(&runtime->scheduler);
  if (has_deferred) {
    uv_sleep(TIMEOUT_GRAIN / VD_MILLISECONDS(1) + 1);
    const instant now = runtime_now(runtime);
    vd__alarms_ring(host, &runtime->alarms, now);
    for (size_t i = 0; i < runtime->worker_count; i++)
      vd__alarms_ring(host, &runtime->contexts[i].alarms, now);
  }
  return come_to_rest(runtime, deadline);
}

/* With the workers asleep: the next living actor, parents first, or NULL after the last. */
static struct actor *next_in_tree(const struct actor *actor) {
  struct link *next = actor->ties ? actor->ties->children.first : NULL;
  for (; !next && actor->parent; actor = actor->parent)
    next = actor->sibling.next;
  return next ? CONTAINER_OF(next, struct actor, sibling) : NULL;
}

/* Each stage of stopping waits for the one before, and a trace must have them in that order. */
static void begin_stage(struct runtime *runtime) {
  for (size_t i = 0; runtime->observation && i <= runner_count(runtime); i++)
    vd__observe_barrier(&runtime->contexts[i]);
}

/* With the workers asleep. Every actor is asked before any runs, so none takes another turn. */
static void ask_all_to_stop(vd_ctx *host) {
  struct runtime *runtime = host->runtime;
  begin_stage(runtime);
  for (struct actor *actor = runtime->root; (actor = next_in_tree(actor));) {
    if (!actor->implementation->builtin) {
      vd__report_stuck(host, actor);
      actor_set_status(actor, STOP_REQUEST);
    }
  }
}

/* False if the deadline came first. */
static bool drain(vd_ctx *host, instant deadline) {
  struct runtime *runtime = host->runtime;
  /* Relaxed: see runtime_is_finishing. */
  atomic_store_explicit(&runtime->is_finishing, true, memory_order_relaxed);
  if (may_have_handles(runtime))
    signal_top_level(host, CHILDREN_HANDLES, SIGNAL_READY);
  const bool is_drained =
      runtime->driver || (lift_pauses(host, deadline) && break_last_cycles(host, deadline));
  if (host->observer_lane)
    vd__observation_cease_failing(runtime);
  if (!is_drained || !hold_at_rest(runtime, deadline))
    return false;
  ask_all_to_stop(host);
  vd__scheduler_release(&runtime->scheduler);
  return true;
}

/* Handles go last, so that they can see to what the others sent them as they stopped. */
static bool stop_all(vd_ctx *host, enum children which, instant deadline) {
  begin_stage(host->runtime);
  signal_top_level(host, which, STOP_REQUEST);
  return come_to_rest(host->runtime, MAX(deadline, real_time() + GRACE));
}

/* The hosts' handles close as gently as those of the actors that have stopped. */
static bool orphan_the_rest(vd_ctx *host, instant deadline) {
  if (!may_have_handles(host->runtime))
    return true;
  struct actor *root = host->actor;
  begin_stage(host->runtime);
  spin_lock(&root->gate);
  LIST_FOR_EACH (struct actor, child, &root->ties->children, sibling) {
    if (child->implementation->builtin)
      vd__handle_bid_farewell(host, actor_ref(child));
  }
  spin_unlock(&root->gate);
  return come_to_rest(host->runtime, MAX(deadline, real_time() + GRACE));
}

static void report(const struct runtime *runtime, const char *message) {
  if (runtime->reporter)
    vd__report_line(runtime->reporter, VD_REPORT_NOTICE, "finish", message);
}

/* Gives an error, or the verdict but for the monitor's. */
static int wind_down(vd_ctx *host, vd_duration limit) {
  struct runtime *runtime = host->runtime;
  if (host->observer_lane)
    vd__observe_barrier(host);
  vd__wait_forget(host);
  const instant deadline = instant_after(real_time(), limit);
  const bool is_drained = drain(host, deadline);
  if (!is_drained)
    report(runtime, "the time to finish has passed, so the mail that is left is dropped");
  runtime->is_cut_short |=
      !stop_all(host, CHILDREN_OTHERS, deadline) || !is_drained || !orphan_the_rest(host, deadline);
  vd_node *node = runtime_node(runtime);
  if (node)
    vd__node_seal(node);
  if (!stop_all(host, CHILDREN_ALL, deadline)) {
    vd__report_running_turns(runtime);
    report(runtime, "the run cannot finish, since a handler or blocking work has not returned");
    return VD_ETIMEDOUT;
  }
  if (node)
    vd__node_close(node, MAX(deadline, real_time() + GRACE));
  return runtime->is_cut_short ? VD_EXIT_INCONCLUSIVE : VD_EXIT_PASS;
}

int vd_finish_within(vd_ctx *host, vd_duration limit) {
  int status = require_first_host(host);
  if (status || limit < 0)
    return status ? status : VD_EINVAL;
  struct runtime *runtime = host->runtime;
  status = (int)CUED(host, vd__is_any_attached(runtime) ? VD_EBUSY : 0, CUE_FINISH);
  if (status == 0)
    status = (int)CUED_AS(continue_call(host), host, wind_down(host, limit), CUE_FINISHED);
  if (status < 0)
    return status;
  vd__scheduler_stop(&runtime->scheduler);
  const vd_exit_status verdict = vd__runtime_destroy(runtime);
  return verdict == VD_EXIT_PASS ? status : (int)verdict;
}

int vd_finish(vd_ctx *host) {
  return vd_finish_within(host, VD_FOREVER);
}
