/* Idle workers: searching, sleeping, keeping watch, and being woken from outside.
 *
 * These hold whenever the lock is free, unless a wake-up is already on its way:
 *   - if the shared queue has a task, some worker is busy or searching, and none is left asleep
 *     unless one is searching;
 *   - if one worker is busy and another is not, then one is searching or keeping watch;
 *   - if every worker is asleep, then one wakes by the next chore, or is keeping watch;
 *   - if there is I/O and every worker is asleep, then one is listening or keeping watch. */
#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>

#include "runtime/sched/internal.h"

enum {
  MOST_SHARED_AT_ONCE = 32,
  KEPT_DEQUE_CAPACITY = 4096,

  /* A polite search takes no core from anyone, and so lasts for a round trip to a nearby node. */
  POLITE_LOOKS = 3,
  LONGEST_FAIR_YIELD = VD_MILLISECONDS(1),
  YIELD_PENALTY = 100,
};

/* How an idle worker is to search. */
struct search {
  int looks; /* 0 if it is to sleep instead */
  enum reach reach;
};

static const struct search search_after_work = {6, REACH_AFTER_WORK};
static const struct search search_when_woken = {6, REACH_ALL};
static const struct search search_on_watch = {2, REACH_ALL};

static void publish_shared(struct scheduler *scheduler) {
  /* Relaxed: see scheduler_has_shared. */
  atomic_store_explicit(&scheduler->has_shared, scheduler->shared != NULL, memory_order_relaxed);
}

/* Unlocks, and then wakes one worker if asked to: the listener only if there is no other. */
static void unlock_and_wake(struct scheduler *scheduler, bool needs_waking) {
  const bool rings_bell = needs_waking && scheduler->sleeping == 0 && scheduler->has_listener;
  uv_mutex_unlock(&scheduler->lock);
  if (rings_bell)
    (void)eventfd_write(scheduler->bell, 1);
  else if (needs_waking)
    uv_cond_signal(&scheduler->work_arrived);
}

void vd__scheduler_nudge(struct scheduler *scheduler) {
  uv_mutex_lock(&scheduler->lock);
  unlock_and_wake(scheduler, scheduler->searching == 0);
}

void vd__scheduler_submit(struct scheduler *scheduler, struct task *task) {
  task->next = NULL;
  uv_mutex_lock(&scheduler->lock);
  *scheduler->shared_end = task;
  scheduler->shared_end = &task->next;
  publish_shared(scheduler);
  unlock_and_wake(scheduler, scheduler->searching == 0);
}

