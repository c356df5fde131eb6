/* The start and the end of a run's observation, and what its contexts share for it. */
#ifndef RUNTIME_OBSERVATION_H
#define RUNTIME_OBSERVATION_H

#include "runtime/classes.h"
#include "runtime/runtime.h"

/* From the address of a vd_protocol or a vd_message to what the monitor knows it as. Addresses lie
 * close together, so their low bits serve for a hash, and a search is a few instructions. */
struct lexicon {
  struct lexicon_entry {
    const void *generated; /* NULL where it is free */
    const void *parsed;
  } * entries;
  size_t mask; /* of an offset in bytes */
};

struct observation {
  alignas(CACHE_LINE) struct lexicon lexicon;
  struct program program;
  struct observer *observer;
  size_t probes_stride;
  char *probes; /* room for each runner to collect any class's */

  /* Written, and so not on the line of the lexicon, which every event reads. */
  struct spinlock failing; /* held while a deadline fails a component */
  bool is_finishing;       /* under that lock */
  uint64_t speaker;        /* under the lane lock: the host that made the last record there */
};

/* The entry for `generated`, or else the free one that it would take. */
static inline struct lexicon_entry *lexicon_find(const struct lexicon *lexicon,
                                                 const void *generated) {
  for (size_t offset = (uintptr_t)generated;; offset += sizeof(struct lexicon_entry)) {
    struct lexicon_entry *entry = (void *)((char *)lexicon->entries + (offset & lexicon->mask));
    if (LIKELY(entry->generated == generated) || !entry->generated)
      return entry;
  }
}

/* These two give NULL for a class that was loaded after the start. */

static inline const struct protocol *observed_protocol(const vd_ctx *cx,
                                                       const vd_protocol *protocol) {
  return lexicon_find(&cx->runtime->observation->lexicon, protocol)->parsed;
}

static inline const struct message *observed_message(const vd_ctx *cx, const vd_message *message) {
  return lexicon_find(&cx->runtime->observation->lexicon, message)->parsed;
}

/* Gives every context a lane. A failure is reported. */
int vd__observation_start(struct runtime *runtime, const vd_config *config);

/* With virtual time, for the first host: tells the monitor the time, and returns when its next
 * deadline is due, or NEVER. It takes a runtime that is not observed too, as does the next. */
instant vd__observation_tick(struct runtime *runtime);

uint64_t vd__observation_violations(const struct runtime *runtime);

/* For a run that is observed, and is cut off: the verdict on its events so far. */
vd_exit_status vd__observation_verdict(const struct runtime *runtime);

/* Once this returns, no deadline wakes an actor to fail it, so workers at rest stay so. Deadlines
 * are still reported. The scheduler must not be held. */
void vd__observation_cease_failing(struct runtime *runtime);

/* After the workers have ended, or after a failed start. Passes if nothing was observed. */
vd_exit_status vd__observation_end(struct runtime *runtime);

#endif
