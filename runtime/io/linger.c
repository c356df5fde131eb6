/* The end of a Socket that was closed.
 *
 * If input is unread when a descriptor is closed, or comes later, the system resets the connection
 * and drops the output that it still holds. So the socket stays to drop input, until the peer has
 * acknowledged everything and is quiet, or has closed, or has taken nothing for a while. */
#include <linux/sockios.h>
#include <sys/ioctl.h>

#include "runtime/io/socket.h"

#define LINGER_LIMIT VD_SECONDS(2)

/* No event tells of an acknowledgement, so it looks after this long, and then ever more rarely. */
#define FIRST_LOOK VD_MILLISECONDS(5)

enum { MOST_DISCARDS = 16 };

ssize_t vd__socket_discard_input(Socket *self) {
  char buffer[READ_SIZE];
  ssize_t total = 0;
  for (int count = 0; count < MOST_DISCARDS && !self->is_input_over; count++) {
    const ssize_t size = recv(self->channel->descriptor, buffer, sizeof buffer, 0);
    if (size < 0)
      return errno == EAGAIN ? total : VD_ERRNO(errno);
    self->is_input_over = size == 0;
    total += size;
  }
  return total;
}

static void begin(Socket *self, int unacknowledged, instant now) {
  self->stage = SOCKET_LINGERING;
  self->linger.unacknowledged = unacknowledged;
  self->linger.since = now;
  (void)shutdown(self->channel->descriptor, SHUT_WR);
}

/* False if there is no reason to stay. */
static bool plan_next_look(vd_ctx *cx, Socket *self) {
  const ssize_t discarded = vd__socket_discard_input(self);
  int unacknowledged;
  if (discarded < 0 || self->is_input_over ||
      ioctl(self->channel->descriptor, SIOCOUTQ, &unacknowledged) < 0 ||
      (unacknowledged == 0 && discarded == 0))
    return false;
  const instant now = runtime_now(cx->runtime);
  if (self->stage != SOCKET_LINGERING) {
    begin(self, unacknowledged, now);
  } else if (unacknowledged < self->linger.unacknowledged) {
    self->linger.unacknowledged = unacknowledged;
    self->linger.since = now;
  }
  const instant limit = self->linger.since + MIN(LINGER_LIMIT, socket_timeout(self));
  self->deadline = MIN(now + MAX(now - self->linger.since, FIRST_LOOK), limit);
  return now < limit;
}

void vd__socket_linger(vd_ctx *cx, Socket *self) {
  if (!plan_next_look(cx, self))
    vd__socket_lose(cx, self, VD_ERRNO(EBADF));
}
