/* An actor's unfinished business: mail that it cannot take yet, calls that it has made, and calls
 * that it has still to answer. Most actors have none, and no agenda. Only the owner uses it, except
 * as cycle.c says. */
#ifndef RUNTIME_ACTOR_AGENDA_H
#define RUNTIME_ACTOR_AGENDA_H

#include "runtime/runtime.h"

struct agenda {
  struct list held_calls; /* in the order that they were made */
  struct list asks;
  size_t held_count;
  uint64_t publication; /* under the gate: counts the times that its waits were published */

  struct mail_queue backlog;   /* came while it was held */
  struct envelope *unfinished; /* a call with no results, answered when the hold ends */
  struct table promises;       /* from a promise's id to its request */

  /* See timeouts.c. */
  bool is_dating;
  instant alarm_due;
  struct deadlines timeouts;
  struct alarm alarm;

  /* Disabled letters, in a queue for each handler if its class has constraints. */
  bool has_news; /* something happened since they were last found disabled */
  size_t disabled_count;
  uint64_t next_place;
  size_t queue_count;
  struct mail_queue disabled[];
};

/* NULL if memory ran out. */
struct agenda *vd__agenda_create(vd_ctx *cx, const vd_protocol *protocol);

/* For an agenda with no mail or calls left. */
void vd__agenda_free(vd_ctx *cx, struct agenda *agenda);

/* The agenda of the running actor, made if need be. NULL if memory ran out. */
static inline struct agenda *own_agenda(vd_ctx *cx) {
  struct actor *actor = cx->actor;
  if (UNLIKELY(!actor->agenda))
    actor->agenda = vd__agenda_create(cx, actor->implementation->protocol);
  return actor->agenda;
}

#endif
