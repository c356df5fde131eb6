/* Tells the monitor what the runtime does. Each function needs a context with an observer lane, and
 * speaks for the actor that is running in it. */
#ifndef RUNTIME_OBSERVE_H
#define RUNTIME_OBSERVE_H

#include "runtime/observation.h"

/* Marks a living actor's status with what the monitor wants to see of it. */
void vd__observe_interest(const vd_ctx *cx, struct actor *actor);

/* Whether nothing records or looks at a plain letter until it is taken, so that it needs no gate.
 */
static inline bool leaves_unobserved(const vd_ctx *cx, const struct actor *target, vd_ref to) {
  if (cx->is_recorded || (actor_status(cx->actor) & STATUS_SEEN_EMITTING))
    return false;
  const uint64_t status = actor_status(target);
  return status_is_of(status, to) && !(status & STATUS_SEEN_RECEIVING);
}

/* If so, such a letter still needs a postmark with its sender. */
static inline bool has_observed_turns(const struct actor *actor) {
  return UNLIKELY(actor_status(actor) & (STATUS_SEEN_REACTING | STATUS_SEEN_DONE));
}

/* This one takes a context with no lane too. */
static inline bool letter_is_observed(const vd_ctx *cx, const struct envelope *letter) {
  return cx->observer_lane && letter->is_postmarked;
}

int vd__take_snapshot(struct envelope *request);

/* Fills in the postmark of a letter that is about to be sent. `message` is the letter's. */
static inline int fill_postmark(const vd_ctx *cx, struct envelope *letter,
                                const struct message *message) {
  if (UNLIKELY(!message))
    return VD_ESPEC;
  envelope_postmark(letter)->sender = actor_ref(cx->actor);
  return UNLIKELY(message->parameters.has_buffer) && expects_reply(message, letter->mode)
             ? vd__take_snapshot(letter)
             : 0;
}

/* What becomes of a letter as it is sent. */
enum reception { RECEPTION_ADMITTED, RECEPTION_REFUSED, RECEPTION_DEAD };

/* These three are called with the gate of the event's target held, and are followed by
 * observe_settle once it is released. */
void vd__observe_emit(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter,
                      const struct message *message, enum reception reception);
void vd__observe_create(vd_ctx *cx, struct actor *child, const void *parameters, bool is_stub);
void vd__observe_stop(vd_ctx *cx);

/* The same for a link, with the gate of a proxy held: the course of a letter that was sent to that.
 * `event` has its verb, and its reason or results. */
void vd__observe_for_proxy(vd_ctx *cx, struct actor *proxy, struct envelope *letter,
                           struct event *event);

/* A publish or a lookup, with the registry's lock held. It is settled in the same way. */
void vd__observe_naming(vd_ctx *cx, enum verb verb, vd_ref actor, const char *name);

void vd__observe_settle_now(vd_ctx *cx);

/* This one takes a context with no lane too. */
static inline void observe_settle(vd_ctx *cx) {
  if (UNLIKELY(cx->must_settle))
    vd__observe_settle_now(cx);
}

void vd__observe_arrival(vd_ctx *cx, struct envelope *letter); /* only under a driver */
void vd__observe_react(vd_ctx *cx, struct envelope *letter);
void vd__observe_drop(vd_ctx *cx, vd_ref to, struct envelope *letter, enum drop_reason reason);
void vd__observe_answer(vd_ctx *cx, struct envelope *request, enum verb verb, const void *results);
void vd__observe_resume(vd_ctx *cx, const struct call *call, int status);
void vd__observe_restart(vd_ctx *cx, const void *parameters);
void vd__observe_notice(vd_ctx *cx, vd_ref stopped, enum notice_kind kind, const char *reason);
void vd__observe_work(vd_ctx *cx, uint64_t job, enum notice_kind kind, bool has_worked);
void vd__observe_done(vd_ctx *cx);

/* The running actor has failed. All events from now on follow its last. */
void vd__observe_failure(vd_ctx *cx);

/* Orders the context's events so far before all that follow. */
void vd__observe_barrier(vd_ctx *cx);

static inline uint64_t gate_clock(const struct actor *actor) {
  /* Relaxed: pairs with gate_set_clock, and whatever told the reader of that event orders the two.
   */
  return atomic_load_explicit(&actor->gate_clock, memory_order_relaxed);
}

static inline void gate_set_clock(struct actor *actor, uint64_t stamp) {
  /* Relaxed: see gate_clock. */
  atomic_store_explicit(&actor->gate_clock, stamp, memory_order_relaxed);
}

/* A create or a stop has causes and effects that no letter carries, so their order passes through
 * gates. These take a context with no lane too. */

/* The running actor's next event follows all that have passed the gate of `actor`. */
static inline void gate_inherit(vd_ctx *cx, const struct actor *actor) {
  if (LIKELY(!cx->is_recorded))
    return;
  const uint64_t passed = gate_clock(actor);
  *context_clock(cx) = MAX(*context_clock(cx), passed);
}

/* Returns VD_EDEAD, for a call that tells the program with it that `actor` has stopped. */
static inline int observe_absence(vd_ctx *cx, vd_ref actor) {
  gate_inherit(cx, directory_find(&cx->runtime->directory, actor));
  return VD_EDEAD;
}

/* With the gate held: the running actor's last event passes it. */
static inline void gate_bequeath(vd_ctx *cx, struct actor *actor) {
  if (UNLIKELY(cx->is_recorded) && *context_clock(cx) > gate_clock(actor))
    gate_set_clock(actor, *context_clock(cx));
}

void vd__observe_stop_request(vd_ctx *cx, vd_ref actor);

/* Comes before the context asks an actor to stop, and takes that actor's gate. */
static inline void observe_stop_request(vd_ctx *cx, vd_ref actor) {
  if (UNLIKELY(cx->is_recorded) && ref_slot(actor) != cx->actor->slot)
    vd__observe_stop_request(cx, actor);
}

#endif
