/* The loop of a busy worker.
 *
 * A round runs one task from a queue and then those that it wakes in turn, until its fuel is spent.
 * A lap is the rounds between two readings of the clock. Laps shorten when turns are long, so that
 * fairness and timeouts are a matter of time while the hot path only counts. */
#include "runtime/sched/internal.h"

enum { MOST_LAP_TURNS = 64, LAP_TIME = VD_MICROSECONDS(100) };

/* Returns the turns that it took. */
static int run_round(struct worker *worker, struct task *task, int fuel) {
  worker->fuel = fuel;
  do {
    /* Relaxed: see worker_runs. */
    atomic_store_explicit(&worker->runs, worker_runs(worker) + 1, memory_order_relaxed);
    struct task *unfinished = vd__task_run(worker, task) ? task : NULL;
    task = worker_take_next(worker);
    if (task && worker->fuel <= 0) {
      worker_push(worker, &worker->ready, task);
      task = NULL;
    }
    if (unfinished)
      worker_push(worker, &worker->ready, unfinished);
  } while (task);
  return MAX(fuel - worker->fuel, 1);
}

/* Woken and new tasks take turns. New ones go depth first, which keeps a growing tree small. */
static struct task *pick(struct worker *worker) {
  struct task *task = worker_take_next(worker);
  if (task)
    return task;
  worker->prefers_spawned = !worker->prefers_spawned;
  if (worker->prefers_spawned)
    task = deque_take(&worker->spawned, DEQUE_NEWEST);
  if (!task)
    task = deque_take(&worker->ready, DEQUE_OLDEST);
  return task ? task : deque_take(&worker->spawned, DEQUE_NEWEST);
}

/* False if it ran out of work. */
static bool run_lap(struct worker *worker) {
  for (int left = worker->lap_turns; left > 0;) {
    if (UNLIKELY(scheduler_has_shared(worker->scheduler)))
      vd__worker_take_shared(worker);
    struct task *task = pick(worker);
    if (!task)
      return false;
    left -= run_round(worker, task, left);
  }
  return true;
}

/* Depth first would starve the oldest spawn. */
static void promote_oldest_spawn(struct worker *worker, instant now) {
  struct task *oldest = deque_take(&worker->spawned, DEQUE_OLDEST);
  if (oldest)
    worker_push(worker, &worker->ready, oldest);
  worker->last_promotion = now;
}

static void end_lap(struct worker *worker) {
  const instant now = real_time();
  const int64_t elapsed = now - worker->lap_start;
  if (elapsed > LAP_TIME)
    worker->lap_turns = (int)MAX((int64_t)worker->lap_turns * LAP_TIME / elapsed, 1);
  else if (elapsed < LAP_TIME / 2)
    worker->lap_turns = MIN(worker->lap_turns * 2, MOST_LAP_TURNS);
  worker->lap_start = now;

  if (now - worker->last_promotion >= LAP_TIME)
    promote_oldest_spawn(worker, now);
  vd__worker_do_chores(worker, now);
  if (now - worker->last_look >= WATCH_PERIOD)
    vd__worker_look_around(worker, THEFT_OF_STUCK, now);
}

void vd__worker_main(void *argument) {
  struct worker *worker = argument;
  while (vd__worker_await_work(worker)) {
    /* Nothing is known about the turns to come, so the first lap is short. */
    worker->lap_turns = 1;
    worker->lap_start = real_time();
    while (run_lap(worker))
      end_lap(worker);
  }
}
