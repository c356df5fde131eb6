/* Descriptors, and their registration with the loop. */
#include "runtime/io/watch.h"

#include <stdlib.h>
#include <unistd.h>

#include "runtime/actor/handle.h"

int vd__watch_adopt(int descriptor, struct watch **watch) {
  *watch = calloc(1, sizeof **watch);
  if (!*watch) {
    (void)close(descriptor);
    return VD_ENOMEM;
  }
  (*watch)->descriptor = descriptor;
  return 0;
}

int vd__watch_open(int family, int type, struct watch **watch) {
  const int descriptor = socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0)
    return VD_ERRNO(errno);
  /* The sockets that a listener accepts inherit it. */
  if (type == SOCK_STREAM && family != AF_UNIX)
    (void)setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  return vd__watch_adopt(descriptor, watch);
}

static void count_unserved(struct loop *loop, int change) {
  /* Relaxed: see is_behind. */
  atomic_fetch_add_explicit(&loop->unserved, change, memory_order_relaxed);
}

void vd__watch_acknowledge(struct watch *watch, unsigned events) {
  if (!events)
    return;
  if (events & WATCH_DISARMED)
    watch->armed = 0;
  /* Relaxed: see watch_events. */
  if (atomic_fetch_and_explicit(&watch->events, ~events, memory_order_relaxed) == events)
    count_unserved(watch->loop, -1);
}

void vd__watch_close(vd_ctx *cx, struct watch **watch) {
  if (!*watch)
    return;
  struct loop *loop = (*watch)->loop;
  const int descriptor = (*watch)->descriptor;
  if (loop) {
    vd__loop_begin_change(loop);
    vd__watch_acknowledge(*watch, watch_events(*watch));
    uv_close((uv_handle_t *)&(*watch)->poll, vd__loop_free_handle);
    vd__loop_end_change(loop, cx);
  } else {
    free(*watch);
  }
  /* Only now, or another socket could get its number while libuv still knew it. */
  (void)close(descriptor);
  *watch = NULL;
}

static void notice(uv_poll_t *poll, int status, int noticed) {
  struct watch *watch = CONTAINER_OF(poll, struct watch, poll);
  const unsigned events =
      status < 0 ? UV_READABLE | UV_WRITABLE | WATCH_DISARMED : (unsigned)noticed;
  if (!(events & ~watch_events(watch)))
    return;
  /* Relaxed: see watch_events. */
  if (atomic_fetch_or_explicit(&watch->events, events, memory_order_relaxed) == 0)
    count_unserved(watch->loop, 1);
  vd__handle_ring(watch->loop->cx, watch->handle);
}

int vd__watch_rearm(vd_ctx *cx, struct watch *watch, unsigned events) {
  struct loop *loop = watch->loop;
  const int error = loop ? 0 : vd__loop_obtain(cx, &loop);
  if (error)
    return error;
  vd__loop_begin_change(loop);
  int status = watch->loop ? 0 : uv_poll_init_socket(&loop->uv, &watch->poll, watch->descriptor);
  if (status == 0) {
    watch->loop = loop;
    watch->handle = vd_self(cx);
    watch->armed = events;
    status = uv_poll_start(&watch->poll, (int)events, notice);
  }
  vd__loop_end_change(loop, cx);
  return error_from_libuv(status);
}
