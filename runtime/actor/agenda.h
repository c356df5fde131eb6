/* An actor's unfinished business: mail that it cannot take yet, calls that it has made, calls that
 * it has still to answer, and all else that it has set going. Most actors have none, and no agenda.
 * Only the owner uses it, except as cycle.c says. */
#ifndef RUNTIME_ACTOR_AGENDA_H
#define RUNTIME_ACTOR_AGENDA_H

#include "runtime/actor/call.h"
#include "runtime/actor/overload.h"

struct agenda {
  struct list held_calls; /* in the order that they were made */
  struct list asks;
  size_t held_count;
  uint64_t publication; /* under the gate: counts the times that its waits were published */

  /* The held calls to it that are anywhere below. With one, the sum is the slot of its caller. */
  size_t held_caller_count;
  uint64_t held_caller_slots;

  size_t waiting_count;        /* in the backlog and the lines of disabled letters */
  size_t swept_count;          /* the same, when the withdrawn were last swept out */
  struct mail_queue backlog;   /* came while a hold deferred it */
  struct envelope *unfinished; /* a call with no results, answered when the hold ends */
  struct table promises;       /* from a promise's id to its request */

  /* See timeouts.c. */
  bool is_dating;
  struct deadlines timeouts;

  /* One alarm stands for all that will fall due. */
  instant alarm_due;
  struct alarm alarm;

  struct timers *timers; /* or NULL */
  uint64_t timer_serial; /* of the latest */
  struct charge *charge; /* NULL unless it was spawned under a policy */
  struct handle *handle; /* NULL unless its class is builtin */
  struct table watches;  /* from the reference that is watched */
  struct list jobs;
  uint64_t job_count; /* so far */
  struct pause pause;

  /* Disabled letters, in a queue for each handler if its class has constraints. */
  bool has_news; /* something happened since they were last found disabled */
  uint64_t next_place;
  size_t disabled_count;
  size_t queue_count;
  struct mail_queue disabled[];
};

/* NULL if memory ran out. */
struct agenda *vd__agenda_create(vd_ctx *cx, const vd_protocol *protocol);

/* Answers SIGNAL_REVIEW: drops the withdrawn letters that nothing else would reach, if it is time.
 */
void vd__agenda_sweep(vd_ctx *cx);

/* Drops all the letters that wait, for an actor that is closing. */
void vd__agenda_drop_mail(vd_ctx *cx);

/* Makes sure that the running actor, which has an agenda, gets SIGNAL_ALARM by `due`. That clears
 * the alarm, so whatever is not due by then must ask again. */
void vd__agenda_ring_by(vd_ctx *cx, instant due);
void vd__agenda_clear_alarm(struct agenda *agenda);

/* For an agenda with no mail or calls left. */
void vd__agenda_free(vd_ctx *cx, struct agenda *agenda);

static inline bool is_held_request(const struct envelope *envelope) {
  return envelope->kind == ENVELOPE_LETTER && envelope->mode == SEND_CALL;
}

/* These two bracket the time for which an agenda has an envelope. */

static inline void agenda_admit(struct agenda *agenda, struct envelope *envelope) {
  if (is_held_request(envelope)) {
    agenda->held_caller_count++;
    agenda->held_caller_slots += envelope_call(envelope)->caller->slot;
  }
}

static inline struct envelope *agenda_dismiss(struct agenda *agenda, struct envelope *envelope) {
  if (is_held_request(envelope)) {
    agenda->held_caller_count--;
    agenda->held_caller_slots -= envelope_call(envelope)->caller->slot;
  }
  return envelope;
}

/* Puts an envelope at the end of the running actor's backlog, or of a line of disabled letters. */
static inline void agenda_enqueue(vd_ctx *cx, struct mail_queue *queue, struct envelope *envelope) {
  struct agenda *agenda = cx->actor->agenda;
  if (envelope->kind == ENVELOPE_LETTER && !envelope->is_counted)
    letter_count(cx->actor, envelope, cx->runtime->limits.overload_mark);
  mail_queue_append(queue, envelope);
  agenda->waiting_count++;
  agenda_admit(agenda, envelope);
  if (queue != &agenda->backlog && ++agenda->disabled_count == cx->runtime->limits.most_disabled)
    actor_set_status(cx->actor, STATUS_CLOGGED);
}

/* Takes out the envelope after `previous`, or the first after NULL. */
static inline struct envelope *agenda_dequeue(vd_ctx *cx, struct mail_queue *queue,
                                              struct envelope *previous) {
  struct agenda *agenda = cx->actor->agenda;
  agenda->waiting_count--;
  if (queue != &agenda->backlog && agenda->disabled_count-- == cx->runtime->limits.most_disabled)
    actor_clear_status(cx->actor, STATUS_CLOGGED);
  return agenda_dismiss(agenda, mail_queue_remove(queue, previous));
}

/* Follows anything that may have let an actor with an agenda take mail that waited. */
static inline void agenda_reconsider(struct actor *actor) {
  actor->agenda->has_news = true;
  actor_set_hold(actor, HOLD_REVIEW, !actor_defers(actor) && actor->agenda->waiting_count > 0);
}

/* These two bracket a use of the acting actor's agenda that may be the root's, which hosts share.
 */

static inline void agenda_lock(vd_ctx *cx) {
  if (!cx->actor->parent)
    uv_mutex_lock(&cx->runtime->root_lock);
}

static inline void agenda_unlock(vd_ctx *cx) {
  if (!cx->actor->parent)
    uv_mutex_unlock(&cx->runtime->root_lock);
}

/* The agenda of the running actor, made if need be. NULL if memory ran out. */
static inline struct agenda *own_agenda(vd_ctx *cx) {
  struct actor *actor = cx->actor;
  if (UNLIKELY(!actor->agenda))
    actor->agenda = vd__agenda_create(cx, actor->implementation->protocol);
  return actor->agenda;
}

#endif
