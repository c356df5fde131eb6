/* Hands one event to the monitor, and carries logical time from its causes to its effects: along an
 * actor's turns, through each gate, and with each name. It is for the files that describe events.
 *
 * A common event goes one of three ways. If a spec may look at it, it is observed in full. If not,
 * it is recorded by code that is compiled for its verb, or with no trace, nothing is done. The
 * function that records describes the event anew if it must fall back on the full way, since an
 * event whose address never escapes, not even to event_clear, is not built at all. */
#ifndef RUNTIME_STAMPING_H
#define RUNTIME_STAMPING_H

#include "monitor/observer.h"
#include "runtime/observe.h"

/* Hosts share a lane. */

static inline void lock_lane(const vd_ctx *cx) {
  if (UNLIKELY(context_is_host(cx)))
    uv_mutex_lock(&cx->runtime->lane_lock);
}

static inline void unlock_lane(const vd_ctx *cx) {
  if (UNLIKELY(context_is_host(cx)))
    uv_mutex_unlock(&cx->runtime->lane_lock);
}

void vd__take_shared_lane(const vd_ctx *host, struct event *event);

static inline void take_lane(const vd_ctx *cx, struct event *event) {
  if (UNLIKELY(context_is_host(cx)))
    vd__take_shared_lane(cx, event);
}

static inline void observe(vd_ctx *cx, struct event *event) {
  uint64_t *clock = context_clock(cx);
  event->stamp = MAX(event->stamp, *clock);
  take_lane(cx, event);
  cx->must_settle = observer_take(cx->observer_lane, event);
  unlock_lane(cx);
  *clock = event->stamp;
}

static inline void observe_and_settle(vd_ctx *cx, struct event *event) {
  observe(cx, event);
  observe_settle(cx);
}

static inline void observe_gated(vd_ctx *cx, struct actor *target, struct event *event) {
  event->stamp = gate_clock(target);
  observe(cx, event);
  gate_set_clock(target, event->stamp);
}

/* For an actor that is not the root. */
static ALWAYS_INLINE bool try_record(vd_ctx *cx, struct event *event) {
  struct actor *actor = cx->actor;
  event->stamp = MAX(event->stamp, actor->clock);
  if (UNLIKELY(!observer_try_record(cx->recorder_lane, event)))
    return false;
  actor->clock = event->stamp;
  return true;
}

static ALWAYS_INLINE bool try_record_gated(vd_ctx *cx, struct actor *target, struct event *event) {
  event->stamp = gate_clock(target);
  if (UNLIKELY(!try_record(cx, event)))
    return false;
  gate_set_clock(target, event->stamp);
  return true;
}

/* A name may have come through shared memory, and a trace must still have its create first. */

static inline void follow_name(vd_ref name, const struct protocol *type, void *data) {
  (void)type;
  vd_ctx *cx = data;
  if (ref_slot(name) == cx->actor->slot)
    return;
  const struct actor *named = directory_find(&cx->runtime->directory, name);
  if (named && named != cx->actor->parent)
    gate_inherit(cx, named);
}

static ALWAYS_INLINE void follow_names(vd_ctx *cx, const struct fields *fields,
                                       const void *payload) {
  payload_each_name(fields, payload, follow_name, cx);
}

#endif
