/* Plain sockets for the tests to talk through. */
#include "peer.h"

#include <poll.h>

#include "runtime/io/address.h"

static atomic_int count;

static struct address parse(const char *address) {
  struct place place;
  OK(vd__place_parse(address, &place));
  cr_assert_not(place.is_named);
  return place.address;
}

static int adopt(int peer) {
  cr_assert_geq(peer, 0, "%s", strerror(errno));
  const struct timeval limit = {.tv_sec = PATIENTLY / VD_SECONDS(1)};
  OK(setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit));
  OK(setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit));
  count++;
  return peer;
}

int peer_open(const char *address) {
  return adopt(socket(parse(address).any.sa_family, SOCK_STREAM, 0));
}

int peer_bind(const char *address, char bound[PATH_SIZE]) {
  const int peer = peer_open(address);
  const struct address wanted = parse(address);
  struct address taken = BLANK_ADDRESS;
  OK(bind(peer, &wanted.any, wanted.size));
  OK(getsockname(peer, &taken.any, &taken.size));
  vd__address_format(&taken, bound);
  return peer;
}

int peer_listen(const char *address, int backlog, char bound[PATH_SIZE]) {
  const int peer = peer_bind(address, bound);
  OK(listen(peer, backlog));
  return peer;
}

int peer_accept(int listening) {
  return adopt(accept(listening, NULL, NULL));
}

void peer_dial(int peer, const char *address) {
  const struct address to = parse(address);
  cr_assert_eq(connect(peer, &to.any, to.size), 0, "%s: %s", address, strerror(errno));
}

int peer_connect(const char *address) {
  const int peer = peer_open(address);
  peer_dial(peer, address);
  return peer;
}

void peer_send(int peer, vd_bytes data) {
  cr_assert_eq(send(peer, data.data, data.size, MSG_NOSIGNAL), (ssize_t)data.size);
}

void peer_expect(int peer, vd_bytes data) {
  static char buffer[MEGABYTE];
  cr_assert_eq(recv(peer, buffer, data.size, MSG_WAITALL), (ssize_t)data.size, "%s; journal: %s",
               strerror(errno), journal());
  cr_assert_eq(memcmp(buffer, data.data, data.size), 0);
}

void peer_expect_pattern(int peer, size_t offset, size_t total) {
  for (; offset < total; offset += MEGABYTE)
    peer_expect(peer, pattern(offset, MIN(MEGABYTE, total - offset)));
}

void peer_expect_end(int peer) {
  char byte;
  cr_assert_eq(recv(peer, &byte, 1, 0), 0, "%s", strerror(errno));
}

size_t peer_flood(int peer, size_t limit) {
  size_t sent = 0;
  while (sent < limit && poll(&(struct pollfd){.fd = peer, .events = POLLOUT}, 1, 500) == 1) {
    const vd_bytes data = pattern(sent, MIN(MEGABYTE, limit - sent));
    const ssize_t size = send(peer, data.data, data.size, MSG_NOSIGNAL | MSG_DONTWAIT);
    cr_assert(size > 0 || errno == EAGAIN);
    sent += (size_t)MAX(size, 0);
  }
  return sent;
}

int peer_drain(int peer) {
  char buffer[64 * 1024];
  for (;;) {
    const ssize_t size = recv(peer, buffer, sizeof buffer, 0);
    if (size <= 0)
      return size == 0 ? 0 : VD_ERRNO(errno);
  }
}

void peer_close(int peer) {
  OK(close(peer));
  count--;
}

void peer_vanish(int peer) {
  OK(setsockopt(peer, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger)));
  peer_close(peer);
}

int peer_count(void) {
  return count;
}

bool has_ipv6(void) {
  const struct address address = parse("[::1]:0");
  const int probe = socket(AF_INET6, SOCK_STREAM, 0);
  if (probe < 0)
    return false;
  const bool is_bound = bind(probe, &address.any, address.size) == 0;
  OK(close(probe));
  return is_bound;
}
