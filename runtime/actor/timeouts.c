/* Timeouts of the running actor's calls. */
#include "runtime/actor/timeouts.h"

#include "runtime/actor/cycle.h"

static void date(struct agenda *agenda, struct call *call, instant now) {
  if (call->timeout != VD_FOREVER)
    vd__deadlines_add(&agenda->timeouts, &call->deadline, instant_after(now, call->timeout));
  call->timeout = VD_FOREVER;
}

void vd__timeout_date(vd_ctx *cx, struct call *call) {
  struct agenda *agenda = cx->actor->agenda;
  const instant now = runtime_now(cx->runtime);
  date(agenda, call, now);
  /* Virtual time is free to read, and its users expect exact deadlines. */
  agenda->is_dating = !has_virtual_time(cx->runtime);
  vd__agenda_ring_by(cx, MIN(call->deadline.due, agenda->is_dating ? now + TIMEOUT_GRAIN : NEVER));
}

void vd__timeouts_ring_soon(vd_ctx *cx) {
  if (!cx->actor->agenda->is_dating)
    vd__agenda_ring_by(cx, runtime_now(cx->runtime) + TIMEOUT_GRAIN);
}

/* Visits only the calls that were made since the last review. */
static void date_recent(struct agenda *agenda, const struct list *calls, instant now) {
  for (struct link *link = calls->last; link; link = link->previous) {
    struct call *call = CONTAINER_OF(link, struct call, link);
    if (call->was_reviewed)
      return;
    call->was_reviewed = true;
    date(agenda, call, now);
  }
}

/* The outcome takes the same way as a reply, so that it respects a hold. */
static void post_outcome(vd_ctx *cx, struct call *call) {
  (void)context_post(cx, cx->actor, &call->envelope);
}

void vd__timeout_expire(vd_ctx *cx, struct call *call) {
  if (vd__call_time_out(cx, call))
    post_outcome(cx, call);
}

static void fail_doomed(vd_ctx *cx, const struct list *held_calls) {
  LIST_FOR_EACH (struct call, call, held_calls, link) {
    if (call_phase(call) == CALL_DOOMED && vd__call_give_up(cx, call))
      post_outcome(cx, call);
  }
}

void vd__timeouts_review(vd_ctx *cx, instant now) {
  struct agenda *agenda = cx->actor->agenda;
  fail_doomed(cx, &agenda->held_calls);
  date_recent(agenda, &agenda->held_calls, now);
  date_recent(agenda, &agenda->asks, now);
  agenda->is_dating = false;
  while (deadlines_next(&agenda->timeouts) <= now) {
    struct call *call = CONTAINER_OF(agenda->timeouts.earliest, struct call, deadline);
    vd__deadlines_remove(&agenda->timeouts, &call->deadline);
    vd__timeout_expire(cx, call);
  }
  vd__agenda_ring_by(cx, deadlines_next(&agenda->timeouts));
  if (waits_are_published(cx->actor))
    vd__cycles_break(cx);
}
