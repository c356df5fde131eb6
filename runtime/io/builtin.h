/* What the builtin actors share. */
#ifndef RUNTIME_IO_BUILTIN_H
#define RUNTIME_IO_BUILTIN_H

#include "runtime/actor/handle.h"
#include "runtime/io/io.vd.h"

/* The members of a builtin actor's vd_class that follow from its name. */
#define BUILTIN_CLASS(X)                                                                \
  .protocol = &X##_vd_protocol, .state_size = sizeof(X), .state_alignment = alignof(X), \
  .handle = X##_vd_handle

/* The most that one read takes, which any datagram fits. The buffer is on the stack, so an idle
 * socket holds none. */
enum { READ_SIZE = 64 * 1024 };

/* How long a handle waits to try again when descriptors or memory have run out. */
#define SHORTAGE_DELAY VD_MILLISECONDS(50)

static inline void stop_self(vd_ctx *cx) {
  (void)vd_stop(cx, vd_self(cx));
}

static inline instant from_now(const vd_ctx *cx, vd_duration delay) {
  return instant_after(runtime_now(cx->runtime), delay);
}

#endif
