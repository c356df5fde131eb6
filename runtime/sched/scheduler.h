/* The work-stealing scheduler.
 *
 * A task runs where it was woken, because its message is in that core's cache. Nobody is told about
 * new work. Instead, while any worker is busy, one idle worker keeps watch, and takes what it has
 * seen waiting on two looks in a row. When no worker is busy, all sleep: one keeps time for the
 * next chore, and if there is I/O, one listens for it. With I/O, a worker that other threads leave
 * no core for is spare: it keeps a slower watch, and takes only what has waited from one watch to
 * the next.
 *
 * worker.c is the loop of a busy worker, steal.c the looking and taking, and park.c the protocol of
 * idle workers, which tests/spin/parking.pml models. */
#ifndef RUNTIME_SCHED_SCHEDULER_H
#define RUNTIME_SCHED_SCHEDULER_H

#include <stdalign.h>
#include <uv.h>

#include "base/deadlines.h"
#include "runtime/sched/cores.h"
#include "runtime/sched/deque.h"

enum { WORKER_LIMIT = 1024 };

/* What a thief saw of another worker on its last look. */
struct glimpse {
  uint64_t runs;
  uint64_t ready_end;
  uint64_t spawned_end;
};

struct worker {
  /* What thieves look at. */
  alignas(CACHE_LINE) _Atomic(struct task *) next; /* runs before the queues, within the lap */
  _Atomic(uint64_t) runs;                          /* counts the tasks that it has started */
  struct biased_lock lock;                         /* held to take from `next` or a queue */
  struct deque ready;                              /* woken tasks, oldest first */
  struct deque spawned;                            /* new tasks, newest first */

  struct scheduler *scheduler;
  int fuel;          /* turns left in this lap; a task spends it */
  int lap_turns;     /* between two readings of the clock */
  instant lap_start; /* the last reading */
  instant last_look;
  instant last_poll;
  instant sleeps_until;     /* it does not search politely before this */
  instant last_oldest;      /* when it last took the oldest of `spawned` */
  bool owes_queues;         /* a pick, since it took from the shared one */
  bool took_woken;          /* at its last pick, while there were spawns */
  uint64_t spawned_end;     /* of that queue, at the same time */
  uint64_t spawns_owed;     /* picks from `spawned` before `ready` has another */
  struct deque *nursery;    /* see worker_spawn */
  uint64_t nursery_run;     /* the run that it was chosen for */
  struct glimpse *glimpses; /* one for each worker */
  size_t index;
  uv_thread_t thread;
};

/* What the outside world has yet to answer. */
enum expectation { EXPECTED_JOB, EXPECTED_PEER, EXPECTATION_COUNT };

struct scheduler {
  /* Read on every lap. */
  struct worker **workers;
  size_t worker_count;
  size_t search_limit;
  atomic_bool has_shared; /* mirrors `shared`, for a look without the lock */
  atomic_bool is_polite;

  /* The lock guards all that follows. A worker is busy, searching or asleep. */
  alignas(CACHE_LINE) uv_mutex_t lock;
  uv_cond_t work_arrived;
  uv_cond_t came_to_rest;
  struct task *shared; /* woken by threads that are not workers, oldest first */
  struct task **shared_end;
  size_t busy;
  size_t searching;
  size_t sleeping;     /* on `work_arrived` */
  int input;           /* a descriptor that is readable when there is I/O, or -1 */
  int bell;            /* with that, an eventfd that wakes the listener */
  struct cores cores;  /* counted once there is I/O */
  instant next_waking; /* of the one sleeper that keeps time for chores, or NEVER */
  bool has_listener;   /* one more worker sleeps on those two */
  bool has_watcher;    /* one of the sleepers will wake within the watch period */
  bool is_interrupted; /* see vd__scheduler_interrupt */
  bool is_stopping;

  /* The scheduler is not at rest until these are 0. Only a thread that it would wait for anyway, or
   * the one that is waiting, changes them. */
  _Atomic(int64_t) expected[EXPECTATION_COUNT];
};

static inline void scheduler_expect(struct scheduler *scheduler, enum expectation expectation,
                                    int change) {
  /* Relaxed: the lock, which a worker takes before it rests, orders it before scheduler_expects. */
  atomic_fetch_add_explicit(&scheduler->expected[expectation], change, memory_order_relaxed);
}

static inline bool scheduler_expects(const struct scheduler *scheduler,
                                     enum expectation expectation) {
  /* Relaxed: see scheduler_expect. */
  return atomic_load_explicit(&scheduler->expected[expectation], memory_order_relaxed) > 0;
}

/* Says that work comes from other threads of the process, which searching workers must let run. */
static inline void scheduler_be_polite(struct scheduler *scheduler) {
  /* Relaxed: a hint, which scheduler_is_polite reads. */
  atomic_store_explicit(&scheduler->is_polite, true, memory_order_relaxed);
}

static inline bool scheduler_is_polite(const struct scheduler *scheduler) {
  /* Relaxed: see scheduler_be_polite. */
  return atomic_load_explicit(&scheduler->is_polite, memory_order_relaxed);
}

/* Starts a thread for each of `workers`, which are zeroed but for their index, and outlive the
 * scheduler. */
int vd__scheduler_start(struct scheduler *scheduler, struct worker **workers, size_t worker_count);

