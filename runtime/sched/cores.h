/* How many of the machine's cores other threads leave to the workers.
 *
 * A server often shares its machine with a proxy, a database or its clients. A worker too many
 * takes turns on a core with those, and each time that it loses the core, the requests in its queue
 * wait for milliseconds. */
#ifndef RUNTIME_SCHED_CORES_H
#define RUNTIME_SCHED_CORES_H

#include <stdbool.h>
#include <stddef.h>

#include "base/clock.h"

/* All zeroes counts nothing. */
struct cores {
  size_t count;
  int census;      /* a descriptor of /proc/loadavg */
  double taken;    /* a moving average of the other threads that could run */
  instant counted; /* when that last moved */
};

/* `census` is the file to read. If it cannot be opened, every core counts as free. */
void vd__cores_open(struct cores *cores, const char *census, size_t count);
void vd__cores_close(struct cores *cores);

/* Counts again, unless it has just done so. `awake` workers, the caller among them, are running. */
void vd__cores_recount(struct cores *cores, size_t awake, instant now);

static inline bool cores_are_counted(const struct cores *cores) {
  return cores->count > 0;
}

/* One worker must run in any case. */
static inline bool cores_suffice(const struct cores *cores, size_t workers) {
  return !cores_are_counted(cores) || workers <= 1 ||
         (double)workers + cores->taken < (double)cores->count + 0.5;
}

#endif
