/* Blocking work, on libuv's pool of threads, which the whole process shares. */
#include "runtime/io/offload.h"

#include <signal.h>
#include <stdlib.h>

#include "runtime/actor/agenda.h"
#include "runtime/actor/handle.h"
#include "runtime/actor/job.h"
#include "runtime/cues.h"
#include "runtime/io/loop.h"

struct submission {
  uv_work_t request;
  struct job *job;
};

/* `original` may be NULL. */
static void block_signals(sigset_t *original) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, original);
}

static void perform(uv_work_t *request) {
  /* For a pool that the host started. It is not undone, since that would deliver the SIGPIPE or
   * SIGXFSZ of a failed write. */
  block_signals(NULL);
  vd__job_work(CONTAINER_OF(request, struct submission, request)->job);
}

static void conclude(uv_work_t *request, int status) {
  (void)status;
  struct submission *submission = CONTAINER_OF(request, struct submission, request);
  vd__job_end(CONTAINER_OF(request->loop, struct loop, uv)->cx, submission->job);
  free(submission);
}

static void submit(struct loop *loop, struct submission *submission) {
  uv_mutex_lock(&loop->lock);
  /* The first request may start the pool, whose threads inherit this thread's mask. */
  const bool is_first = !loop->has_used_pool;
  sigset_t original;
  if (is_first)
    block_signals(&original);
  /* It fails only without a function to run. */
  (void)uv_queue_work(&loop->uv, &submission->request, perform, conclude);
  if (is_first)
    pthread_sigmask(SIG_SETMASK, &original, NULL);
  loop->has_used_pool = true;
  uv_mutex_unlock(&loop->lock);
}

static int offload_to_driver(vd_ctx *cx, vd_work *work, vd_work_done *done, void *data) {
  struct job *job;
  const int error = vd__job_begin(cx, work, done, data, &job);
  if (!error)
    vd__driver_offload(cx->runtime->driver, cx->actor, job);
  return error;
}

static int offload(vd_ctx *cx, vd_work *work, vd_work_done *done, void *data) {
  if (!work)
    return VD_EINVAL;
  if (context_is_driven(cx))
    return offload_to_driver(cx, work, done, data);
  struct loop *loop;
  int error = vd__loop_obtain(cx, &loop);
  if (error)
    return error;
  struct submission *submission = malloc(sizeof *submission);
  error = submission ? vd__job_begin(cx, work, done, data, &submission->job) : VD_ENOMEM;
  if (error)
    free(submission);
  else
    submit(loop, submission);
  return error;
}

int vd_offload(vd_ctx *cx, vd_work *work, vd_work_done *done, void *data) {
  if (context_is_host(cx))
    return VD_ECONTEXT;
  if (begin_call(cx) == ANSWER_RECORDED)
    return vd__replay_offload(cx, work, done, data);
  const int error = offload(cx, work, done, data);
  if (context_writes_cues(cx))
    vd__write_cue(
        cx, &CUE(CUE_OFFLOAD, .value = error ? error : (int64_t)cx->actor->agenda->job_count));
  return error;
}

int vd__offload_engaged(vd_ctx *cx, vd_work *work, vd_work_done *done, void *data) {
  const int error = vd_offload(cx, work, done, data);
  if (!error)
    vd__set_engaged(cx, true);
  return error;
}

void vd__set_engaged(vd_ctx *cx, bool is_engaged) {
  vd__handle_suspend(cx, is_engaged);
  vd__handle_set_busy(cx, is_engaged);
}
