/* What ties other actors and threads to an actor. Its gate guards all of it. Anyone who holds the
 * gate and has seen the actor alive may use the ties, or make them. */
#ifndef RUNTIME_ACTOR_TIES_H
#define RUNTIME_ACTOR_TIES_H

#include "runtime/runtime.h"

struct ties {
  /* Its dependants. */
  struct list children;
  size_t awaited_count; /* jobs, and handles that are closing */
  bool is_waiting;      /* for them all to go */

  struct table names; /* of its children; see names.h */
  uint64_t unnamed_count;
  struct group *group;  /* the policy for its next child, or NULL */
  char *failure;        /* the reason, from malloc, or NULL */
  uint32_t incarnation; /* counts its restarts */

  struct list watches;
  struct list publications; /* under the registry's lock instead */

  /* See overload.c. */
  struct list pauses;
  bool is_timed;
  uint64_t last_taken;
  instant last_progress;
};

/* With the gate held. NULL if memory ran out. */
static inline struct ties *ties_of(vd_ctx *cx, struct actor *actor) {
  if (UNLIKELY(!actor->ties) && (actor->ties = heap_allocate(&cx->heap, sizeof(struct ties))))
    *actor->ties = (struct ties){0};
  return actor->ties;
}

enum { LONGEST_REASON = 1024 };

/* With the gate held: says why it will fail. The first reason stands, and with no memory there is
 * none. */
static inline void give_reason(vd_ctx *cx, struct actor *actor, const char *reason) {
  if (ties_of(cx, actor) && !actor->ties->failure)
    actor->ties->failure = strndup(reason, LONGEST_REASON);
}

/* Takes NULL too. */
static inline bool has_dependants(const struct ties *ties) {
  return ties && (ties->children.first || ties->awaited_count > 0);
}

/* Unlocks the gate of an actor that has just lost a dependant, and tells it if that was the last.
 */
static inline void unlock_unburdened(vd_ctx *cx, struct actor *actor) {
  const bool must_tell = actor->ties->is_waiting && !has_dependants(actor->ties);
  const vd_ref ref = must_tell ? actor_ref(actor) : (vd_ref){0};
  spin_unlock(&actor->gate);
  if (must_tell)
    context_raise(cx, ref, SIGNAL_UNBURDENED);
}

#endif
