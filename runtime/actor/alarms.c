/* Raises SIGNAL_ALARM on actors at the times that they ask for. */
#include "runtime/actor/alarms.h"

#include "runtime/runtime.h"

static void unlock(struct alarms *alarms) {
  /* Relaxed: see alarms_next_due. */
  atomic_store_explicit(&alarms->next_due, deadlines_next(&alarms->queue), memory_order_relaxed);
  spin_unlock(&alarms->lock);
}

void vd__alarms_init(struct alarms *alarms) {
  atomic_init(&alarms->next_due, NEVER);
}

void vd__alarm_cancel(struct alarm *alarm) {
  struct alarms *alarms = alarm->home;
  if (!alarms)
    return;
  spin_lock(&alarms->lock);
  vd__deadlines_remove(&alarms->queue, &alarm->deadline);
  unlock(alarms);
  alarm->home = NULL;
}

void vd__alarm_set(struct alarms *alarms, struct alarm *alarm, vd_ref actor, instant due) {
  vd__alarm_cancel(alarm);
  alarm->home = alarms;
  alarm->actor = actor;
  spin_lock(&alarms->lock);
  vd__deadlines_add(&alarms->queue, &alarm->deadline, due);
  unlock(alarms);
}

void vd__alarms_ring(vd_ctx *cx, struct alarms *alarms, instant now) {
  while (alarms_next_due(alarms) <= now) {
    vd_ref actor = {0};
    spin_lock(&alarms->lock);
    if (deadlines_next(&alarms->queue) <= now) {
      struct alarm *alarm = CONTAINER_OF(alarms->queue.earliest, struct alarm, deadline);
      vd__deadlines_remove(&alarms->queue, &alarm->deadline);
      actor = alarm->actor;
    }
    unlock(alarms);
    context_raise(cx, actor, SIGNAL_ALARM);
  }
}
