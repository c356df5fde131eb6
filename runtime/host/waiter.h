/* Where a host thread sleeps until something that it waits for has happened. */
#ifndef RUNTIME_HOST_WAITER_H
#define RUNTIME_HOST_WAITER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

#include "vedette/generated.h"

/* It lasts as long as the runtime, so a notifier may still be using it when the wait is over. */
struct waiter {
  uv_mutex_t lock;
  uv_cond_t changed;
  atomic_bool is_done;
  struct call *last_call; /* keeps the results of the last vd_wait alive */

  /* What the latest wait was for: a reply to that message, or if it is NULL, that actor's stop. */
  vd_ref subject;
  const vd_message *question;
};

/* `waiter` is zeroed. */
int vd__waiter_init(struct waiter *waiter);
void vd__waiter_destroy(struct waiter *waiter);

/* From any thread. */
void vd__waiter_notify(struct waiter *waiter);

static inline bool waiter_is_done(const struct waiter *waiter) {
  /* Acquire: pairs with waiter_set, so that what was waited for can be read. */
  return atomic_load_explicit(&waiter->is_done, memory_order_acquire);
}

static inline void waiter_set(struct waiter *waiter, bool is_done) {
  /* Release: pairs with waiter_is_done. */
  atomic_store_explicit(&waiter->is_done, is_done, memory_order_release);
}

#endif
