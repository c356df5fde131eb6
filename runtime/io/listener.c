/* The Listener actor. */
#include "runtime/io/port.h"
#include "runtime/io/socket.h"

struct Listener {
  struct port port;
  Acceptor_ref acceptor;
  Listener_listen_promise promise; /* while its address is looked up */
};

static void open_port(vd_ctx *cx, void *state, int error, struct addresses found) {
  Listener *self = state;
  char bound[ADDRESS_TEXT_SIZE] = "";
  if (!error)
    error = vd__port_open(cx, &self->port, SOCK_STREAM, &found, bound);
  free(found.items);
  (void)Listener_reply_listen(cx, self->promise, error, bound);
}

void Listener_on_listen(vd_ctx *cx, Listener *self, const char *address, Acceptor_ref acceptor,
                        Listener_listen_promise promise) {
  const int error = self->port.channel ? VD_ERRNO(EBUSY) : vd__handle_move(cx, acceptor.any);
  if (error) {
    (void)Listener_reply_listen(cx, promise, error, "");
    return;
  }
  self->acceptor = acceptor;
  self->promise = promise;
  vd__lookup_address(cx, self, address, open_port);
}

void Listener_on_close(vd_ctx *cx, Listener *self, Listener_close_promise promise) {
  vd__port_close(cx, &self->port);
  (void)Listener_reply_close(cx, promise, 0);
  stop_self(cx);
}

/* Linux reports through accept the errors of a connection that broke while it waited. */
static bool concerns_one_connection(int number) {
  return number == ECONNABORTED || number == EPROTO || number == ENETDOWN ||
         number == ENETUNREACH || number == EHOSTDOWN || number == EHOSTUNREACH;
}

static int accept_one(vd_ctx *cx, void *state, int listening) {
  const Listener *self = state;
  struct address peer = BLANK_ADDRESS;
  const int descriptor = accept4(listening, &peer.any, &peer.size, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (descriptor < 0)
    return concerns_one_connection(errno) ? 0 : VD_ERRNO(errno);
  Socket_ref socket;
  int error = vd__socket_adopt(cx, descriptor, self->acceptor.any, &socket);
  if (error)
    return error;
  char text[ADDRESS_TEXT_SIZE];
  vd__address_format(&peer, text);
  error = Acceptor_send_accepted(cx, self->acceptor, Listener_self(cx), socket, text);
  if (error)
    (void)vd_stop(cx, socket.any);
  return error;
}

static void ready(vd_ctx *cx, void *state) {
  Listener *self = state;
  if (self->port.channel)
    vd__port_serve(cx, &self->port, self->acceptor.any, accept_one, self);
}

static void fini(vd_ctx *cx, void *state) {
  Listener *self = state;
  vd__port_close(cx, &self->port);
}

static const struct vd_builtin builtin = {.ready = ready, .is_awaited = true};

vd_class Listener_vd_class = {BUILTIN_CLASS(Listener), .fini = fini, .builtin = &builtin};
