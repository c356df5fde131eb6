/* What workers do for the runtime between turns. */
#include "runtime/poller.h"
#include "runtime/runtime.h"

void vd__worker_relieve(struct worker *worker, struct worker *stuck) {
  struct actor *woken = vd__outbox_relieve(&context_of(stuck)->outbox, &context_of(worker)->heap);
  if (woken)
    worker_wake(worker, &woken->task);
}

/* A driver rings the alarms itself, by its own time. */
static instant next_alarm(const struct runtime *runtime) {
  return runtime->driver ? NEVER : alarms_next_due(&runtime->alarms);
}

void vd__worker_do_chores(struct worker *worker, instant now) {
  vd_ctx *cx = context_of(worker);
  if (next_alarm(cx->runtime) <= now)
    vd__alarms_ring(cx, now);
  if (page_pool_trim_due(&cx->runtime->heap.pages) <= now)
    vd__heap_trim(&cx->runtime->heap, now);
}

bool vd__worker_poll(struct worker *worker) {
  vd_ctx *cx = context_of(worker);
  struct poller *poller = runtime_poller(cx->runtime);
  if (poller)
    poller->poll(poller, cx);
  return poller != NULL;
}

int64_t vd__worker_time_to_chores(struct worker *worker) {
  const struct runtime *runtime = context_of(worker)->runtime;
  const instant alarm = next_alarm(runtime);
  const instant trim = page_pool_trim_due(&runtime->heap.pages);
  const instant due = MIN(alarm, trim);
  return due == NEVER ? NEVER : due - real_time();
}

void vd__worker_tidy(struct worker *worker) {
  vd__heap_flush(&context_of(worker)->heap);
}
