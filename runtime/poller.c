/* Gives a runtime its event loop, when it first needs one. */
#include "runtime/poller.h"

#include "runtime/runtime.h"

static int install(struct runtime *runtime, int (*create)(struct poller **created)) {
  struct poller *poller;
  int error = create(&poller);
  if (error)
    return error;
  error = vd__scheduler_listen_to(&runtime->scheduler, poller->descriptor);
  if (error)
    poller->close(poller);
  else /* Release: pairs with runtime_poller. */
    atomic_store_explicit(&runtime->poller, poller, memory_order_release);
  return error;
}

int vd__poller_obtain(vd_ctx *cx, int (*create)(struct poller **created), struct poller **poller) {
  struct runtime *runtime = cx->runtime;
  int error = 0;
  if (!runtime_poller(runtime)) {
    uv_mutex_lock(&runtime->setup_lock);
    error = runtime_poller(runtime) ? 0 : install(runtime, create);
    uv_mutex_unlock(&runtime->setup_lock);
  }
  *poller = runtime_poller(runtime);
  return error;
}
