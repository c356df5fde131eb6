/* A runtime's libuv loop. It has no thread and is never blocked in: workers take turns to poll it.
 *
 * Its callbacks run under its lock, and only ring handles or end jobs. Every other system call is
 * made by the actor that wants it, so that they spread over the workers. */
#ifndef RUNTIME_IO_LOOP_H
#define RUNTIME_IO_LOOP_H

#include <errno.h>
#include <stdatomic.h>
#include <uv.h>

#include "runtime/io/actions.h"
#include "runtime/poller.h"
#include "vedette/error.h"

struct loop {
  struct poller poller;
  atomic_int unserved; /* channels whose handles have been rung, and have yet to acknowledge */
  uv_mutex_t lock;     /* guards the rest, and every libuv handle of the loop */
  uv_loop_t uv;
  uv_async_t anchor; /* libuv does not poll a loop with no active handle, even if it is readable */
  vd_ctx *cx;        /* of whoever is running it, for its callbacks */
  bool has_used_pool;
  struct action actions[NSIG];
};

/* The runtime's loop, which the first call makes. */
int vd__loop_obtain(vd_ctx *cx, struct loop **loop);

/* These two go around any change to its handles. */
void vd__loop_begin_change(struct loop *loop);
void vd__loop_end_change(struct loop *loop, vd_ctx *cx);

/* A uv_close_cb for a handle that is the first member of a block from malloc. */
void vd__loop_free_handle(uv_handle_t *handle);

static inline int error_from_libuv(int status) {
  return status < 0 ? VD_ERRNO(-status) : 0;
}

/* The error of a system call that returned `result`, or 0. */
static inline int error_from_system(ssize_t result) {
  return result < 0 ? VD_ERRNO(errno) : 0;
}

#endif
