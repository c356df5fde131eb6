/* Raises SIGNAL_ALARM on actors at the times that they ask for. The queue is shared, so that any
 * worker can ring an alarm while another is in a long turn. */
#ifndef RUNTIME_ACTOR_ALARMS_H
#define RUNTIME_ACTOR_ALARMS_H

#include <stdalign.h>

#include "base/deadlines.h"
#include "base/spinlock.h"
#include "vedette/types.h"

/* All zeroes is an alarm that is not set. The lock guards it. */
struct alarm {
  struct deadline deadline;
  vd_ref actor;
};

struct alarms {
  alignas(CACHE_LINE) struct spinlock lock;
  struct deadlines queue;
  _Atomic(instant) next_due; /* mirrors the queue, for a look without the lock */
};

/* Sets or moves an alarm. NEVER cancels it, after which it can be freed. */
void vd__alarm_set(struct alarms *alarms, struct alarm *alarm, vd_ref actor, instant due);

/* Rings the alarms that are due. */
void vd__alarms_ring(vd_ctx *cx, instant now);

static inline instant alarms_next_due(const struct alarms *alarms) {
  /* Relaxed: a hint to take the lock. A worker that goes to sleep on it has taken the scheduler's
   * lock after whoever set it. */
  return atomic_load_explicit(&alarms->next_due, memory_order_relaxed);
}

#endif
