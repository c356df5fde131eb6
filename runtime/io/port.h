/* A bound socket that its handle takes connections or datagrams from. */
#ifndef RUNTIME_IO_PORT_H
#define RUNTIME_IO_PORT_H

#include "runtime/io/channel.h"
#include "runtime/io/lookup.h"

/* All zeroes is a port that is not open. */
struct port {
  struct channel *channel;
  char *path; /* of the socket file that it made, or NULL */
  dev_t device;
  ino_t inode;
};

/* Binds to the first of the addresses that this machine has, listens if `type` is SOCK_STREAM, and
 * has the running handle rung for input. `bound` is written only on success. */
int vd__port_open(vd_ctx *cx, struct port *port, int type, const struct addresses *addresses,
                  char bound[ADDRESS_TEXT_SIZE]);

/* Takes one thing from the descriptor and delivers it. VD_ERRNO(EAGAIN) if there is none, and any
 * other error to be left alone for a while. */
typedef int port_take(vd_ctx *cx, void *self, int descriptor);

/* The `ready` of an open port: takes a bounded batch, while `to` has room. */
void vd__port_serve(vd_ctx *cx, struct port *port, vd_ref to, port_take *take, void *self);

/* Does nothing unless it is open. */
void vd__port_close(vd_ctx *cx, struct port *port);

#endif
