/* Raises SIGNAL_ALARM on actors at the times that they ask for. Each worker has a queue for those
 * that it sets, which others ring while it sleeps or is in a long turn. One more queue is for other
 * threads, and for virtual time. */
#ifndef RUNTIME_ACTOR_ALARMS_H
#define RUNTIME_ACTOR_ALARMS_H

#include <stdalign.h>

#include "base/deadlines.h"
#include "base/spinlock.h"
#include "vedette/types.h"

/* All zeroes is an alarm that is not set. */
struct alarm {
  struct alarms *home; /* its setter's: the queue that it was last in, whose lock guards the rest */
  struct deadline deadline;
  vd_ref actor;
};

struct alarms {
  alignas(CACHE_LINE) struct spinlock lock;
  struct deadlines queue;
  _Atomic(instant) next_due; /* mirrors the queue, for a look without the lock */
};

/* `alarms` is zeroed. */
void vd__alarms_init(struct alarms *alarms);

/* Sets or moves an alarm. */
void vd__alarm_set(struct alarms *alarms, struct alarm *alarm, vd_ref actor, instant due);

/* After this it can be freed. */
void vd__alarm_cancel(struct alarm *alarm);

/* Rings the alarms that are due. */
void vd__alarms_ring(vd_ctx *cx, struct alarms *alarms, instant now);

static inline instant alarms_next_due(const struct alarms *alarms) {
  /* Relaxed: a hint to take the lock. A worker that goes to sleep on it has taken the scheduler's
   * lock after whoever set it. */
  return atomic_load_explicit(&alarms->next_due, memory_order_relaxed);
}

#endif
