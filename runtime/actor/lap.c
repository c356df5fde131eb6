/* The actors that a worker runs in one lap, and what each takes next. Signals come first. Then come
 * the letters that waited, oldest first: the disabled ones, and the backlog of a hold. Then comes
 * the mailbox. */
#include "runtime/actor/ending.h"
#include "runtime/actor/receive.h"

enum {
  STATUS_BEFORE_A_TURN = ALL_SIGNALS | STATUS_HOSTED,
  /* Crowding can wait until the task ends, which it does within a lap. */
  STATUS_TO_HEED = STATUS_BEFORE_A_TURN | STATUS_CROWDED,
};

/* What became of an actor, or is to, after one step of its task. */
enum step {
  STEP_ON,
  STEP_YIELD,
  STEP_AWAY, /* another thread has it, or it is parked */
  STEP_IDLE, /* and the worker has begun to take its lock */
  STEP_TO_MAIL,
};

static ALWAYS_INLINE enum step heed_status(vd_ctx *cx, struct actor *actor, uint64_t status) {
  if ((status & STATUS_HOSTED) && cx->is_worker) {
    vd__inbox_put(cx->runtime, &actor->task);
    return STEP_AWAY;
  }
  if (status & STATUS_CROWDED)
    overload_review(cx, actor);
  if (!(status & ALL_SIGNALS) || actor->stage == STAGE_VACANT)
    return STEP_TO_MAIL;
  if (cx->worker.fuel < 0)
    return STEP_YIELD;
  if (must_stop(actor, status))
    vd__ending_stop(cx);
  else
    vd__attend_to_signals(cx);
  cx->worker.fuel--;
  return STEP_ON;
}

static NOINLINE enum step pause_if_need_be(vd_ctx *cx, struct actor *actor) {
  context_flush(cx);
  return vd__overload_must_pause(cx) && actor_try_park(actor) ? STEP_AWAY : STEP_ON;
}

/* For an actor that seems to have nothing to do. It goes on if its status has one of `concerns`.
 * The exchange that lets go of it also serves to lock the worker for its next choice. */
static ALWAYS_INLINE enum step rest(vd_ctx *cx, struct actor *actor, unsigned concerns) {
  context_flush(cx);
  biased_begin_locking(&cx->worker.lock);
  if (LIKELY(actor_try_idle(actor, concerns)))
    return STEP_IDLE;
  biased_unlock(&cx->worker.lock);
  return STEP_ON;
}

/* Sees to whatever comes before the next envelope in the mailbox. */
static NOINLINE enum step look_about(vd_ctx *cx, struct actor *actor) {
  /* The status is read second, so that a stop is seen before any mail that followed it. */
  const enum mail_state mail = mailbox_peek(&actor->mailbox);
  const uint64_t status = actor_status(actor);
  if (status & STATUS_TO_HEED) {
    const enum step step = heed_status(cx, actor, status);
    if (step != STEP_TO_MAIL)
      return step;
  }
  if (mail == MAIL_NONE && !actor_needs_review(actor))
    return rest(cx, actor, ALL_SIGNALS);
  if (cx->worker.fuel <= 0 || (mail == MAIL_STALLED && !actor_needs_review(actor)))
    return STEP_YIELD;
  if (UNLIKELY(actor->holds & HOLD_OVERLOAD))
    return pause_if_need_be(cx, actor);
  if (!actor_needs_review(actor))
    return STEP_TO_MAIL;
  vd__receive_what_waited(cx, actor);
  cx->worker.fuel--;
  return STEP_ON;
}

/* Most tasks are one step: an actor takes the envelope that woke it, and goes idle again. */
static ALWAYS_INLINE enum step take_step(vd_ctx *cx, struct actor *actor) {
  struct envelope *first = mailbox_head(&actor->mailbox);
  if (UNLIKELY(!first || (actor_status(actor) & STATUS_BEFORE_A_TURN) ||
               (actor->holds & (HOLD_OVERLOAD | HOLD_REVIEW)))) {
    const enum step step = look_about(cx, actor);
    if (step != STEP_TO_MAIL)
      return step;
    first = actor->mailbox.first;
  }
  receive_mail(cx, actor, first);
  cx->worker.fuel--;
  return UNLIKELY(actor->mailbox.first || actor_needs_review(actor))
             ? STEP_ON
             : rest(cx, actor, STATUS_TO_HEED);
}

/* With fuel. False if the actor has to yield, and otherwise the worker's lock is held. */
static ALWAYS_INLINE bool run_task(vd_ctx *cx, struct actor *actor) {
  cx->actor = actor;
  cx->outbox.to = (vd_ref){0};
  activity_set_actor(&cx->activity, actor);
  enum step step;
  do
    step = take_step(cx, actor);
  while (UNLIKELY(step == STEP_ON) && cx->worker.fuel > 0);
  while (UNLIKELY(step == STEP_ON))
    step = look_about(cx, actor);
  if (LIKELY(step == STEP_IDLE))
    biased_end_locking(&cx->worker.lock);
  else if (step == STEP_AWAY)
    biased_lock(&cx->worker.lock);
  return step != STEP_YIELD;
}

/* The next task of the lap, or NULL. The guest's queues are always empty. */
static ALWAYS_INLINE struct task *go_on(vd_ctx *cx) {
  if (LIKELY(cx->worker.fuel > 0))
    return worker_choose_and_unlock(&cx->worker);
  biased_unlock(&cx->worker.lock);
  return NULL;
}

struct task *vd__lap_run(struct worker *worker, struct task *task) {
  vd_ctx *cx = context_of(worker);
  while (LIKELY(run_task(cx, CONTAINER_OF(task, struct actor, task))) && LIKELY(task = go_on(cx)))
    continue;
  context_flush(cx);
  activity_set_actor(&cx->activity, NULL);
  return task;
}
