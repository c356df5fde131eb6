/* The seam between the workers and an event loop, which a runtime has only once it does I/O.
 *
 * There is no I/O thread, since handing each request to another core would cost more than serving
 * it. Busy workers poll between laps, and when all are idle one sleeps on the loop's descriptor. */
#ifndef RUNTIME_POLLER_H
#define RUNTIME_POLLER_H

#include "vedette/types.h"

/* The loop embeds it. */
struct poller {
  int descriptor; /* readable whenever `poll` has something to do */

  /* Rings the handles and ends the jobs that are ready. It never blocks, and several threads may
   * call it at once. */
  void (*poll)(struct poller *poller, vd_ctx *cx);

  /* Frees it, once every actor has stopped and the workers have ended. */
  void (*close)(struct poller *poller);
};

/* The runtime's poller, which the first call makes with `create`. */
int vd__poller_obtain(vd_ctx *cx, int (*create)(struct poller **created), struct poller **poller);

#endif
