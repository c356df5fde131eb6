/* A handle's descriptor, and what the loop has noticed about it.
 *
 * Readiness is level-triggered, so a handle arms only what it will consume, or idle workers would
 * spin. Its `ready` looks at the events, makes its system calls, acknowledges, and then arms. */
#ifndef RUNTIME_IO_WATCH_H
#define RUNTIME_IO_WATCH_H

#include <stdatomic.h>

#include "runtime/io/loop.h"

/* An event beside UV_READABLE and UV_WRITABLE: libuv has disarmed the watch, as it does when the
 * descriptor has an error. It comes with both of the others, and a system call finds the error. */
enum { WATCH_DISARMED = 0x100 };

struct watch {
  uv_poll_t poll;    /* under the loop's lock */
  struct loop *loop; /* NULL until it is first armed */
  vd_ref handle;     /* that armed it */
  int descriptor;
  unsigned armed;
  atomic_uint events; /* not yet acknowledged; the handle has been rung for each */
};

/* Takes over `descriptor`, which is closed if that fails. */
int vd__watch_adopt(int descriptor, struct watch **watch);

/* Makes a socket that does not block, is not inherited, and does not delay small writes. */
int vd__watch_open(int family, int type, struct watch **watch);

/* Closes the descriptor and sets `*watch` to NULL, unless it is that already. */
void vd__watch_close(vd_ctx *cx, struct watch **watch);

int vd__watch_rearm(vd_ctx *cx, struct watch *watch, unsigned events);

/* Has the running handle rung while any of `events` holds, and for no others. */
static inline int watch_arm(vd_ctx *cx, struct watch *watch, unsigned events) {
  return watch->armed == events ? 0 : vd__watch_rearm(cx, watch, events);
}

static inline unsigned watch_events(const struct watch *watch) {
  /* Relaxed: hints, which guard no data. The ring orders them before `ready`. */
  return atomic_load_explicit(&watch->events, memory_order_relaxed);
}

/* Coming after the system calls, it also forgets a second report of what they consumed. Whatever
 * still holds is reported again. */
void vd__watch_acknowledge(struct watch *watch, unsigned events);

#endif
