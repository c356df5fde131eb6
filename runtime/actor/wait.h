/* Calls from the host thread, which blocks until their outcome. */
#ifndef RUNTIME_ACTOR_WAIT_H
#define RUNTIME_ACTOR_WAIT_H

#include "runtime/runtime.h"

/* `waiter` is zeroed. */
int vd__waiter_init(struct waiter *waiter);
void vd__waiter_destroy(struct waiter *waiter);

/* Tells the host that its call is settled. */
void vd__waiter_notify(struct waiter *waiter);

/* Frees the results of the host's last wait. */
void vd__wait_forget(vd_ctx *host);

#endif
