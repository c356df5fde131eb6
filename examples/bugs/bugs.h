/* Small programs that go wrong only in some schedules. Each has its cure beside it. */
#ifndef BUGS_H
#define BUGS_H

#include "bugs.vd.h"

/* Set before any actor runs. */
extern bool is_fixed;

/* Aborts unless `status` is 0. */
#define MUST(status) must(status, #status)
void must(int status, const char *call);

/* order.c: messages come in an order that nothing promised. */
void use_before_setup(vd_ctx *host);
void write_after_close(vd_ctx *host);
void crossed_updates(vd_ctx *host);

/* checks.c: what was checked in one message has changed by the next. */
void lost_update(vd_ctx *host);
void overbooking(vd_ctx *host);
void double_start(vd_ctx *host);
void stale_fill(vd_ctx *host);

/* timeouts.c: a reply races a timeout. */
void late_reply(vd_ctx *host);
void double_charge(vd_ctx *host);

/* stops.c: a stop races a send. */
void idle_stop(vd_ctx *host);
void hasty_stop(vd_ctx *host);

/* waits.c: actors wait for one another. */
void call_cycle(vd_ctx *host);
void hungry_philosophers(vd_ctx *host);

#endif
