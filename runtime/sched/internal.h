/* What the scheduler's own files share. */
#ifndef RUNTIME_SCHED_INTERNAL_H
#define RUNTIME_SCHED_INTERNAL_H

#include "base/clock.h"
#include "runtime/sched/scheduler.h"
#include "vedette/types.h"

enum {
  /* Work that its worker reaches within this time is not worth moving to another core. */
  PATIENCE = VD_MICROSECONDS(10),
  /* How often somebody looks for work that is stuck behind a long turn. */
  WATCH_PERIOD = VD_MICROSECONDS(250),
  /* The same, for a worker that must take a core from another thread to do so. */
  SPARE_WATCH_PERIOD = VD_MILLISECONDS(5),
};

/* A worker's thread. */
void vd__worker_main(void *argument);

enum theft {
  THEFT_OF_WAITING, /* anything that was there on the last look */
  THEFT_OF_STUCK,   /* the same, but only from a worker that has started nothing since */
};

/* How many workers that are moving a look takes in. Each such look costs its victim a cache miss,
 * while one at a worker that is asleep or stuck is free. */
enum reach {
  REACH_OF_BUSY = 1, /* those beyond are that one's to look after */
  REACH_AFTER_WORK = 4,
  REACH_ALL = WORKER_LIMIT,
};

/* Looks at the workers that follow `thief`, and moves work to it if `theft` allows. True if one of
 * them has started a task since the last look. */
bool vd__worker_look_around(struct worker *thief, enum theft theft, enum reach reach, instant now);

/* Goes idle until the worker has work again. False when the scheduler is stopping. */
bool vd__worker_await_work(struct worker *worker);

/* Moves a share of the shared queue to a busy worker. The oldest task goes ahead of its line. */
void vd__worker_take_shared(struct worker *worker);

static inline bool worker_has_work(const struct worker *worker) {
  return worker_has_next(worker) || !deque_is_empty(&worker->ready) ||
         !deque_is_empty(&worker->spawned);
}

static inline bool scheduler_has_shared(const struct scheduler *scheduler) {
  /* Relaxed: a hint to take the lock, under which the queue itself is read. */
  return atomic_load_explicit(&scheduler->has_shared, memory_order_relaxed);
}

#endif
