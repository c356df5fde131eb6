/* Descriptors, and their registration with the loop. */
#include "runtime/io/channel.h"

#include <stdlib.h>
#include <unistd.h>

#include "runtime/actor/handle.h"

int vd__channel_adopt(int descriptor, struct channel **channel) {
  *channel = calloc(1, sizeof **channel);
  if (!*channel) {
    (void)close(descriptor);
    return VD_ENOMEM;
  }
  (*channel)->descriptor = descriptor;
  return 0;
}

int vd__channel_open(int family, int type, struct channel **channel) {
  const int descriptor = socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0)
    return VD_ERRNO(errno);
  /* The sockets that a listener accepts inherit it. */
  if (type == SOCK_STREAM && family != AF_UNIX)
    (void)setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  return vd__channel_adopt(descriptor, channel);
}

static void count_unserved(struct loop *loop, int change) {
  /* Relaxed: see is_behind. */
  atomic_fetch_add_explicit(&loop->unserved, change, memory_order_relaxed);
}

void vd__channel_acknowledge(struct channel *channel, unsigned events) {
  if (!events)
    return;
  if (events & CHANNEL_DISARMED)
    channel->armed = 0;
  /* Relaxed: see channel_events. */
  if (atomic_fetch_and_explicit(&channel->events, ~events, memory_order_relaxed) == events)
    count_unserved(channel->loop, -1);
}

void vd__channel_close(vd_ctx *cx, struct channel **channel) {
  if (!*channel)
    return;
  struct loop *loop = (*channel)->loop;
  const int descriptor = (*channel)->descriptor;
  if (loop) {
    vd__loop_begin_change(loop);
    vd__channel_acknowledge(*channel, channel_events(*channel));
    uv_close((uv_handle_t *)&(*channel)->poll, vd__loop_free_handle);
    vd__loop_end_change(loop, cx);
  } else {
    free(*channel);
  }
  /* Only now, or another socket could get its number while libuv still knew it. */
  (void)close(descriptor);
  *channel = NULL;
}

static void notice(uv_poll_t *poll, int status, int noticed) {
  struct channel *channel = CONTAINER_OF(poll, struct channel, poll);
  const unsigned events =
      status < 0 ? UV_READABLE | UV_WRITABLE | CHANNEL_DISARMED : (unsigned)noticed;
  if (!(events & ~channel_events(channel)))
    return;
  /* Relaxed: see channel_events. */
  if (atomic_fetch_or_explicit(&channel->events, events, memory_order_relaxed) == 0)
    count_unserved(channel->loop, 1);
  vd__handle_ring(channel->loop->cx, channel->handle);
}

int vd__channel_rearm(vd_ctx *cx, struct channel *channel, unsigned events) {
  struct loop *loop = channel->loop;
  const int error = loop ? 0 : vd__loop_obtain(cx, &loop);
  if (error)
    return error;
  vd__loop_begin_change(loop);
  int status =
      channel->loop ? 0 : uv_poll_init_socket(&loop->uv, &channel->poll, channel->descriptor);
  if (status == 0) {
    channel->loop = loop;
    channel->handle = vd_self(cx);
    channel->armed = events;
    status = uv_poll_start(&channel->poll, (int)events, notice);
  }
  vd__loop_end_change(loop, cx);
  return error_from_libuv(status);
}
