/* Living in a program that has threads and an event loop of its own, or in a unit test. */
#ifndef VEDETTE_HOST_H
#define VEDETTE_HOST_H

#include "vedette/types.h"

VD_BEGIN_DECLARATIONS

/* Gives another thread a host context of its own. Any thread may call it, while `host` is in use
 * too. `name` is copied, and shows in vd_dump. */
VD_API int vd_attach(vd_ctx *host, const char *name, vd_ctx **attached);

/* Gives back such a context. What it spawned, and its timers, belong to the runtime and go on. */
VD_API int vd_detach(vd_ctx *attached);

/* The rest are for the context from vd_start. */

/* Runs the waiting turns of actors whose class is `hosted`, and never blocks. It returns after
 * about a millisecond if more keep coming. */
VD_API int vd_poll(vd_ctx *host);

/* A file descriptor that is readable while vd_poll has turns to run, or a negative code. The
 * runtime reads and closes it. */
VD_API int vd_descriptor(vd_ctx *host);

/* These need vd_config.manual. */

/* Runs turns until none is enabled. Time stands still. */
VD_API int vd_run_until_idle(vd_ctx *host);

/* Moves time on, and runs until idle at each timer, timeout and deadline on the way. */
VD_API int vd_advance(vd_ctx *host, vd_duration duration);

/* An actor's state, valid until the next turn runs. NULL if it has stopped. */
VD_API void *vd_state(vd_ctx *host, vd_ref actor);

/* How many messages a stub has recorded that the test has not taken, or a negative code. */
VD_API int vd_recorded(vd_ctx *host, vd_ref stub);

VD_END_DECLARATIONS

#endif
