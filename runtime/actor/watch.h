/* Hearing of an actor's end: stop notices, joins, and the tenure of handles.
 *
 * A watch is listed with its target until that ends, and then goes to its watcher as an errand. So
 * it needs no memory by then, and follows all that the target sent. */
#ifndef RUNTIME_ACTOR_WATCH_H
#define RUNTIME_ACTOR_WATCH_H

#include "runtime/actor/errand.h"

enum watch_kind {
  WATCH_NOTICE,
  WATCH_JOIN,

  /* These two fire when the target restarts too. */
  WATCH_TENURE,
  WATCH_AWAITED_TENURE, /* the target then counts the watcher as a dependant, until the watch ends
                         */
};

struct watch {
  struct errand errand;
  enum watch_kind kind;
  vd_ref watcher;
  vd_ref target;
  struct waiter *waiter; /* of a join */
  uint32_t incarnation;  /* of a parent that did not ask */

  /* Under the target's gate. */
  struct link link;
  bool is_listed;
  bool is_awaited;

  /* Set when it fires. */
  vd_cause cause;
  char *reason; /* from malloc, or NULL */

  bool is_half_dismissed; /* the watcher's: see vd__watch_dismiss */
};

/* NULL if memory ran out. */
struct watch *vd__watch_create(vd_ctx *cx, enum watch_kind kind, vd_ref watcher, vd_ref target,
                               errand_function *run);

/* Lists a watch with its target. Fails with VD_EDEAD or VD_ENOMEM. */
int vd__watch_list(vd_ctx *cx, struct watch *watch);

/* The same with the gate of a living target held, and its ties made. */
void vd__watch_list_with(struct actor *target, struct watch *watch);

/* Takes a watch off its target. False if it had fired, so that its errand is on its way. */
bool vd__watch_unlist(vd_ctx *cx, struct watch *watch);

/* For the watcher: ends a watch, fired or not. */
void vd__watch_end(vd_ctx *cx, struct watch *watch);

/* A watch that has fired has two ends to come, in either order: its errand runs, and its watcher
 * ends it. Each calls this, and the second frees it. */
void vd__watch_dismiss(vd_ctx *cx, struct watch *watch);

enum firing { FIRE_TENURES, FIRE_ALL };

/* With the running actor's gate held: moves watches from its ties to `fired`. */
void vd__watches_fire(struct actor *actor, enum firing firing, struct list *fired);

/* These tell the watchers. `reason` is that of the actor's failure, or NULL if it did not fail. */
void vd__watch_post(vd_ctx *cx, struct watch *watch, const char *reason);
void vd__watches_post(vd_ctx *cx, const struct list *fired, const char *reason);

#endif
