/* The Udp actor. */
#include "runtime/io/builtin.h"
#include "runtime/io/port.h"

struct Udp {
  struct port port;
  struct channel *unbound_v4; /* these two are what it sends from while it has no port */
  struct channel *unbound_v6;
  Receiver_ref receiver;
  Udp_bind_promise promise; /* while its address is looked up */
};

static void close_unbound(vd_ctx *cx, Udp *self) {
  vd__channel_close(cx, &self->unbound_v4);
  vd__channel_close(cx, &self->unbound_v6);
}

static void open_port(vd_ctx *cx, void *state, int error, struct addresses found) {
  Udp *self = state;
  char bound[ADDRESS_TEXT_SIZE] = "";
  if (!error)
    error = vd__port_open(cx, &self->port, SOCK_DGRAM, &found, bound);
  if (!error)
    close_unbound(cx, self);
  free(found.items);
  (void)Udp_reply_bind(cx, self->promise, error, bound);
}

void Udp_on_bind(vd_ctx *cx, Udp *self, const char *address, Receiver_ref receiver,
                 Udp_bind_promise promise) {
  const int error = self->port.channel ? VD_ERRNO(EBUSY) : vd__handle_move(cx, receiver.any);
  if (error) {
    (void)Udp_reply_bind(cx, promise, error, "");
    return;
  }
  self->receiver = receiver;
  self->promise = promise;
  vd__lookup_address(cx, self, address, open_port);
}

static int send_datagram(Udp *self, const char *text, vd_bytes data) {
  struct place place;
  int error = vd__place_parse(text, &place);
  if (error)
    return error;
  const struct address *to = &place.address;
  if (place.is_named)
    return VD_ERRNO(EINVAL);
  if (to->any.sa_family == AF_UNIX)
    return VD_ERRNO(EAFNOSUPPORT);
  struct channel **unbound = to->any.sa_family == AF_INET ? &self->unbound_v4 : &self->unbound_v6;
  if (!self->port.channel && !*unbound)
    error = vd__channel_open(to->any.sa_family, SOCK_DGRAM, unbound);
  if (error)
    return error;
  const int descriptor = (self->port.channel ? self->port.channel : *unbound)->descriptor;
  return error_from_system(
      sendto(descriptor, data.data, data.size, MSG_NOSIGNAL, &to->any, to->size));
}

void Udp_on_send(vd_ctx *cx, Udp *self, const char *address, vd_bytes data,
                 Udp_send_promise promise) {
  (void)Udp_reply_send(cx, promise, send_datagram(self, address, data));
}

static int receive_one(vd_ctx *cx, void *state, int descriptor) {
  const Udp *self = state;
  char buffer[READ_SIZE];
  struct address peer = BLANK_ADDRESS;
  const ssize_t size = recvfrom(descriptor, buffer, sizeof buffer, 0, &peer.any, &peer.size);
  if (size < 0)
    return VD_ERRNO(errno);
  char text[ADDRESS_TEXT_SIZE];
  vd__address_format(&peer, text);
  return Receiver_send_datagram(cx, self->receiver, Udp_self(cx), text,
                                (vd_bytes){buffer, (size_t)size});
}

static void ready(vd_ctx *cx, void *state) {
  Udp *self = state;
  if (self->port.channel)
    vd__port_serve(cx, &self->port, self->receiver.any, receive_one, self);
}

static void fini(vd_ctx *cx, void *state) {
  Udp *self = state;
  vd__port_close(cx, &self->port);
  close_unbound(cx, self);
}

void Udp_on_close(vd_ctx *cx, Udp *self, Udp_close_promise promise) {
  fini(cx, self);
  (void)Udp_reply_close(cx, promise, 0);
  stop_self(cx);
}

static const struct vd_builtin builtin = {.ready = ready, .is_awaited = true};

vd_class Udp_vd_class = {BUILTIN_CLASS(Udp), .fini = fini, .builtin = &builtin};
