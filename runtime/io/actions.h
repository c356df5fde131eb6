/* Starting and stopping a uv_signal_t so that the process gets its own action back, which libuv
 * forgets. The caller holds the lock of the handle's loop. */
#ifndef RUNTIME_IO_ACTIONS_H
#define RUNTIME_IO_ACTIONS_H

#include <uv.h>

/* What a loop knows of one signal. It starts as zeroes. */
struct action {
  size_t catchers;
  struct sigaction previous;
  struct sigaction installed; /* by libuv */
};

/* `number` is between 1 and NSIG - 1. Returns 0 or a libuv error. */
int vd__action_replace(struct action *action, uv_signal_t *handle, uv_signal_cb callback,
                       int number);

/* For a handle that vd__action_replace started. */
void vd__action_restore(struct action *action, uv_signal_t *handle);

#endif
