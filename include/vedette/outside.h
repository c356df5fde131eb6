/* Time, chance and blocking work, which actors get through the runtime so that tests can control
 * them. Sockets and files are in vedette/io.vd. */
#ifndef VEDETTE_OUTSIDE_H
#define VEDETTE_OUTSIDE_H

#include "vedette/types.h"

VD_BEGIN_DECLARATIONS

/* The time since vd_start, on a clock that never goes back. */
VD_API vd_duration vd_now(const vd_ctx *cx);

/* 64 random bits, which are not fit for secrets. */
VD_API uint64_t vd_random(vd_ctx *cx);

/* Ends a timer that the caller set. After 0 it sends no more, and if it was to the caller itself,
 * none of its messages is taken. VD_ENOENT if it had ended already. */
VD_API int vd_cancel(vd_ctx *cx, vd_timer timer);

/* Runs on a thread of libuv's pool, while its actor goes on. It must not call the runtime. */
typedef void vd_work(void *data);

/* A turn of the actor. `status` is 0, or VD_ECANCELED if the actor is stopping or restarting, when
 * the work may not have run. */
typedef void vd_work_done(vd_ctx *cx, void *self, int status, void *data);

/* For actors: runs `work` off the workers. After 0, `done` runs exactly once, when the work is no
 * longer running, and before the actor's fini. `done` may be NULL. */
VD_API int vd_offload(vd_ctx *cx, vd_work *work, vd_work_done *done, void *data);

/* Makes `owner` the actor that an I/O handle closes with, after the requests sent to it so far. */
VD_API int vd_hand_over(vd_ctx *cx, vd_ref handle, vd_ref owner);

VD_END_DECLARATIONS

#endif