/* The run-next slot needs no memory, so a worker makes progress even when its queue cannot grow. */
static bool try_adopt(struct worker *worker, struct task *task) {
  return worker_try_run_next(worker, task) || deque_push(&worker->ready, &worker->lock, task);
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

/* Lets a thread that waits for this core have it, since that may be bringing the next work. One
 * that keeps it for a whole time slice is not, and then it is quicker to sleep and be woken. */
static void give_way(struct worker *worker, instant before) {
  (void)sched_yield();
  const instant now = real_time();
  if (now - before > LONGEST_FAIR_YIELD)
    worker->sleeps_until = now + MIN(YIELD_PENALTY * (now - before), VD_SECONDS(1));
}

/* Returns at once when there is work, here or in the shared queue. */
static void search(struct worker *worker, int looks, enum reach reach, instant now) {
  const bool has_input = vd__worker_poll(worker);
  const bool is_polite = scheduler_is_polite(worker->scheduler);
  if (is_polite && now < worker->sleeps_until)
    looks = MIN(looks, 1);
  else if (is_polite && reach == REACH_AFTER_WORK)
    looks *= POLITE_LOOKS;
  while (!worker_has_work(worker) && !scheduler_has_shared(worker->scheduler) && looks > 0) {
    if (now - worker->last_look >= PATIENCE) {
      (void)vd__worker_look_around(worker, THEFT_OF_WAITING, reach, now);
      looks--;
    }
    if (has_input)
      (void)vd__worker_poll(worker);
    if (is_polite && now >= worker->sleeps_until)
      give_way(worker, now);
    else
      cpu_relax();
    now = real_time();
  }
}

/* A spare worker's search. It leaves I/O to the others, unless all of them are stuck. */
static void glance(struct worker *worker, instant now) {
  if (now - worker->last_look >= SPARE_WATCH_PERIOD / 2 &&
      !vd__worker_look_around(worker, THEFT_OF_WAITING, REACH_ALL, now))
    (void)vd__worker_poll(worker);
}

/* One that has slept may have been woken for anybody's. */
static void do_chores(struct worker *worker, enum reach reach, instant now) {
  const struct scheduler *scheduler = worker->scheduler;
  for (size_t i = 0; i < scheduler->worker_count; i++)
    if (reach == REACH_ALL || i == worker->index)
      vd__worker_do_chores(worker, scheduler->workers[i], now);
}

static void tidy(struct worker *worker) {
  vd__deque_shrink(&worker->ready, &worker->lock, KEPT_DEQUE_CAPACITY);
  vd__deque_shrink(&worker->spawned, &worker->lock, KEPT_DEQUE_CAPACITY);
  vd__worker_tidy(worker);
}

/* With the lock held: whether the next worker to wake, or one that is about to sleep, is spare. */
static bool is_next_spare(const struct scheduler *scheduler) {
  return !cores_suffice(&scheduler->cores, scheduler->busy + scheduler->searching + 1);
}

/* Called with the lock held, which it gives up meanwhile. */
static void search_once(struct worker *worker, struct search plan) {
  struct scheduler *scheduler = worker->scheduler;
  if (cores_are_counted(&scheduler->cores))
    vd__cores_recount(&scheduler->cores, scheduler->busy + scheduler->searching + 1, real_time());
  const bool is_spare = is_next_spare(scheduler);
  const bool is_crowded = scheduler->searching++ >= scheduler->search_limit;
  uv_mutex_unlock(&scheduler->lock);
  const instant now = real_time();
  do_chores(worker, plan.reach, now);
  if (is_spare)
    glance(worker, now);
  else
    search(worker, is_crowded ? 0 : plan.looks, plan.reach, now);
  if (!worker_has_work(worker) && !scheduler_has_shared(scheduler))
    tidy(worker);
  uv_mutex_lock(&scheduler->lock);
  scheduler->searching--;
}

static bool is_at_rest(const struct scheduler *scheduler) {
  return scheduler->busy == 0 && scheduler->searching == 0 && !scheduler->shared &&
         !scheduler_expects(scheduler, EXPECTED_JOB) &&
         !scheduler_expects(scheduler, EXPECTED_PEER);
}

/* These two are called with the lock held. `delay` may be NEVER. */

/* False if the time ran out. */
static bool await_signal(struct scheduler *scheduler, int64_t delay) {
  int result = 0;
  scheduler->sleeping++;
  if (delay == NEVER)
    uv_cond_wait(&scheduler->work_arrived, &scheduler->lock);
  else
    result = uv_cond_timedwait(&scheduler->work_arrived, &scheduler->lock,
                               (uint64_t)MIN(delay, LONGEST_SLEEP));
  scheduler->sleeping--;
  return result == 0;
}

static void await_input(struct scheduler *scheduler, int64_t delay) {
  struct pollfd descriptors[] = {{scheduler->bell, POLLIN, 0}, {scheduler->input, POLLIN, 0}};
  const struct timespec timeout = {delay / VD_SECONDS(1), delay % VD_SECONDS(1)};
  scheduler->has_listener = true;
  uv_mutex_unlock(&scheduler->lock);
  (void)ppoll(descriptors, COUNT_OF(descriptors), delay == NEVER ? NULL : &timeout, NULL);
  if (descriptors[0].revents)
    (void)eventfd_read(descriptors[0].fd, &(eventfd_t){0});
  uv_mutex_lock(&scheduler->lock);
  scheduler->has_listener = false;
}

/* With the lock held. Returns how the worker should search on waking. */
static struct search sleep_once(struct worker *worker) {
  struct scheduler *scheduler = worker->scheduler;
  if (is_at_rest(scheduler))
    uv_cond_broadcast(&scheduler->came_to_rest);

  /* A spare worker keeps watch over a searcher too, which would otherwise soon have to wake it. */
  const bool is_spare = is_next_spare(scheduler);
  if (!scheduler->has_watcher && (scheduler->busy > 0 || is_spare)) {
    scheduler->has_watcher = true;
    const bool was_signalled =
        await_signal(scheduler, is_spare ? SPARE_WATCH_PERIOD : WATCH_PERIOD);
    scheduler->has_watcher = false;
    return was_signalled ? search_when_woken : search_on_watch;
  }

  /* Whoever else sets an alarm or plans a trim nudges a worker, so the last to fall asleep knows
   * when the next is due. */
  const instant due = scheduler->busy > 0 ? NEVER : vd__worker_next_chore(worker);
  const bool keeps_time = due < scheduler->next_waking;
  const int64_t delay = keeps_time ? due - real_time() : NEVER;
  if (keeps_time)
    scheduler->next_waking = due;
  if (scheduler->input >= 0 && scheduler->busy == 0 && !scheduler->has_listener)
    await_input(scheduler, MAX(delay, 0));
  else
    (void)await_signal(scheduler, MAX(delay, 0));
  if (keeps_time && scheduler->next_waking == due)
    scheduler->next_waking = NEVER;
  return search_when_woken;
}

bool vd__worker_await_work(struct worker *worker) {
  struct scheduler *scheduler = worker->scheduler;
  uv_mutex_lock(&scheduler->lock);
  scheduler->busy--;
  struct search plan = search_after_work;
  for (;;) {
    take_shared(worker);
    if (worker_has_work(worker) || scheduler->is_stopping)
      break;
    if (plan.looks > 0) {
      search_once(worker, plan);
      plan.looks = 0;
    } else {
      plan = sleep_once(worker);
    }
  }
  scheduler->busy++;
  const bool is_stopping = scheduler->is_stopping;
  const bool has_queued = !deque_is_empty(&worker->ready) || !deque_is_empty(&worker->spawned);
  const bool has_surplus = scheduler->shared || (has_queued && !is_next_spare(scheduler));
  const bool needs_successor =
      scheduler->searching == 0 && (has_surplus || !scheduler->has_watcher);
  unlock_and_wake(scheduler, needs_successor);
  return !is_stopping;
}

bool vd__scheduler_hold_at_rest(struct scheduler *scheduler, instant deadline) {
  uv_mutex_lock(&scheduler->lock);
  while (!is_at_rest(scheduler)) {
    const instant now = real_time();
    if (now >= deadline || scheduler->is_interrupted) {
      scheduler->is_interrupted = false;
      uv_mutex_unlock(&scheduler->lock);
      return false;
    }
    (void)uv_cond_timedwait(&scheduler->came_to_rest, &scheduler->lock,
                            (uint64_t)MIN(deadline - now, LONGEST_SLEEP));
  }
  return true;
}

void vd__scheduler_interrupt(struct scheduler *scheduler) {
  uv_mutex_lock(&scheduler->lock);
  scheduler->is_interrupted = true;
  uv_mutex_unlock(&scheduler->lock);
  uv_cond_broadcast(&scheduler->came_to_rest);
}

void vd__scheduler_release(struct scheduler *scheduler) {
  uv_mutex_unlock(&scheduler->lock);
}
