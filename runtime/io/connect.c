/* How a Socket connects: it tries each address in turn, and they share the timeout. */
#include "runtime/io/socket.h"

/* A Unix listener with a full backlog refuses at once, and the system does not say when it has
 * room. */
#define BACKLOG_DELAY VD_MILLISECONDS(10)

static void succeed(vd_ctx *cx, Socket *self) {
  free(self->dialling.addresses.items);
  self->stage = SOCKET_OPEN;
  self->deadline = 0;
  (void)Socket_reply_connect(cx, self->dialling.promise, 0);
}

/* 0 if it has connected, or will know more when it is next rung. */
static int try_address(vd_ctx *cx, Socket *self, instant now) {
  struct dialling *dialling = &self->dialling;
  const int64_t left = (int64_t)(dialling->addresses.count - dialling->next);
  const struct address *address = &dialling->addresses.items[dialling->next++];
  int error = vd__channel_open(address->any.sa_family, SOCK_STREAM, &self->channel);
  if (!error)
    error = error_from_system(connect(self->channel->descriptor, &address->any, address->size));
  if (!error) {
    succeed(cx, self);
    return 0;
  }
  if (error == VD_ERRNO(EINPROGRESS)) {
    self->deadline = now + (dialling->limit - now) / left;
    return 0;
  }
  vd__channel_close(cx, &self->channel);
  if (error != VD_ERRNO(EAGAIN) || address->any.sa_family != AF_UNIX)
    return error;
  dialling->next--;
  self->deadline = MIN(now + BACKLOG_DELAY, dialling->limit);
  return 0;
}

/* `error` is why the last attempt ended. */
static void try_the_rest(vd_ctx *cx, Socket *self, int error) {
  const instant now = runtime_now(cx->runtime);
  vd__channel_close(cx, &self->channel);
  while (error && now < self->dialling.limit &&
         self->dialling.next < self->dialling.addresses.count)
    error = try_address(cx, self, now);
  if (error)
    vd__socket_lose(cx, self, error);
}

/* VD_ERRNO(EINPROGRESS) if it is not known yet. */
static int outcome_of_attempt(Socket *self) {
  const unsigned events = self->channel ? channel_events(self->channel) : 0;
  if (!events)
    return VD_ERRNO(EINPROGRESS);
  vd__channel_acknowledge(self->channel, events);
  int number = 0;
  socklen_t size = sizeof number;
  if (getsockopt(self->channel->descriptor, SOL_SOCKET, SO_ERROR, &number, &size) < 0)
    number = errno;
  return number ? VD_ERRNO(number) : 0;
}

void vd__socket_dial(vd_ctx *cx, Socket *self) {
  const int error = outcome_of_attempt(self);
  if (!error)
    succeed(cx, self);
  else if (error != VD_ERRNO(EINPROGRESS))
    try_the_rest(cx, self, error);
  else if (socket_is_overdue(cx, self))
    try_the_rest(cx, self, VD_ERRNO(ETIMEDOUT));
}

static void take_addresses(vd_ctx *cx, void *state, int error, struct addresses found) {
  Socket *self = state;
  if (error == VD_ECANCELED || self->stage != SOCKET_RESOLVING) {
    free(found.items);
    return;
  }
  /* The lookup has left it neither, whatever it was. */
  self->is_suspended = false;
  self->is_busy = false;
  self->stage = SOCKET_CONNECTING;
  self->dialling.addresses = found;
  try_the_rest(cx, self, error ? error : VD_ERRNO(ETIMEDOUT));
  vd__socket_settle(cx, self);
}

void Socket_on_connect(vd_ctx *cx, Socket *self, const char *address,
                       Socket_connect_promise promise) {
  if (self->stage != SOCKET_FRESH) {
    (void)Socket_reply_connect(cx, promise, socket_refusal(cx, self, VD_ERRNO(EISCONN)));
    vd__socket_settle(cx, self);
    return;
  }
  self->stage = SOCKET_RESOLVING;
  self->deadline = from_now(cx, socket_timeout(self));
  self->dialling = (struct dialling){
      .promise = promise, .is_called = request_is_called(cx), .limit = self->deadline};
  vd__lookup_address(cx, self, address, take_addresses);
  if (self->stage == SOCKET_RESOLVING)
    vd__socket_settle(cx, self);
}
