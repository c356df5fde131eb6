/* The spec instances that share one view of a run, and the latest events that they have seen. */
#ifndef MONITOR_CHECK_SCOPE_H
#define MONITOR_CHECK_SCOPE_H

#include "base/spinlock.h"
#include "base/words.h"
#include "monitor/lang/groundwork.h"
#include "monitor/lang/instance.h"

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
  bool is_shared;     /* more than one actor's events reach it, so the lock guards the rest */
  bool keeps_history; /* false if all that could report here keep their own, key by key */

  struct spinlock lock;
  bool is_over;   /* its instances have ended */
  uint64_t clock; /* the stamp of the last event that locked it */

  /* A ring of the latest events, which is longer in a scope that has seen many. */
  struct note *history;
  uint32_t history_size;  /* a power of two, or 0 */
  uint64_t history_start; /* how many events came before the ring did */
  uint64_t noted;         /* events so far */

  instant due;                  /* no later than that of any instance */
  struct deadline alarm;        /* in the checker's agenda, unless `due` is NEVER */
  struct instance *instances[]; /* one for each spec; NULL once it is lost or over */
};

static inline bool scope_wants(const struct scope *scope, enum verb verb) {
  return scope && (scope->verbs & verb_bit(verb));
}

/* How many of the latest events the history has. */
static inline size_t scope_remembered(const struct scope *scope) {
  return (size_t)MIN(scope->noted - scope->history_start, scope->history_size);
}

/* One of those, where the newest has the age 0. */
static inline const struct note *scope_recall(const struct scope *scope, size_t age) {
  return &scope->history[(scope->noted - 1 - age) & (scope->history_size - 1)];
}

/* A scope with no instances yet, or NULL if memory ran out. */
struct scope *vd__scope_create(const struct spec_group *group, vd_ref subject, uint32_t verbs,
                               bool is_shared);

enum { BUSY_EVENTS = 1024 };

void vd__scope_lengthen_history(struct scope *scope);

/* Adds an event to the history. Without memory for that, reports go without it. */
static inline void scope_note(struct scope *scope, const struct event *event) {
  if (!scope->keeps_history)
    return;
  if (UNLIKELY(!scope->history || scope->noted == BUSY_EVENTS))
    vd__scope_lengthen_history(scope);
  if (UNLIKELY(!scope->history))
    return;
  struct note *note = &scope->history[scope->noted++ & (scope->history_size - 1)];
  if (event->groundwork)
    copy_by_words(note, &event->groundwork->note, note_size(&event->groundwork->note));
  else
    vd__note_take(note, event);
}

/* Frees the instances and the history. */
void vd__scope_end(struct scope *scope);

/* Takes NULL too. */
void vd__scope_free(struct scope *scope);

#endif
