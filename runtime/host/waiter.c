/* Where a host thread sleeps. */
#include "runtime/host/waiter.h"

#include "vedette/error.h"

int vd__waiter_init(struct waiter *waiter) {
  if (uv_mutex_init(&waiter->lock) != 0)
    return VD_ESYSTEM;
  if (uv_cond_init(&waiter->changed) == 0)
    return 0;
  uv_mutex_destroy(&waiter->lock);
  return VD_ESYSTEM;
}

void vd__waiter_destroy(struct waiter *waiter) {
  uv_cond_destroy(&waiter->changed);
  uv_mutex_destroy(&waiter->lock);
}

void vd__waiter_notify(struct waiter *waiter) {
  uv_mutex_lock(&waiter->lock);
  waiter_set(waiter, true);
  uv_mutex_unlock(&waiter->lock);
  uv_cond_signal(&waiter->changed);
}
