/* The loop of a busy worker.
 *
 * A round runs one task from a queue and then those that it wakes in turn, until its fuel is spent.
 * A lap is the rounds between two readings of the clock. Laps adapt to the length of turns, so that
 * fairness and timeouts are a matter of time while the hot path only counts. */
#include "runtime/sched/internal.h"

enum {
  ROUND_TURNS = 64,
  MOST_LAP_TURNS = 1024,
  LAP_TIME = VD_MICROSECONDS(100),
};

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
static struct task *pick(struct worker *worker, bool prefers_spawned) {
  struct task *task = worker_take_next(worker);
  if (!task && prefers_spawned)
    task = deque_take(&worker->spawned, DEQUE_NEWEST);
  if (!task)
    task = deque_take(&worker->ready, DEQUE_OLDEST);
  return task ? task : deque_take(&worker->spawned, DEQUE_NEWEST);
}

/* False if it ran out of work. */
static bool run_lap(struct worker *worker) {
  bool prefers_spawned = worker_runs(worker) % 2;
  for (int left = worker->lap_turns; left > 0; prefers_spawned = !prefers_spawned) {
    if (UNLIKELY(scheduler_has_shared(worker->scheduler)))
      vd__worker_take_shared(worker);
    struct task *task = pick(worker, prefers_spawned);
    if (!task)
      return false;
    left -= run_round(worker, task, MIN(left, ROUND_TURNS));
  }
  return true;
}

static void end_lap(struct worker *worker) {
  const instant now = real_time();
  const int64_t fitting = (int64_t)worker->lap_turns * LAP_TIME / MAX(now - worker->lap_start, 1);
  worker->lap_turns = (int)MAX(MIN(fitting, MIN(worker->lap_turns * 2, MOST_LAP_TURNS)), 1);
  worker->lap_start = now;

  /* Depth first would starve the oldest spawn. */
  struct task *oldest = deque_take(&worker->spawned, DEQUE_OLDEST);
  if (oldest)
    worker_push(worker, &worker->ready, oldest);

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
