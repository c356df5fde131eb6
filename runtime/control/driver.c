/* The seam where a driver chooses messages and time. */
#include "runtime/control/driver.h"

#include "runtime/runtime.h"

void vd__drive(vd_ctx *host, struct driver *driver) {
  struct runtime *runtime = host->runtime;
  (void)vd__scheduler_hold_at_rest(&runtime->scheduler, NEVER);
  runtime->driver = driver;
  runtime->start = driver->now(driver);
  runtime->searches_at_once = true;
  for (size_t i = 0; i < runtime->worker_count; i++)
    runtime->contexts[i].posts_directly = false;
  vd__scheduler_release(&runtime->scheduler);
}

void vd__driver_deliver(vd_ctx *host, struct actor *target, struct envelope *envelope) {
  if (mailbox_push(&target->mailbox, envelope, envelope))
    context_schedule(host, target);
}

void vd__driver_settle(vd_ctx *host) {
  struct runtime *runtime = host->runtime;
  vd__alarms_ring(host, &runtime->alarms, runtime_now(runtime));
  (void)vd__scheduler_hold_at_rest(&runtime->scheduler, NEVER);
  vd__scheduler_release(&runtime->scheduler);
}
