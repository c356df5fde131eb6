/* The loop of a busy worker.
 *
 * A round runs one task from a queue and then those that it wakes in turn, until its fuel is spent.
 * A lap is the rounds between two readings of the clock. Laps shorten when turns are long, so that
 * fairness and timeouts are a matter of time while the hot path only counts. */
#include "runtime/sched/internal.h"

enum { MOST_LAP_TURNS = 64, LAP_TIME = VD_MICROSECONDS(100) };

/* One tree of new tasks at a time grows depth first, which keeps it small. Any other new task waits
 * its turn with the woken ones, so that a busy spawner cannot outrun its children. */
static struct deque *nursery_for(struct worker *worker, bool is_of_the_tree) {
  return is_of_the_tree || deque_is_empty(&worker->spawned) ? &worker->spawned : &worker->ready;
}

/* Returns the turns that it took. */
static int run_round(struct worker *worker, struct task *task, int fuel) {
  worker->fuel = fuel;
  for (bool is_of_the_tree = worker->took_spawned; task; is_of_the_tree = false) {
    /* Relaxed: see worker_runs. */
    atomic_store_explicit(&worker->runs, worker_runs(worker) + 1, memory_order_relaxed);
    worker->nursery = nursery_for(worker, is_of_the_tree);
    struct task *unfinished = vd__task_run(worker, task) ? task : NULL;
    task = worker_take_next(worker);
    if (task && worker->fuel <= 0) {
      worker_push(worker, &worker->ready, task);
      task = NULL;
    }
    if (unfinished)
      worker_push(worker, &worker->ready, unfinished);
  }
  return MAX(fuel - worker->fuel, 1);
}

/* The two queues take turns. Now and then the oldest of the tree goes, or it would starve. */
static struct task *pick(struct worker *worker) {
  const bool is_turn_of_spawned = !worker->took_spawned && !deque_is_empty(&worker->spawned);
  struct task *task = worker_take_next(worker);
  if (!task && !is_turn_of_spawned)
    task = deque_take(&worker->ready, DEQUE_OLDEST);
  worker->took_spawned = !task;
  if (task)
    return task;
  const bool is_turn_of_oldest = worker->lap_start - worker->last_oldest >= LAP_TIME;
  if (is_turn_of_oldest)
    worker->last_oldest = worker->lap_start;
  return deque_take(&worker->spawned, is_turn_of_oldest ? DEQUE_OLDEST : DEQUE_NEWEST);
}

/* False if it found no work, which a thief can cause while there is some left. */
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

static void end_lap(struct worker *worker) {
  const instant now = real_time();
  const int64_t elapsed = now - worker->lap_start;
  if (elapsed > LAP_TIME)
    worker->lap_turns = (int)MAX((int64_t)worker->lap_turns * LAP_TIME / elapsed, 1);
  else if (elapsed < LAP_TIME / 2)
    worker->lap_turns = MIN(worker->lap_turns * 2, MOST_LAP_TURNS);
  worker->lap_start = now;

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
