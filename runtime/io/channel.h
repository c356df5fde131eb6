/* A handle's descriptor, and what the loop has noticed about it.
 *
 * Readiness is level-triggered, so a handle arms only what it will consume, or idle workers would
 * spin. Its `ready` looks at the events, makes its system calls, acknowledges, and then arms. */
#ifndef RUNTIME_IO_CHANNEL_H
#define RUNTIME_IO_CHANNEL_H

#include <stdatomic.h>

#include "runtime/io/loop.h"

/* An event beside UV_READABLE and UV_WRITABLE: libuv has disarmed the channel, as it does when the
 * descriptor has an error. It comes with both of the others, and a system call finds the error. */
enum { CHANNEL_DISARMED = 0x100 };

struct channel {
  uv_poll_t poll;    /* under the loop's lock */
  struct loop *loop; /* NULL until it is first armed */
  vd_ref handle;     /* that armed it */
  int descriptor;
  unsigned armed;
  atomic_uint events; /* not yet acknowledged; the handle has been rung for each */
};

/* Takes over `descriptor`, which is closed if that fails. */
int vd__channel_adopt(int descriptor, struct channel **channel);

/* Makes a socket that does not block, is not inherited, and does not delay small writes. */
int vd__channel_open(int family, int type, struct channel **channel);

/* Closes the descriptor and sets `*channel` to NULL, unless it is that already. */
void vd__channel_close(vd_ctx *cx, struct channel **channel);

int vd__channel_rearm(vd_ctx *cx, struct channel *channel, unsigned events);

/* Has the running handle rung while any of `events` holds, and for no others. */
static inline int channel_arm(vd_ctx *cx, struct channel *channel, unsigned events) {
  return channel->armed == events ? 0 : vd__channel_rearm(cx, channel, events);
}

static inline unsigned channel_events(const struct channel *channel) {
  /* Relaxed: hints, which guard no data. The ring orders them before `ready`. */
  return atomic_load_explicit(&channel->events, memory_order_relaxed);
}

/* Coming after the system calls, it also forgets a second report of what they consumed. Whatever
 * still holds is reported again. */
void vd__channel_acknowledge(struct channel *channel, unsigned events);

#endif
