/* The seam where a driver takes over the two things that make runs differ: the order in which
 * messages arrive, and the time. Mailboxes, constraints and calls stay the real ones. */
#ifndef RUNTIME_CONTROL_DRIVER_H
#define RUNTIME_CONTROL_DRIVER_H

#include "base/deadlines.h"
#include "vedette.h"

struct actor;
struct envelope;

/* Its owner embeds it. Both functions are called from any thread, and must not call the runtime. */
struct driver {
  /* Takes a letter or an outcome that was about to enter the mailbox of `target`. */
  void (*hold)(struct driver *driver, vd_ref sender, struct actor *target,
               struct envelope *envelope);

  /* The time by which calls time out. */
  instant (*now)(struct driver *driver);
};

/* Installs a driver that outlives the runtime, before the first spawn. */
void vd__drive(vd_ctx *host, struct driver *driver);

/* Lets a held envelope in. Each must be delivered before its target can stop. */
void vd__driver_deliver(vd_ctx *host, struct actor *target, struct envelope *envelope);

/* Rings the alarms that the driver's time has reached, and waits until nothing is runnable. */
void vd__driver_settle(vd_ctx *host);

#endif
