/* An actor's side of blocking work. */
#include "runtime/actor/job.h"

#include "runtime/actor/agenda.h"
#include "runtime/actor/errand.h"
#include "runtime/actor/ties.h"
#include "runtime/actor/turn.h"
#include "runtime/observe.h"

struct job {
  struct errand errand;
  vd_ref actor;
  vd_work *work;
  vd_work_done *done;
  void *data;
  uint64_t number; /* among its actor's, from 1 */
  atomic_bool is_called_off;
  bool has_worked; /* the pool's, until the job ends */

  /* The actor's. Its errand and its cancelling may come in either order, and the second frees it.
   */
  struct link link;
  bool is_half_dismissed;
};

static void dismiss(vd_ctx *cx, struct job *job) {
  if (job->is_half_dismissed)
    errand_free(cx, &job->errand);
  else
    job->is_half_dismissed = true;
}

static void conclude(vd_ctx *cx, struct job *job, int status) {
  struct actor *actor = cx->actor;
  list_remove(&actor->agenda->jobs, &job->link);
  if (cx->observer_lane)
    vd__observe_work(cx, job->number, status == 0 ? NOTICE_WORK_DONE : NOTICE_WORK_CANCELED,
                     job->has_worked);
  activity_begin_turn(&cx->activity, &vd__chores[CHORE_CONTINUATION]);
  if (job->done)
    job->done(cx, actor_state(actor), status, job->data);
  turn_end(cx, actor);
}

static void take(vd_ctx *cx, struct errand *errand, enum errand_fate fate) {
  struct job *job = CONTAINER_OF(errand, struct job, errand);
  if (fate == ERRAND_TAKEN && !job->is_half_dismissed) {
    job->is_half_dismissed = true;
    conclude(cx, job, 0);
  }
  dismiss(cx, job);
}

int vd__job_begin(vd_ctx *cx, vd_work *work, vd_work_done *done, void *data, struct job **begun) {
  const int error = require_running_actor(cx);
  if (error || !work)
    return error ? error : VD_EINVAL;
  struct actor *actor = cx->actor;
  spin_lock(&actor->gate);
  struct job *job =
      own_agenda(cx) && ties_of(cx, actor) ? errand_create(cx, sizeof *job, take) : NULL;
  if (job)
    actor->ties->awaited_count++;
  spin_unlock(&actor->gate);
  if (!job)
    return VD_ENOMEM;
  job->errand.envelope.mode = actor->implementation->builtin ? SEND_CALL : SEND_PLAIN;
  job->actor = actor_ref(actor);
  job->number = ++actor->agenda->job_count;
  job->work = work;
  job->done = done;
  job->data = data;
  list_append(&actor->agenda->jobs, &job->link);
  scheduler_expect(&cx->runtime->scheduler, EXPECTED_JOB, 1);
  *begun = job;
  return 0;
}

void vd__job_work(struct job *job) {
  /* Relaxed: missing it only wastes the work. */
  job->has_worked = !atomic_load_explicit(&job->is_called_off, memory_order_relaxed);
  if (job->has_worked)
    job->work(job->data);
}

void vd__job_end(vd_ctx *cx, struct job *job) {
  struct actor *actor = directory_slot(&cx->runtime->directory, ref_slot(job->actor));
  errand_post(cx, job->actor, &job->errand);
  spin_lock(&actor->gate);
  actor->ties->awaited_count--;
  unlock_unburdened(cx, actor);
  scheduler_expect(&cx->runtime->scheduler, EXPECTED_JOB, -1);
}

void vd__jobs_call_off(vd_ctx *cx) {
  /* Relaxed: see vd__job_work. */
  LIST_FOR_EACH (struct job, job, &cx->actor->agenda->jobs, link)
    atomic_store_explicit(&job->is_called_off, true, memory_order_relaxed);
}

void vd__jobs_cancel(vd_ctx *cx) {
  LIST_FOR_EACH_REMOVING (struct job, job, &cx->actor->agenda->jobs, link) {
    conclude(cx, job, VD_ECANCELED);
    dismiss(cx, job);
  }
}
