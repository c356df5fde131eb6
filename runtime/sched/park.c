/* Idle workers: searching, sleeping, keeping watch, and being woken from outside.
 *
 * Two things hold whenever the lock is free, unless a wake-up is already on its way:
 *   - if the shared queue has a task, some worker is busy or searching, and none is left asleep
 *     unless one is searching;
 *   - if one worker is busy and another is not, then one is searching or keeping watch. */
#include "runtime/sched/internal.h"

enum {
  LOOKS_AFTER_WORK = 6,
  LOOKS_ON_WATCH = 2,
  MOST_SHARED_AT_ONCE = 32,
  KEPT_DEQUE_CAPACITY = 4096,
};

static void publish_shared(struct scheduler *scheduler) {
  /* Relaxed: see scheduler_has_shared. */
  atomic_store_explicit(&scheduler->has_shared, scheduler->shared != NULL, memory_order_relaxed);
}

void vd__scheduler_submit(struct scheduler *scheduler, struct task *task) {
  task->next = NULL;
  uv_mutex_lock(&scheduler->lock);
  *scheduler->shared_end = task;
  scheduler->shared_end = &task->next;
  publish_shared(scheduler);
  const bool needs_waking = scheduler->searching == 0;
  uv_mutex_unlock(&scheduler->lock);
  if (needs_waking)
    uv_cond_signal(&scheduler->work_arrived);
}

/* The run-next slot needs no memory, so a worker makes progress even when its queue cannot grow. */
static bool try_adopt(struct worker *worker, struct task *task) {
  if (worker_has_work(worker) && deque_push(&worker->ready, task))
    return true;
  return worker_try_run_next(worker, task);
}

/* With the lock held. */
static void take_shared(struct worker *worker) {
  struct scheduler *scheduler = worker->scheduler;
  for (int taken = 0; taken < MOST_SHARED_AT_ONCE && scheduler->shared; taken++) {
    struct task *rest = scheduler->shared->next;
    if (!try_adopt(worker, scheduler->shared))
      break;
    scheduler->shared = rest;
  }
  if (!scheduler->shared)
    scheduler->shared_end = &scheduler->shared;
  publish_shared(scheduler);
}

void vd__worker_take_shared(struct worker *worker) {
  uv_mutex_lock(&worker->scheduler->lock);
  take_shared(worker);
  uv_mutex_unlock(&worker->scheduler->lock);
}

/* Returns at once when there is work, here or in the shared queue. */
static void search(struct worker *worker, int looks) {
  instant now = real_time();
  vd__worker_do_chores(worker, now);
  while (!worker_has_work(worker) && !scheduler_has_shared(worker->scheduler) && looks > 0) {
    if (now - worker->last_look >= PATIENCE) {
      vd__worker_look_around(worker, THEFT_OF_WAITING, now);
      looks--;
    }
    cpu_relax();
    now = real_time();
  }
}

static bool is_at_rest(const struct scheduler *scheduler) {
  return scheduler->busy == 0 && scheduler->searching == 0 && !scheduler->shared;
}

/* With the lock held. Returns how many looks the worker should take on waking. */
static int sleep_once(struct worker *worker) {
  struct scheduler *scheduler = worker->scheduler;
  if (is_at_rest(scheduler))
    uv_cond_broadcast(&scheduler->came_to_rest);

  if (scheduler->busy > 0 && !scheduler->has_watcher) {
    scheduler->has_watcher = true;
    const int result = uv_cond_timedwait(&scheduler->work_arrived, &scheduler->lock, WATCH_PERIOD);
    scheduler->has_watcher = false;
    return result == UV_ETIMEDOUT ? LOOKS_ON_WATCH : LOOKS_AFTER_WORK;
  }

  /* Only a worker that is awake sets alarms, so the last to fall asleep knows when the next is due.
   * A trim that the host plans later waits for the next wake-up. */
  const int64_t delay = scheduler->busy > 0 ? NEVER : vd__worker_time_to_chores(worker);
  if (delay == NEVER)
    uv_cond_wait(&scheduler->work_arrived, &scheduler->lock);
  else
    (void)uv_cond_timedwait(&scheduler->work_arrived, &scheduler->lock, (uint64_t)MAX(delay, 0));
  return LOOKS_AFTER_WORK;
}

static void tidy(struct worker *worker) {
  vd__deque_shrink(&worker->ready, KEPT_DEQUE_CAPACITY);
  vd__deque_shrink(&worker->spawned, KEPT_DEQUE_CAPACITY);
  vd__worker_tidy(worker);
}

bool vd__worker_await_work(struct worker *worker) {
  struct scheduler *scheduler = worker->scheduler;
  uv_mutex_lock(&scheduler->lock);
  scheduler->busy--;
  int looks = LOOKS_AFTER_WORK;
  for (;;) {
    take_shared(worker);
    if (worker_has_work(worker) || scheduler->is_stopping)
      break;
    if (looks > 0) {
      const bool is_crowded = scheduler->searching++ >= scheduler->search_limit;
      uv_mutex_unlock(&scheduler->lock);
      search(worker, is_crowded ? 0 : looks);
      if (!worker_has_work(worker) && !scheduler_has_shared(scheduler))
        tidy(worker);
      looks = 0;
      uv_mutex_lock(&scheduler->lock);
      scheduler->searching--;
    } else {
      looks = sleep_once(worker);
    }
  }
  scheduler->busy++;
  const bool is_stopping = scheduler->is_stopping;
  const bool has_surplus =
      scheduler->shared || !deque_is_empty(&worker->ready) || !deque_is_empty(&worker->spawned);
  const bool needs_successor =
      scheduler->searching == 0 && (has_surplus || !scheduler->has_watcher);
  uv_mutex_unlock(&scheduler->lock);
  if (needs_successor)
    uv_cond_signal(&scheduler->work_arrived);
  return !is_stopping;
}

void vd__scheduler_hold_at_rest(struct scheduler *scheduler) {
  uv_mutex_lock(&scheduler->lock);
  while (!is_at_rest(scheduler))
    uv_cond_wait(&scheduler->came_to_rest, &scheduler->lock);
}

void vd__scheduler_release(struct scheduler *scheduler) {
  uv_mutex_unlock(&scheduler->lock);
}
