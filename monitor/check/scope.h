/* The spec instances that share one view of a run, and the latest events that they have seen. */
#ifndef MONITOR_CHECK_SCOPE_H
#define MONITOR_CHECK_SCOPE_H

#include "base/spinlock.h"
#include "monitor/lang/instance/instance.h"
#include "monitor/lang/instance/noting.h"

/* The specs of one kind about one class. */
struct spec_group {
  const struct spec **specs;
  size_t count;
  uint32_t verbs; /* that any of them needs */
  bool uses_fresh;
  bool has_topics; /* so that a report may search far back for the events of one entry */
};

/* What every event needs comes first, so that a scope that is out of the cache is one miss. */
struct scope {
  const struct spec *only_spec; /* if the group has just one; or NULL */
  uint32_t verbs;               /* that it is shown */
  uint32_t stepped_verbs;       /* those that its specs need */
  bool is_shared;     /* the events of more than one lane reach it, so the lock guards the rest */
  bool keeps_history; /* false if it is over, or all that could report here keep their own */
  bool is_over;       /* its instances have ended */
  struct spinlock lock;
  uint64_t clock; /* the stamp of the last event that locked it */

  /* A ring of the latest events. It is longer in a scope that has seen many and may search them,
   * and has room for short notes only until it gets a long one. */
  char *history;
  uint64_t noted;         /* events so far */
  uint64_t lengthen_at;   /* when `noted` is this, the ring may be too short */
  uint32_t history_mask;  /* one less than its length */
  uint32_t note_room;     /* in bytes; 0 with no ring */
  uint64_t history_start; /* how many events came before the ring did */
  bool is_searched;

  const struct spec_group *group;
  vd_ref subject;               /* null for a whole run */
  instant due;                  /* no later than that of any instance */
  struct deadline alarm;        /* in the checker's agenda, unless `due` is NEVER */
  struct instance *instances[]; /* one for each spec; NULL once it is lost or over */
};

static inline size_t scope_size(const struct spec_group *group) {
  return sizeof(struct scope) + group->count * sizeof(struct instance *);
}

static inline bool scope_wants(const struct scope *scope, enum verb verb) {
  return scope && (scope->verbs & verb_bit(verb));
}

/* How many of the latest events the history has. */
static inline size_t scope_remembered(const struct scope *scope) {
  return (size_t)MIN(scope->noted - scope->history_start, scope->history_mask + 1);
}

/* The place of the event with this number, from 0. */
static inline struct note *scope_slot(const struct scope *scope, uint64_t number) {
  return (void *)(scope->history + (number & scope->history_mask) * scope->note_room);
}

/* One of those that it has, where the newest has the age 0. */
static inline const struct note *scope_recall(const struct scope *scope, size_t age) {
  return scope_slot(scope, scope->noted - 1 - age);
}

/* Makes a scope with no instances yet, in scope_size bytes. */
struct scope *vd__scope_init(void *memory, const struct spec_group *group, vd_ref subject,
                             uint32_t verbs, bool is_shared);

void vd__scope_note(struct scope *scope, const struct event *event);

/* Adds an event that has `verb` to the history. Without memory for that, reports go without it. */
static ALWAYS_INLINE void scope_note(struct scope *scope, const struct event *event,
                                     enum verb verb) {
  if (!scope->keeps_history)
    return;
  if (verbatim_note_size(event, verb) > scope->note_room || scope->noted == scope->lengthen_at) {
    vd__scope_note(scope, event);
    return;
  }
  struct note *note = scope_slot(scope, scope->noted++);
  enum { NEXT_NOTE_END = 2 * CACHE_LINE - 1 };
  /* Or else the next lock to be taken would wait for the next note's miss. */
  __builtin_prefetch((char *)note + NEXT_NOTE_END, 1);
  write_verbatim_note(note, event, verb);
}

/* Frees the instances and the history. Takes NULL too. */
void vd__scope_end(struct scope *scope);

#endif
