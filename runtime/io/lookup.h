/* Finding the addresses that a text stands for, off the workers if it names a host. */
#ifndef RUNTIME_IO_LOOKUP_H
#define RUNTIME_IO_LOOKUP_H

#include "runtime/io/address.h"
#include "vedette.h"

/* All zeroes is none. The owner frees `items`. */
struct addresses {
  struct address *items;
  size_t count;
};

/* Takes over the addresses. There is at least one unless there is an error, and then none. */
typedef void lookup_done(vd_ctx *cx, void *self, int error, struct addresses found);

/* For the running handle, whose state is `self`. `done` runs exactly once, perhaps before this
 * returns, and with VD_ECANCELED if the handle is stopping. Until then the handle is engaged. */
void vd__lookup_address(vd_ctx *cx, void *self, const char *text, lookup_done *done);

/* The same for a host alone. Its addresses have port 0. */
void vd__lookup_host(vd_ctx *cx, void *self, const char *host, lookup_done *done);

#endif
