/* Binding, the files of Unix sockets, and taking input in fair batches. */
#include "runtime/io/port.h"

#include <sys/stat.h>
#include <unistd.h>

#include "runtime/io/builtin.h"

enum {
  BATCH = 16,
  BACKLOG = 65535, /* which the system lowers to its own limit */
};

/* True of a socket file that no socket is bound to. The probe is of the wrong type for a listener,
 * which therefore answers EPROTOTYPE, and sees no connection. */
static bool is_stale(const struct address *address) {
  struct stat status;
  if (lstat(address->local.sun_path, &status) < 0 || !S_ISSOCK(status.st_mode))
    return false;
  const int probe = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (probe < 0)
    return false;
  const int error = error_from_system(connect(probe, &address->any, address->size));
  (void)close(probe);
  return error == VD_ERRNO(ECONNREFUSED);
}

static int bind_to(const struct port *port, const struct address *address) {
  return error_from_system(bind(port->channel->descriptor, &address->any, address->size));
}

static int bind_file(struct port *port, const struct address *address) {
  const char *path = address->local.sun_path;
  int error = bind_to(port, address);
  if (error == VD_ERRNO(EADDRINUSE) && is_stale(address) && unlink(path) == 0)
    error = bind_to(port, address);
  if (error)
    return error;
  struct stat status;
  /* An absolute path, since the program may change its directory. */
  port->path = lstat(path, &status) == 0 ? realpath(path, NULL) : NULL;
  if (!port->path) {
    error = VD_ERRNO(errno);
    (void)unlink(path);
    return error;
  }
  port->device = status.st_dev;
  port->inode = status.st_ino;
  return 0;
}

static int open_at(vd_ctx *cx, struct port *port, int type, const struct address *address,
                   struct address *bound) {
  const bool is_local = address->any.sa_family == AF_UNIX;
  if (is_local && type != SOCK_STREAM)
    return VD_ERRNO(EAFNOSUPPORT);
  int error = vd__channel_open(address->any.sa_family, type, &port->channel);
  if (error)
    return error;
  const int descriptor = port->channel->descriptor;
  /* For datagrams it would let two sockets share the port. */
  if (type == SOCK_STREAM)
    (void)setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
  error = is_local ? bind_file(port, address) : bind_to(port, address);
  if (!error && type == SOCK_STREAM)
    error = error_from_system(listen(descriptor, BACKLOG));
  if (!error)
    error = error_from_system(getsockname(descriptor, &bound->any, &bound->size));
  if (!error)
    error = channel_arm(cx, port->channel, UV_READABLE);
  if (error)
    vd__port_close(cx, port);
  return error;
}

/* Going on after EADDRINUSE too would let two servers start under one name. */
static bool is_foreign(int error) {
  return error == VD_ERRNO(EADDRNOTAVAIL) || error == VD_ERRNO(EAFNOSUPPORT);
}

int vd__port_open(vd_ctx *cx, struct port *port, int type, const struct addresses *addresses,
                  char bound[ADDRESS_TEXT_SIZE]) {
  struct address address = BLANK_ADDRESS;
  int error = VD_ERRNO(EADDRNOTAVAIL);
  for (size_t i = 0; i < addresses->count && is_foreign(error); i++)
    error = open_at(cx, port, type, &addresses->items[i], &address);
  if (!error)
    vd__address_format(&address, bound);
  return error;
}

/* False if the port must not be armed. Then `ready` runs again, for room or after a delay. */
static bool take_batch(vd_ctx *cx, int descriptor, vd_ref to, port_take *take, void *self) {
  for (int taken = 0; taken < BATCH; taken++) {
    if (!vd__handle_may_deliver(cx, to))
      return false;
    const int error = take(cx, self, descriptor);
    if (error == VD_ERRNO(EAGAIN))
      break;
    if (error) {
      vd__handle_ring_at(cx, from_now(cx, SHORTAGE_DELAY));
      return false;
    }
  }
  return true;
}

void vd__port_serve(vd_ctx *cx, struct port *port, vd_ref to, port_take *take, void *self) {
  const unsigned events = channel_events(port->channel);
  const bool wants_more = take_batch(cx, port->channel->descriptor, to, take, self);
  vd__channel_acknowledge(port->channel, events);
  /* Only the first arming can fail. */
  (void)channel_arm(cx, port->channel, wants_more ? UV_READABLE : 0);
}

void vd__port_close(vd_ctx *cx, struct port *port) {
  /* Another file may have taken the name. None can have the inode while the socket is open. */
  struct stat status;
  if (port->path && lstat(port->path, &status) == 0 && status.st_dev == port->device &&
      status.st_ino == port->inode)
    (void)unlink(port->path);
  free(port->path);
  port->path = NULL;
  vd__channel_close(cx, &port->channel);
}
