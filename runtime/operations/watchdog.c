/* Names the turns that go on for too long. */
#include "runtime/operations/watchdog.h"

#include "base/thread.h"
#include "runtime/actor/names.h"

enum { LOOKS_PER_LIMIT = 4, SHORTEST_PERIOD = VD_MILLISECONDS(1) };

/* What was seen of one runner. */
struct sighting {
  const struct actor *actor;
  uint64_t turns;
  instant since;
  bool is_reported;
};

struct watchdog {
  struct runtime *runtime;
  vd_duration limit;
  uv_thread_t thread;
  struct waiter waiter; /* is done when the thread is to end */
  struct sighting sightings[];
};

/* `duration` is negative if it is not known. */
static void report_turn(struct runtime *runtime, const struct activity *activity,
                        vd_duration duration) {
  const struct actor *actor = activity_actor(activity);
  const vd_message *message = activity_message(activity);
  if (!actor || !message)
    return;
  struct text text = {0};
  vd__path_print(runtime, &text, actor_ref(actor));
  vd__text_printf(&text, " is stuck in %s%s%s", message->protocol ? message->protocol->name : "",
                  message->protocol ? "." : "", message->name);
  if (duration >= 0)
    vd__text_printf(&text, ", for %.3g s so far", (double)duration / (double)VD_SECONDS(1));
  vd__report_line(runtime->reporter, VD_REPORT_NOTICE, "watchdog", vd__text_string(&text));
  vd__text_free(&text);
}

void vd__report_running_turns(struct runtime *runtime) {
  for (size_t i = 0; runtime->reporter && i < runner_count(runtime); i++)
    report_turn(runtime, &runtime->contexts[i].activity, -1);
}

static void look(struct watchdog *watchdog, size_t index, instant now) {
  const struct activity *activity = &watchdog->runtime->contexts[index].activity;
  struct sighting *last = &watchdog->sightings[index];
  const struct sighting current = {activity_actor(activity),
                                   activity_count(activity, COUNTER_TURNS), now, false};
  if (!current.actor || current.actor != last->actor || current.turns != last->turns) {
    *last = current;
  } else if (!last->is_reported && now - last->since >= watchdog->limit) {
    last->is_reported = true;
    report_turn(watchdog->runtime, activity, now - last->since);
  }
}

static void keep_watch(void *data) {
  struct watchdog *watchdog = data;
  struct waiter *waiter = &watchdog->waiter;
  const vd_duration period = MAX(watchdog->limit / LOOKS_PER_LIMIT, SHORTEST_PERIOD);
  uv_mutex_lock(&waiter->lock);
  while (!waiter_is_done(waiter)) {
    const instant now = real_time();
    for (size_t i = 0; i < runner_count(watchdog->runtime); i++)
      look(watchdog, i, now);
    (void)uv_cond_timedwait(&waiter->changed, &waiter->lock, (uint64_t)MIN(period, LONGEST_SLEEP));
  }
  uv_mutex_unlock(&waiter->lock);
}

int vd__watchdog_start(struct runtime *runtime, vd_duration limit) {
  struct watchdog *watchdog =
      calloc(1, sizeof *watchdog + runner_count(runtime) * sizeof *watchdog->sightings);
  if (!watchdog)
    return VD_ENOMEM;
  watchdog->runtime = runtime;
  watchdog->limit = limit;
  if (vd__waiter_init(&watchdog->waiter) == 0) {
    if (thread_start_masked(&watchdog->thread, keep_watch, watchdog) == 0) {
      runtime->watchdog = watchdog;
      return 0;
    }
    vd__waiter_destroy(&watchdog->waiter);
  }
  free(watchdog);
  return VD_ESYSTEM;
}

void vd__watchdog_stop(struct watchdog *watchdog) {
  if (!watchdog)
    return;
  vd__waiter_notify(&watchdog->waiter);
  uv_thread_join(&watchdog->thread);
  vd__waiter_destroy(&watchdog->waiter);
  free(watchdog);
}
