/* The Socket actor: its input, and its life from turn to turn. */
#include "runtime/io/socket.h"

/* With more unsent than this it takes no mail, until half has gone. */
enum { SUSPENSION_MARK = 256 * 1024 };

static bool wants_input(const Socket *self) {
  return self->is_reading && !self->is_input_over;
}

/* False if memory ran out. */
static bool tell_reader(vd_ctx *cx, Socket *self, int error) {
  if (!self->is_reader_told)
    self->is_reader_told = Reader_send_ended(cx, self->reader, Socket_self(cx), error) != VD_ENOMEM;
  return self->is_reader_told;
}

/* A peer must not take output that was cut short for the whole of it, so then it gets a reset. */
static void release(vd_ctx *cx, Socket *self) {
  if (self->channel && self->unsent.size > 0) {
    const struct linger reset = {.l_onoff = 1};
    (void)setsockopt(self->channel->descriptor, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  }
  vd__unsent_drop(&self->unsent, self->unsent.size);
  vd__channel_close(cx, &self->channel);
}

void vd__socket_lose(vd_ctx *cx, Socket *self, int error) {
  if (self->stage == SOCKET_RESOLVING || self->stage == SOCKET_CONNECTING) {
    (void)Socket_reply_connect(cx, self->dialling.promise, error);
    self->may_stop = self->dialling.is_called;
    free(self->dialling.addresses.items);
  }
  release(cx, self);
  self->stage = SOCKET_GONE;
  self->error = error;
  self->is_blocked = false;
  self->deadline = 0;
  vd__socket_answer_flushes(cx, self, error);
}

/* Input that nobody will take must not hold up the output: the peer may not read until it has
 * written. */
static bool drops_input(const vd_ctx *cx, const Socket *self) {
  return self->stage > SOCKET_OPEN || (self->is_blocked && runtime_is_finishing(cx->runtime));
}

static unsigned wanted_events(const vd_ctx *cx, const Socket *self) {
  const unsigned writable = self->is_blocked ? UV_WRITABLE : 0;
  if (self->stage == SOCKET_CONNECTING)
    return UV_WRITABLE;
  if (drops_input(cx, self))
    return writable | (self->is_input_over ? 0 : UV_READABLE);
  return writable | (wants_input(self) && !self->is_held_back ? UV_READABLE : 0);
}

static void update_runtime(vd_ctx *cx, Socket *self) {
  const bool is_dialling = self->stage == SOCKET_RESOLVING || self->stage == SOCKET_CONNECTING;
  const size_t mark = self->is_suspended ? SUSPENSION_MARK / 2 : SUSPENSION_MARK;
  const bool is_suspended = is_dialling || self->unsent.size > mark;
  const bool is_busy = is_dialling || self->is_blocked || self->stage == SOCKET_LINGERING;
  if (is_suspended != self->is_suspended)
    vd__handle_suspend(cx, is_suspended);
  if (is_busy != self->is_busy)
    vd__handle_set_busy(cx, is_busy);
  if (self->deadline != self->alarm)
    vd__handle_ring_at(cx, self->deadline ? self->deadline : NEVER);
  self->is_suspended = is_suspended;
  self->is_busy = is_busy;
  self->alarm = self->deadline;
}

/* A lost socket stays until somebody knows, since the `read` of its owner may be on its way, and a
 * dead letter would leave that owner waiting for ever. */
static void depart(vd_ctx *cx, Socket *self) {
  if (!vd_ref_is_null(self->reader.any)) {
    if (!tell_reader(cx, self, self->error)) {
      vd__handle_ring_at(cx, from_now(cx, SHORTAGE_DELAY));
      return;
    }
    self->may_stop = true;
  }
  if (self->may_stop && !vd__handle_ring_after_mail(cx))
    stop_self(cx);
}

void vd__socket_settle(vd_ctx *cx, Socket *self) {
  const int error = self->channel ? channel_arm(cx, self->channel, wanted_events(cx, self)) : 0;
  if (error)
    vd__socket_lose(cx, self, error);
  update_runtime(cx, self);
  if (self->stage == SOCKET_GONE)
    depart(cx, self);
}

static int receive(vd_ctx *cx, Socket *self) {
  self->is_held_back = !vd__handle_may_deliver(cx, self->reader.any);
  if (self->is_held_back)
    return 0;
  char buffer[READ_SIZE];
  const ssize_t size = recv(self->channel->descriptor, buffer, sizeof buffer, 0);
  if (size < 0)
    return errno == EAGAIN ? 0 : VD_ERRNO(errno);
  if (size > 0)
    return Reader_send_received(cx, self->reader, Socket_self(cx),
                                (vd_bytes){buffer, (size_t)size});
  self->is_input_over = true;
  return tell_reader(cx, self, 0) ? 0 : VD_ENOMEM;
}

static int take_input(vd_ctx *cx, Socket *self, unsigned events) {
  if (drops_input(cx, self))
    return events & UV_READABLE ? (int)MIN(vd__socket_discard_input(self), 0) : 0;
  return wants_input(self) && (events & UV_READABLE || self->is_held_back) ? receive(cx, self) : 0;
}

static void exchange(vd_ctx *cx, Socket *self) {
  const unsigned events = channel_events(self->channel);
  const int error = take_input(cx, self, events);
  vd__channel_acknowledge(self->channel, events);
  /* The system reports room only once it has much, so a slow peer shows just by trying. */
  const bool should_send = self->is_blocked ? events & UV_WRITABLE || socket_is_overdue(cx, self)
                                            : self->unsent.size > 0;
  if (error)
    vd__socket_lose(cx, self, error);
  else if (should_send)
    vd__socket_transmit(cx, self);
}

static void ready(vd_ctx *cx, void *state) {
  Socket *self = state;
  switch (self->stage) {
  case SOCKET_OPEN:
  case SOCKET_DRAINING:
    exchange(cx, self);
    break;
  case SOCKET_RESOLVING:
  case SOCKET_CONNECTING:
    vd__socket_dial(cx, self);
    break;
  case SOCKET_LINGERING:
    vd__channel_acknowledge(self->channel, channel_events(self->channel));
    vd__socket_linger(cx, self);
    break;
  case SOCKET_FRESH:
  case SOCKET_GONE:
    break;
  }
  vd__socket_settle(cx, self);
}

static void change_reader(vd_ctx *cx, Socket *self, Reader_ref reader) {
  const int error = vd__handle_move(cx, reader.any);
  if (error) {
    if (self->stage != SOCKET_GONE)
      vd__socket_lose(cx, self, error);
  } else if (!vd_ref_equal(reader.any, self->reader.any)) {
    /* The system gives the end of the input again, for the new reader. */
    self->reader = reader;
    self->is_input_over = false;
    self->is_reader_told = false;
    self->is_held_back = false;
  }
}

void Socket_on_read(vd_ctx *cx, Socket *self, Reader_ref reader) {
  if (self->stage == SOCKET_DRAINING || self->stage == SOCKET_LINGERING) {
    (void)Reader_send_ended(cx, reader, Socket_self(cx), VD_ERRNO(EBADF));
    return;
  }
  if (self->stage == SOCKET_FRESH)
    vd__socket_lose(cx, self, VD_ERRNO(ENOTCONN));
  change_reader(cx, self, reader);
  self->is_reading = true;
  vd__socket_settle(cx, self);
}

void Socket_on_pause(vd_ctx *cx, Socket *self) {
  self->is_reading = false;
  self->is_held_back = false;
  vd__socket_settle(cx, self);
}

void Socket_on_set_timeout(vd_ctx *cx, Socket *self, int64_t limit) {
  self->timeout = limit > 0 ? limit : VD_FOREVER;
  if (self->is_blocked)
    self->deadline = from_now(cx, self->timeout);
  vd__socket_settle(cx, self);
}

static void begin_closing(vd_ctx *cx, void *state) {
  Socket *self = state;
  self->may_stop = true;
  self->reader = (Reader_ref){0};
  if (self->stage == SOCKET_FRESH) {
    vd__socket_lose(cx, self, VD_ERRNO(EBADF));
  } else if (self->stage == SOCKET_OPEN) {
    self->stage = SOCKET_DRAINING;
    vd__socket_transmit(cx, self);
  }
  vd__socket_settle(cx, self);
}

void Socket_on_close(vd_ctx *cx, Socket *self, Socket_close_promise promise) {
  if (self->stage == SOCKET_OPEN || self->stage == SOCKET_DRAINING)
    vd__socket_await_output(cx, self, promise.any, true);
  else
    (void)Socket_reply_close(cx, promise, self->error);
  begin_closing(cx, self);
}

/* It was stopped or the runtime is finishing, so there is no waiting for the peer. */
static void fini(vd_ctx *cx, void *state) {
  Socket *self = state;
  if (self->stage == SOCKET_CONNECTING)
    free(self->dialling.addresses.items);
  else if (self->channel && !self->is_blocked)
    vd__socket_salvage(self);
  release(cx, self);
  free(self->flushes.items);
}

static const struct vd_builtin builtin = {.ready = ready, .orphaned = begin_closing};

vd_class Socket_vd_class = {BUILTIN_CLASS(Socket), .fini = fini, .builtin = &builtin};

int vd__socket_adopt(vd_ctx *cx, int descriptor, vd_ref owner, Socket_ref *socket) {
  Socket state = {.stage = SOCKET_OPEN};
  int error = vd__channel_adopt(descriptor, &state.channel);
  if (!error)
    error = vd__handle_create(cx, &Socket_vd_class, owner, &state, &socket->any);
  if (error)
    vd__channel_close(cx, &state.channel);
  return error;
}
