/* An actor's side of the calls that it takes. All of these are for the running actor. */
#ifndef RUNTIME_ACTOR_CALLEE_H
#define RUNTIME_ACTOR_CALLEE_H

#include "runtime/actor/agenda.h"

/* The request whose handler is running, if `promise` stands for it. */
static inline struct envelope *current_request(const vd_ctx *cx, vd_promise promise) {
  return promise.id == cx->promise.id ? cx->request : NULL;
}

/* That, or one that was kept; NULL if `promise` stands for none. */
static inline struct envelope *promised_request(const vd_ctx *cx, vd_promise promise) {
  struct envelope *request = current_request(cx, promise);
  const struct agenda *agenda = cx->actor->agenda;
  return request || !agenda ? request : table_get(&agenda->promises, promise.id);
}

/* Takes over a request whose handler has returned without answering it. */
void vd__callee_keep(vd_ctx *cx, struct envelope *request);

/* Answers and frees a request that has no results. */
void vd__callee_complete(vd_ctx *cx, struct envelope *request);

/* Fails every call that an ending actor has taken and not answered. */
void vd__callee_break_all(vd_ctx *cx);

#endif
