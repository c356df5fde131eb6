/* The spec instances that share one view of a run, and the latest events that they have seen. */
#ifndef MONITOR_CHECK_SCOPE_H
#define MONITOR_CHECK_SCOPE_H

#include "base/spinlock.h"
#include "monitor/lang/instance.h"

enum { HISTORY_LENGTH = 8 };

/* The specs of one kind about one class. */
struct spec_group {
  const struct spec **specs;
  size_t count;
  uint32_t verbs; /* that any of them needs */
  bool uses_fresh;
};

struct scope {
  /* Fixed at creation. */
  const struct spec_group *group;
  vd_ref subject; /* null for a whole run */
  uint32_t verbs;
  bool is_shared; /* more than one actor's events reach it, so the lock guards the rest */

  struct spinlock lock;
  bool is_over;   /* its instances have ended */
  uint64_t clock; /* the stamp of the last event that locked it */
  uint64_t noted; /* events so far; `history` is a ring of the last few */
  struct note *history;
  struct instance *instances[]; /* one for each spec, or NULL */
};

static inline bool scope_wants(const struct scope *scope, enum verb verb) {
  return scope && (scope->verbs & verb_bit(verb));
}

/* A scope with no instances yet, or NULL if memory ran out. */
struct scope *vd__scope_create(const struct spec_group *group, vd_ref subject, uint32_t verbs,
                               bool is_shared);

/* Adds an event to the history. Without memory for that, reports go without it. */
void vd__scope_note(struct scope *scope, const struct event *event);

/* Frees the instances and the history. */
void vd__scope_end(struct scope *scope);

/* Takes NULL too. */
void vd__scope_free(struct scope *scope);

#endif
