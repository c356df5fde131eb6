/* The loop of a busy worker.
 *
 * A lap is the turns between two readings of the clock. Within one, a task is followed by the one
 * that it woke, or else by one from the queues. Laps shorten when turns are long, so that fairness
 * and timeouts are a matter of time while the hot path only counts. */
#include "runtime/sched/internal.h"

enum { MOST_LAP_TURNS = 64, LAP_TIME = VD_MICROSECONDS(100) };

void vd__worker_enqueue(struct worker *worker, struct task *task) {
  worker_push(worker, &worker->ready, task);
}

/* Now and then the oldest spawn goes, or it would starve. */
static struct task *take_spawned(struct worker *worker) {
  const bool is_turn_of_oldest = worker->lap_start - worker->last_oldest >= LAP_TIME;
  if (is_turn_of_oldest)
    worker->last_oldest = worker->lap_start;
  worker_note_newborn(worker);
  return deque_take(&worker->spawned, is_turn_of_oldest ? DEQUE_OLDEST : DEQUE_NEWEST);
}

/* How many spawns go before the next woken task. They get more once they outnumber the woken, and
 * without limit after a woken task that added to them, so that trees end as fast as they begin. */
static uint64_t share_of_spawns(const struct worker *worker) {
  enum { WOKEN_HEAD_START = 16, USUAL_MOST = 12 };
  const uint64_t share =
      1 + deque_length(&worker->spawned) / (WOKEN_HEAD_START + deque_length(&worker->ready));
  return deque_end(&worker->spawned) > worker->spawned_end ? share : MIN(share, USUAL_MOST);
}

/* The two queues take turns. */
static NOINLINE struct task *take_either(struct worker *worker) {
  if (worker->took_woken)
    worker->spawns_owed = share_of_spawns(worker);
  struct task *task = worker->spawns_owed == 0 ? deque_take(&worker->ready, DEQUE_OLDEST) : NULL;
  worker->took_woken = task != NULL;
  worker->spawned_end = deque_end(&worker->spawned);
  worker->spawns_owed -= worker->spawns_owed > 0;
  return task ? task : take_spawned(worker);
}

struct task *vd__worker_pick(struct worker *worker) {
  worker->owes_queues = false;
  if (!deque_is_empty(&worker->spawned))
    return take_either(worker);
  worker->took_woken = false;
  worker->spawns_owed = 0;
  return deque_take(&worker->ready, DEQUE_OLDEST);
}

/* What other threads have woken goes first, since somebody is waiting for it. The worker's own
 * queues then have a turn before that happens again, so that neither can starve the other. */
static void take_shared(struct worker *worker) {
  worker->owes_queues = !worker->owes_queues && scheduler_has_shared(worker->scheduler);
  if (UNLIKELY(worker->owes_queues))
    vd__worker_take_shared(worker);
}

static void send_next_to_the_back(struct worker *worker) {
  biased_lock(&worker->lock);
  struct task *next = worker_empty_next(worker);
  biased_unlock(&worker->lock);
  if (next)
    vd__worker_enqueue(worker, next);
}

/* False if it ran out of work. */
static bool run_lap(struct worker *worker) {
  for (worker->fuel = worker->lap_turns; worker->fuel > 0;) {
    take_shared(worker);
    biased_lock(&worker->lock);
    struct task *task = worker_choose_and_unlock(worker);
    if (!task)
      return false;
    struct task *unfinished = vd__lap_run(worker, task);
    if (worker_has_next(worker))
      send_next_to_the_back(worker);
    if (unfinished)
      vd__worker_enqueue(worker, unfinished);
    worker->fuel--;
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

  vd__worker_do_chores(worker, worker, now);
  if (now - worker->last_poll >= LAP_TIME) {
    worker->last_poll = now;
    (void)vd__worker_poll(worker);
  }
  if (now - worker->last_look >= WATCH_PERIOD)
    (void)vd__worker_look_around(worker, THEFT_OF_STUCK, REACH_OF_BUSY, now);
}

/* A worker that serves requests stays busy from one batch of them to the next. */
static bool find_input(struct worker *worker) {
  worker->last_poll = worker->lap_start;
  return vd__worker_poll(worker) && worker_has_work(worker);
}

void vd__worker_main(void *argument) {
  struct worker *worker = argument;
  while (vd__worker_await_work(worker)) {
    /* Nothing is known about the turns to come, so the first lap is short. */
    worker->lap_turns = 1;
    worker->lap_start = real_time();
    while (run_lap(worker) || find_input(worker))
      end_lap(worker);
  }
}
