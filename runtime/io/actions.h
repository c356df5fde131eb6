/* Starting and stopping a uv_signal_t so that the process gets its own action back, which libuv
 * forgets. The caller holds the lock of the handle's loop. */
#ifndef RUNTIME_IO_ACTIONS_H
#define RUNTIME_IO_ACTIONS_H

#include <uv.h>

/* `number` is between 1 and NSIG - 1. Returns 0 or a libuv error. */
int vd__action_replace(uv_signal_t *handle, uv_signal_cb callback, int number);

/* For a handle that vd__action_replace started. */
void vd__action_restore(uv_signal_t *handle);

#endif
