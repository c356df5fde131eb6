/* How a run comes to be known to have slept.
 *
 * Someone looks at its threads once in each NAP, and counts a nap if the kernel says that they
 * sleep. A thread that is preempted, or waits for a page or a disk, is in another state, so load
 * can hide a nap but never makes one. */
#ifndef RUNTIME_CONTROL_SLEEP_H
#define RUNTIME_CONTROL_SLEEP_H

#include <stdatomic.h>

#include "vedette/types.h"

#define NAP VD_MILLISECONDS(1)

/* The atomics are relaxed: they publish nothing else. */
struct sleep_notes {
  /* While no host is in the driver, one more than the number of the step; else 0. The nursery looks
   * then, and otherwise the host that conducts does. */
  _Atomic(uint32_t) unattended_step;
  _Atomic(uint32_t) naps;

  /* The run's own. */
  uint32_t weighed_naps;
  bool has_work;      /* for actors, in a host's step */
  bool has_set_alarm; /* ever */
  bool has_dozed;     /* a nap that was weighed kept actors or their timers waiting */
};

static inline uint32_t unattended_step(const struct sleep_notes *notes) {
  return atomic_load_explicit(&notes->unattended_step, memory_order_relaxed);
}

static inline void set_unattended_step(struct sleep_notes *notes, uint32_t step) {
  atomic_store_explicit(&notes->unattended_step, step, memory_order_relaxed);
}

static inline void count_nap(struct sleep_notes *notes) {
  atomic_fetch_add_explicit(&notes->naps, 1, memory_order_relaxed);
}

static inline uint32_t unweighed_naps(const struct sleep_notes *notes) {
  return atomic_load_explicit(&notes->naps, memory_order_relaxed) - notes->weighed_naps;
}

/* For a run that has ended, perhaps before it could weigh its last naps. */
static inline bool has_dozed(const struct sleep_notes *notes) {
  return notes->has_dozed ||
         (unweighed_naps(notes) > 0 && (notes->has_work || notes->has_set_alarm));
}

#endif
