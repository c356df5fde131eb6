/* Patient stealing: a thief takes only what it saw waiting on its last look. */
#include "runtime/sched/internal.h"

/* A worker whose turns are short has its lock for nearly half the time. */
enum { MOST_LOOT = 128, MOST_TRIES = 4 };

static bool try_enter(struct worker *victim) {
  for (int tries = 0; tries < MOST_TRIES; tries++) {
    if (biased_try_visit(&victim->lock))
      return true;
    cpu_relax();
  }
  return false;
}

static void steal_from(struct worker *thief, struct deque *into, struct worker *victim,
                       struct deque *from, uint64_t before) {
  if (deque_oldest(from) >= before || !try_enter(victim))
    return;
  struct task *loot[MOST_LOOT];
  const size_t count = vd__deque_steal(from, before, loot, MOST_LOOT);
  biased_leave(&victim->lock);
  for (size_t i = 0; i < count; i++)
    worker_push(thief, into, loot[i]);
}

static void steal_next(struct worker *thief, struct worker *victim) {
  if (!worker_has_next(victim) || !try_enter(victim))
    return;
  struct task *next = worker_empty_next(victim);
  biased_leave(&victim->lock);
  if (next)
    worker_wake(thief, next);
}

static void rob(struct worker *thief, struct worker *victim, struct glimpse last, bool is_stuck) {
  steal_from(thief, &thief->spawned, victim, &victim->spawned, last.spawned_end);
  steal_from(thief, &thief->ready, victim, &victim->ready, last.ready_end);
  if (is_stuck) {
    vd__worker_relieve(thief, victim);
    steal_next(thief, victim);
  }
}

bool vd__worker_look_around(struct worker *thief, enum theft theft, enum reach reach, instant now) {
  const struct scheduler *scheduler = thief->scheduler;
  thief->last_look = now;
  size_t moving = 0;
  for (size_t step = 1; step < scheduler->worker_count && moving < reach; step++) {
    const size_t index = (thief->index + step) % scheduler->worker_count;
    struct worker *victim = scheduler->workers[index];
    const struct glimpse last = thief->glimpses[index];
    const struct glimpse current = {
        .runs = worker_runs(victim),
        .ready_end = deque_end(&victim->ready),
        .spawned_end = deque_end(&victim->spawned),
    };
    thief->glimpses[index] = current;
    const bool is_stuck = current.runs == last.runs;
    moving += !is_stuck;
    if (is_stuck)
      vd__worker_do_chores(thief, victim, now);
    if (theft == THEFT_OF_STUCK ? is_stuck : !worker_has_work(thief))
      rob(thief, victim, last, is_stuck);
  }
  return moving > 0;
}
