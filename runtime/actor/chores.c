/* What workers do for the runtime between turns. */
#include "runtime/poller.h"
#include "runtime/runtime.h"

void vd__worker_relieve(struct worker *worker, struct worker *stuck) {
  struct actor *woken = vd__outbox_relieve(&context_of(stuck)->outbox, &context_of(worker)->heap);
  if (woken)
    worker_wake(worker, &woken->task);
}

void vd__worker_do_chores(struct worker *worker, struct worker *owner, instant now) {
  vd_ctx *cx = context_of(worker);
  struct runtime *runtime = cx->runtime;
  if (alarms_next_due(&context_of(owner)->alarms) <= now)
    vd__alarms_ring(cx, &context_of(owner)->alarms, now);
  if (alarms_next_due(&runtime->alarms) <= now)
    vd__alarms_ring(cx, &runtime->alarms, now);
  if (page_pool_trim_due(&runtime->heap.pages) <= now)
    vd__heap_trim(&runtime->heap, now);
}

bool vd__worker_poll(struct worker *worker) {
  vd_ctx *cx = context_of(worker);
  struct poller *poller = runtime_poller(cx->runtime);
  if (poller)
    poller->poll(poller, cx);
  return poller != NULL;
}

instant vd__worker_next_chore(struct worker *worker) {
  const struct runtime *runtime = context_of(worker)->runtime;
  const instant alarm = alarms_next_due(&runtime->alarms);
  const instant trim = page_pool_trim_due(&runtime->heap.pages);
  instant due = MIN(alarm, trim);
  for (size_t i = 0; i < runtime->worker_count; i++) {
    const instant own = alarms_next_due(&runtime->contexts[i].alarms);
    due = MIN(due, own);
  }
  return due;
}

void vd__worker_tidy(struct worker *worker) {
  vd__heap_flush(&context_of(worker)->heap);
}
