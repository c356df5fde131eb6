/* A Socket's output, and the requests that wait for it. */
#include "runtime/io/socket.h"

/* Writes are gathered until they make up this much, past which a send costs less than the copy. */
enum { GATHER_LIMIT = 32 * 1024 };

static void answer(vd_ctx *cx, Socket *self, const struct flush *flush, int error) {
  self->may_stop |= error && flush->is_called;
  if (flush->is_close)
    (void)Socket_reply_close(cx, (Socket_close_promise){flush->promise}, error);
  else
    (void)Socket_reply_flush(cx, (Socket_flush_promise){flush->promise}, error);
}

void vd__socket_answer_flushes(vd_ctx *cx, Socket *self, int error) {
  struct flush *flushes = self->flushes.items;
  size_t count = 0;
  while (count < self->flushes.count && (error || flushes[count].mark <= self->sent))
    answer(cx, self, &flushes[count++], error);
  self->flushes.count -= count;
  if (count > 0)
    memmove(flushes, flushes + count, self->flushes.count * sizeof *flushes);
}

void vd__socket_await_output(vd_ctx *cx, Socket *self, vd_promise promise, bool is_close) {
  const struct flush flush = {.promise = promise,
                              .mark = self->has_late_write ? UINT64_MAX
                                                           : self->sent + self->unsent.size,
                              .is_close = is_close,
                              .is_called = request_is_called(cx)};
  if (flush.mark == self->sent)
    answer(cx, self, &flush, 0);
  else if (!ARRAY_PUSH(&self->flushes, flush))
    answer(cx, self, &flush, VD_ENOMEM);
}

/* How much the system took, or an error. */
static ssize_t send_some(Socket *self, vd_bytes data) {
  const ssize_t size = send(self->channel->descriptor, data.data, data.size, MSG_NOSIGNAL);
  if (size < 0)
    return errno == EAGAIN ? 0 : VD_ERRNO(errno);
  self->sent += (size_t)size;
  return size;
}

/* A short send means that there is no room, so it takes no second one to learn that. */
static void block(vd_ctx *cx, Socket *self, bool has_progressed) {
  if (has_progressed || !self->is_blocked)
    self->deadline = from_now(cx, socket_timeout(self));
  else if (socket_is_overdue(cx, self)) {
    vd__socket_lose(cx, self, VD_ERRNO(ETIMEDOUT));
    return;
  }
  self->is_blocked = true;
}

static void conclude_output(vd_ctx *cx, Socket *self) {
  self->is_blocked = false;
  self->deadline = 0;
  if (self->has_late_write)
    vd__socket_answer_flushes(cx, self, VD_ERRNO(EPIPE));
  /* If this fails, the connection is lost, and the next read or write says why. */
  if (self->is_shut)
    (void)shutdown(self->channel->descriptor, SHUT_WR);
  if (self->stage == SOCKET_DRAINING)
    vd__socket_linger(cx, self);
  else if (self->has_late_write)
    vd__socket_lose(cx, self, VD_ERRNO(EPIPE));
}

void vd__socket_transmit(vd_ctx *cx, Socket *self) {
  const ssize_t size = self->unsent.size > 0 ? send_some(self, unsent_bytes(&self->unsent)) : 0;
  if (size < 0) {
    vd__socket_lose(cx, self, (int)size);
    return;
  }
  vd__unsent_drop(&self->unsent, (size_t)size);
  vd__socket_answer_flushes(cx, self, 0);
  if (self->unsent.size > 0)
    block(cx, self, size > 0);
  else
    conclude_output(cx, self);
}

void vd__socket_salvage(Socket *self) {
  const ssize_t size = self->unsent.size > 0 ? send_some(self, unsent_bytes(&self->unsent)) : 0;
  vd__unsent_drop(&self->unsent, (size_t)MAX(size, 0));
  (void)vd__socket_discard_input(self);
}

static void transmit_unless_blocked(vd_ctx *cx, Socket *self) {
  if (!self->is_blocked)
    vd__socket_transmit(cx, self);
}

static int write_now(vd_ctx *cx, Socket *self, vd_bytes data) {
  const ssize_t size = send_some(self, data);
  if (size < 0)
    return (int)size;
  const vd_bytes rest = {(const char *)data.data + size, data.size - (size_t)size};
  if (!vd__unsent_append(&self->unsent, rest))
    return VD_ENOMEM;
  if (rest.size > 0)
    block(cx, self, true);
  return 0;
}

static int write_or_gather(vd_ctx *cx, Socket *self, vd_bytes data) {
  if (self->unsent.size == 0 && (data.size >= GATHER_LIMIT || !vd__handle_ring_after_mail(cx)))
    return write_now(cx, self, data);
  if (!vd__unsent_append(&self->unsent, data))
    return VD_ENOMEM;
  if (self->unsent.size >= GATHER_LIMIT)
    transmit_unless_blocked(cx, self);
  return 0;
}

void Socket_on_write(vd_ctx *cx, Socket *self, vd_bytes data) {
  int error = 0;
  if (self->stage == SOCKET_FRESH) {
    error = VD_ERRNO(ENOTCONN);
  } else if (self->stage == SOCKET_OPEN && data.size > 0 && self->is_shut) {
    /* It loses the connection, but only after the output that came in time. */
    self->has_late_write = true;
    transmit_unless_blocked(cx, self);
  } else if (self->stage == SOCKET_OPEN && data.size > 0) {
    error = write_or_gather(cx, self, data);
  }
  if (error)
    vd__socket_lose(cx, self, error);
  vd__socket_settle(cx, self);
}

void Socket_on_flush(vd_ctx *cx, Socket *self, Socket_flush_promise promise) {
  if (self->stage == SOCKET_OPEN) {
    vd__socket_await_output(cx, self, promise.any, false);
    if (self->unsent.size > 0)
      transmit_unless_blocked(cx, self);
  } else {
    (void)Socket_reply_flush(cx, promise, socket_refusal(cx, self, VD_ERRNO(ENOTCONN)));
  }
  vd__socket_settle(cx, self);
}

void Socket_on_shutdown(vd_ctx *cx, Socket *self) {
  if (self->stage == SOCKET_FRESH) {
    vd__socket_lose(cx, self, VD_ERRNO(ENOTCONN));
  } else if (self->stage == SOCKET_OPEN) {
    self->is_shut = true;
    transmit_unless_blocked(cx, self);
  }
  vd__socket_settle(cx, self);
}
