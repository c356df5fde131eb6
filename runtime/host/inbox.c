/* The tasks that the first host runs. */
#include "runtime/host/inbox.h"

#include <sys/eventfd.h>

#include "runtime/cues.h"
#include "runtime/observe.h"
#include "runtime/runtime.h"

enum { RUN_TIME = VD_MILLISECONDS(1) };

void vd__inbox_put(struct runtime *runtime, struct task *task) {
  struct inbox *inbox = &runtime->inbox;
  task->next = NULL;
  uv_mutex_lock(&runtime->waiter.lock);
  if (!inbox->first && inbox->descriptor >= 0)
    (void)eventfd_write(inbox->descriptor, 1);
  *(inbox->first ? &inbox->last->next : &inbox->first) = task;
  inbox->last = task;
  uv_mutex_unlock(&runtime->waiter.lock);
  uv_cond_signal(&runtime->waiter.changed);
  /* A hosted actor may be what keeps the workers from resting. */
  if (runtime_is_finishing(runtime) && !runtime->is_manual)
    vd__scheduler_interrupt(&runtime->scheduler);
}

static struct task *take(struct runtime *runtime) {
  struct inbox *inbox = &runtime->inbox;
  uv_mutex_lock(&runtime->waiter.lock);
  struct task *task = inbox->first;
  if (task)
    inbox->first = task->next;
  if (task && !inbox->first && inbox->descriptor >= 0)
    (void)eventfd_read(inbox->descriptor, &(eventfd_t){0});
  uv_mutex_unlock(&runtime->waiter.lock);
  return task;
}

/* One step at a time, since the slot of an actor that stops may go to one that is not hosted. */
bool vd__inbox_step(struct runtime *runtime) {
  struct task *task = take(runtime);
  if (!task)
    return false;
  struct actor *actor = CONTAINER_OF(task, struct actor, task);
  if (!runtime->is_manual && !(actor_status(actor) & STATUS_HOSTED)) {
    vd__scheduler_submit(&runtime->scheduler, task);
    return true;
  }
  struct worker *guest = &guest_of(runtime)->worker;
  /* The turn follows what its thread has done as the host. */
  if (first_host_of(runtime)->is_recorded)
    vd__observe_barrier(first_host_of(runtime));
  guest->fuel = 1;
  runtime->inbox.is_running = true;
  if (vd__lap_run(guest, task))
    vd__inbox_put(runtime, task);
  runtime->inbox.is_running = false;
  vd__context_announce_trim(guest_of(runtime));
  return true;
}

bool vd__inbox_run(struct runtime *runtime) {
  for (const instant end = real_time() + RUN_TIME; vd__inbox_step(runtime);)
    if (real_time() >= end)
      return true;
  return false;
}

bool vd__inbox_is_empty(struct runtime *runtime) {
  uv_mutex_lock(&runtime->waiter.lock);
  const bool is_empty = !runtime->inbox.first;
  uv_mutex_unlock(&runtime->waiter.lock);
  return is_empty;
}

static bool poll_turns(vd_ctx *host) {
  if (context_is_driven(host))
    vd__driver_poll(host);
  return vd__inbox_run(host->runtime);
}

int vd_poll(vd_ctx *host) {
  const int error = require_first_host(host);
  if (!error)
    (void)CUED(host, poll_turns(host), CUE_POLL);
  return error;
}

int vd_descriptor(vd_ctx *host) {
  const int error = require_first_host(host);
  if (error)
    return error;
  struct inbox *inbox = &host->runtime->inbox;
  uv_mutex_lock(&host->waiter->lock);
  if (inbox->descriptor < 0)
    inbox->descriptor =
        eventfd(inbox->first || host->control != CONTROL_NONE, EFD_CLOEXEC | EFD_NONBLOCK);
  uv_mutex_unlock(&host->waiter->lock);
  return inbox->descriptor < 0 ? VD_ESYSTEM : inbox->descriptor;
}
