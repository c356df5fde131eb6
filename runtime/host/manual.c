/* A runtime with no workers. */
#include "runtime/host/manual.h"

#include <poll.h>

#include "runtime/cues.h"
#include "runtime/observe.h"
#include "runtime/poller.h"

bool vd__await_input(struct runtime *runtime, enum input_wait wait) {
  struct poller *poller = runtime_poller(runtime);
  if (!poller)
    return false;
  const int ready = poll(&(struct pollfd){poller->descriptor, POLLIN, 0}, 1, wait);
  poller->poll(poller, guest_of(runtime));
  return ready != 0;
}

/* Does one thing that needs no time to pass, as blocking work does not. False if there is none. */
static bool step(struct runtime *runtime) {
  if (vd__inbox_step(runtime))
    return true;
  vd__alarms_ring(guest_of(runtime), &runtime->alarms, runtime->virtual_time);
  const bool has_jobs = scheduler_expects(&runtime->scheduler, EXPECTED_JOB);
  if (vd__inbox_is_empty(runtime))
    (void)vd__await_input(runtime, has_jobs ? WAIT_WITHOUT_END : WAIT_NOT);
  return has_jobs || !vd__inbox_is_empty(runtime);
}

/* Moves to what is due next, or to `limit` if that is sooner. False if it is there already, or both
 * are NEVER. A deadline may fail an actor, which then takes its turn first. */
static bool move_on(struct runtime *runtime, instant limit) {
  const instant deadline = vd__observation_tick(runtime);
  if (!vd__inbox_is_empty(runtime))
    return true;
  const instant next = MIN(MIN(deadline, alarms_next_due(&runtime->alarms)), limit);
  if (next == NEVER || next <= runtime->virtual_time)
    return false;
  runtime->virtual_time = next;
  (void)vd__observation_tick(runtime); /* before a timer that is due too can meet the deadline */
  return true;
}

bool vd__manual_await(struct runtime *runtime, instant deadline) {
  while (!waiter_is_done(&runtime->waiter)) {
    const bool waits_for_peer = scheduler_expects(&runtime->scheduler, EXPECTED_PEER);
    if (!step(runtime) && !(waits_for_peer && vd__await_input(runtime, WAIT_FOR_PEER)) &&
        !move_on(runtime, deadline))
      break;
  }
  return waiter_is_done(&runtime->waiter);
}

void vd__manual_wait_for_outside(struct runtime *runtime) {
  vd__alarms_ring(guest_of(runtime), &runtime->alarms, runtime->virtual_time);
  if (vd__inbox_is_empty(runtime) && !vd__await_input(runtime, WAIT_FOR_PEER) &&
      !scheduler_expects(&runtime->scheduler, EXPECTED_JOB))
    (void)move_on(runtime, NEVER);
}

static int advance(struct runtime *runtime, vd_duration duration) {
  if (duration < 0 || instant_after(runtime->virtual_time, duration) == NEVER)
    return VD_EINVAL;
  const instant end = runtime->virtual_time + duration;
  if (runtime->driver)
    vd__driver_rest(first_host_of(runtime), end);
  while (!runtime->driver && (step(runtime) || move_on(runtime, end)))
    continue;
  vd__heap_trim(&runtime->heap, real_time());
  return 0;
}

int vd_advance(vd_ctx *host, vd_duration duration) {
  const int error = require_manual_host(host);
  return error ? error
               : (int)CUED(host, advance(host->runtime, duration), CUE_ADVANCE,
                           .argument = (uint64_t)duration);
}

int vd_run_until_idle(vd_ctx *host) {
  return vd_advance(host, 0);
}

void *vd_state(vd_ctx *host, vd_ref actor) {
  if (require_manual_host(host) != 0)
    return NULL;
  if (begin_call(host) == ANSWER_RECORDED)
    return vd__replay_state(host, actor);
  struct actor *found = directory_find(&host->runtime->directory, actor);
  return found && status_is_of(actor_status(found), actor) ? actor_state(found) : NULL;
}
