/* An actor's side of blocking work. It stops or restarts only once all of its jobs have ended. */
#ifndef RUNTIME_ACTOR_JOB_H
#define RUNTIME_ACTOR_JOB_H

#include "runtime/runtime.h"

struct job;

/* For the running actor. Fails as vd_offload does. After 0, vd__job_end must follow. */
int vd__job_begin(vd_ctx *cx, vd_work *work, vd_work_done *done, void *data, struct job **begun);

/* From any thread: does the work, unless its actor no longer wants it. */
void vd__job_work(struct job *job);

/* From any context, and while another actor is running in it: has `done` run. */
void vd__job_end(vd_ctx *cx, struct job *job);

/* For the running actor as it begins to stop or restart, and when its jobs have ended. */
void vd__jobs_call_off(vd_ctx *cx);
void vd__jobs_cancel(vd_ctx *cx);

#endif
