/* The other end of a connection, as plain blocking descriptors. A failure ends the test. */
#ifndef TESTS_IO_PEER_H
#define TESTS_IO_PEER_H

#include "agent.h"

/* Addresses are numeric, and written as in io.vd. */
int peer_listen(const char *address, int backlog, char bound[PATH_SIZE]);
int peer_accept(int listening);
int peer_connect(const char *address);

/* A socket that holds its address and refuses connections. */
int peer_bind(const char *address, char bound[PATH_SIZE]);

/* The same as peer_connect in two steps, of which the second needs no descriptor. */
int peer_open(const char *address);
void peer_dial(int peer, const char *address);

void peer_send(int peer, vd_bytes data);
void peer_expect(int peer, vd_bytes data);
void peer_expect_pattern(int peer, size_t offset, size_t total);
void peer_expect_end(int peer);

/* Sends the pattern until nothing is taken for a while, or up to `limit`. Returns how much. */
size_t peer_flood(int peer, size_t limit);

/* Reads until there is no more, and returns 0 at the end or else the error. */
int peer_drain(int peer);

void peer_close(int peer);

/* Closes with a reset. */
void peer_vanish(int peer);

/* How many of these descriptors are open. */
int peer_count(void);

/* False on a machine whose loopback has no IPv6. */
bool has_ipv6(void);

#endif