/* Ends the threads, which must be at rest, and frees what starting made. */
void vd__scheduler_stop(struct scheduler *scheduler);

/* Makes a task runnable from any thread. */
void vd__scheduler_submit(struct scheduler *scheduler, struct task *task);

/* Has a sleeper look again at when chores are due, after a thread that is no worker changed that.
 */
void vd__scheduler_nudge(struct scheduler *scheduler);

/* From now on an idle worker wakes when `descriptor` is readable. */
int vd__scheduler_listen_to(struct scheduler *scheduler, int descriptor);

/* Waits until nothing is runnable or expected, and keeps every worker asleep until
 * vd__scheduler_release. False, with nothing to release, if the deadline or an interruption came
 * first. */
bool vd__scheduler_hold_at_rest(struct scheduler *scheduler, instant deadline);
void vd__scheduler_release(struct scheduler *scheduler);

/* Ends the wait for rest that is going on, or else the next. */
void vd__scheduler_interrupt(struct scheduler *scheduler);

static inline uint64_t worker_runs(const struct worker *worker) {
  /* Relaxed: a sign of progress, which guards no data. */
  return atomic_load_explicit(&worker->runs, memory_order_relaxed);
}

/* The rest is for a worker's own thread. */

static inline void worker_push(struct worker *worker, struct deque *deque, struct task *task) {
  if (UNLIKELY(!deque_push(deque, &worker->lock, task)))
    vd__scheduler_submit(worker->scheduler, task);
}

static inline void worker_count_run(struct worker *worker) {
  /* Relaxed: see worker_runs. */
  atomic_store_explicit(&worker->runs, worker_runs(worker) + 1, memory_order_relaxed);
}

static inline void worker_choose_nursery(struct worker *worker, struct deque *nursery) {
  worker->nursery = nursery;
  worker->nursery_run = worker_runs(worker);
}

/* Says that the running task is itself new, so that what it spawns is part of a tree. */
static inline void worker_note_newborn(struct worker *worker) {
  worker_choose_nursery(worker, &worker->spawned);
}

/* A tree of new tasks grows depth first, which keeps it small. The children of an older task wait
 * their turn with the woken ones instead, so that a busy spawner cannot outrun them. */
static inline void worker_spawn(struct worker *worker, struct task *task) {
  if (worker->nursery_run != worker_runs(worker))
    worker_choose_nursery(worker,
                          deque_is_empty(&worker->spawned) ? &worker->spawned : &worker->ready);
  worker_push(worker, worker->nursery, task);
}

static inline bool worker_has_next(const struct worker *worker) {
  /* Relaxed: only the owner fills the slot, and whoever empties it goes on to worker_empty_next. */
  return atomic_load_explicit(&worker->next, memory_order_relaxed) != NULL;
}

static inline bool worker_try_run_next(struct worker *worker, struct task *task) {
  if (UNLIKELY(worker_has_next(worker)))
    return false;
  /* Release: pairs with worker_empty_next. */
  atomic_store_explicit(&worker->next, task, memory_order_release);
  return true;
}

/* Puts a task at the end of the line. */
void vd__worker_enqueue(struct worker *worker, struct task *task);

static inline void worker_wake(struct worker *worker, struct task *task) {
  if (UNLIKELY(!worker_try_run_next(worker, task)))
    vd__worker_enqueue(worker, task);
}

/* The next three need the lock. This one is for thieves too. */
static inline struct task *worker_empty_next(struct worker *worker) {
  /* Acquire: pairs with worker_try_run_next. */
  struct task *task = atomic_load_explicit(&worker->next, memory_order_acquire);
  if (LIKELY(task)) /* Relaxed: see worker_has_next. */
    atomic_store_explicit(&worker->next, NULL, memory_order_relaxed);
  return task;
}

/* One from the queues, or NULL. */
struct task *vd__worker_pick(struct worker *worker);

/* Gives up the lock, and gives a task to run now: the one that the last has woken, or else one from
 * the queues, or NULL. */
static inline struct task *worker_choose_and_unlock(struct worker *worker) {
  worker_count_run(worker);
  struct task *task = worker_empty_next(worker);
  if (UNLIKELY(!task))
    task = vd__worker_pick(worker);
  biased_unlock(&worker->lock);
  return task;
}

/* What the scheduler needs from the layer above, which defines these in runtime/actor. */

/* Runs `task` and then others, while the worker has fuel. It stops at one that has to yield while
 * it is still runnable, and returns that, or else NULL. */
struct task *vd__lap_run(struct worker *worker, struct task *task);

/* Wakes on `worker` whatever `stuck` is holding back during a long turn. */
void vd__worker_relieve(struct worker *worker, struct worker *stuck);

/* Does the timed work that is due, of `owner` and of nobody in particular. That may wake tasks on
 * `worker`. */
void vd__worker_do_chores(struct worker *worker, struct worker *owner, instant now);

/* Wakes on `worker` the tasks that I/O is ready for. False if the runtime does none. */
bool vd__worker_poll(struct worker *worker);

/* When more of anybody's is due, or NEVER. Called with the scheduler's lock held. */
instant vd__worker_next_chore(struct worker *worker);

/* Gives back what a worker has cached, before a long sleep. */
void vd__worker_tidy(struct worker *worker);

#endif
