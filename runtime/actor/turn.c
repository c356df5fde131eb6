/* Turns: what an actor takes next. Signals come first. Then come the letters that waited, oldest
 * first: the disabled ones, and the backlog of a hold. Then comes the mailbox. */
#include "runtime/actor/turn.h"

#include "runtime/actor/bundle.h"
#include "runtime/actor/callee.h"
#include "runtime/actor/caller.h"
#include "runtime/actor/constraints.h"
#include "runtime/actor/cycle.h"
#include "runtime/actor/ending.h"
#include "runtime/actor/errand.h"
#include "runtime/actor/letter.h"
#include "runtime/actor/timers.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

void vd__turn_wind_up(vd_ctx *cx, struct actor *actor) {
  struct agenda *agenda = actor->agenda;
  if (agenda && agenda->unfinished && !(actor->holds & (HOLD_CALL | HOLD_FAILURE))) {
    vd__callee_complete(cx, agenda_dismiss(agenda, agenda->unfinished));
    agenda->unfinished = NULL;
  }
  if (agenda)
    agenda_reconsider(actor);
  if (cx->observer_lane)
    vd__observe_done(cx);
  waits_publish(cx, actor);
}

static inline void handle(vd_ctx *cx, struct actor *actor, uint32_t handler,
                          struct envelope *letter) {
  letter_uncount(actor, letter);
  activity_begin_turn(&cx->activity, letter->message);
  actor->implementation->handle(cx, actor_state(actor), handler, envelope_payload(letter),
                                cx->promise);
}

/* A letter that is called, has results, comes from a timer or is observed. */
static void react_to_postmarked(vd_ctx *cx, struct actor *actor, uint32_t handler,
                                struct envelope *letter) {
  if (!letter_try_claim(cx, letter)) {
    vd__letter_drop(cx, letter, DROP_WITHDRAWN);
    return;
  }
  if (cx->observer_lane)
    vd__observe_react(cx, letter);
  if (envelope_call(letter) || letter->message->has_results) {
    cx->request = letter;
    cx->promise.id += runner_count(cx->runtime);
  }
  handle(cx, actor, handler, letter);
  if (cx->request)
    vd__callee_keep(cx, letter);
  else
    envelope_free(&cx->heap, letter);
  cx->request = NULL;
  turn_end(cx, actor);
}

static ALWAYS_INLINE void react(vd_ctx *cx, struct actor *actor, uint32_t handler,
                                struct envelope *letter) {
  if (letter->is_postmarked) {
    react_to_postmarked(cx, actor, handler, letter);
    return;
  }
  handle(cx, actor, handler, letter);
  heap_free(&cx->heap, letter, letter->grains);
  turn_end(cx, actor);
}

static ALWAYS_INLINE void admit(vd_ctx *cx, struct actor *actor, struct envelope *letter) {
  const vd_protocol *protocol = actor->implementation->protocol;
  uint32_t handler;
  if (UNLIKELY(!find_handler(protocol, letter->message, &handler)))
    vd__letter_drop(cx, letter, DROP_REFUSED);
  else if (!is_constrained(protocol, handler) || !vd__constraints_detain(cx, handler, letter))
    react(cx, actor, handler, letter);
}

static ALWAYS_INLINE void run_init(vd_ctx *cx, struct actor *actor, struct envelope *birth) {
  actor->stage = STAGE_RUNNING;
  actor->holds = 0;
  activity_begin_turn(&cx->activity, &vd__chores[CHORE_INIT]);
  if (actor->implementation->init)
    actor->implementation->init(cx, actor_state(actor), envelope_payload(birth));
  envelope_free(&cx->heap, birth);
  turn_end(cx, actor);
}

void vd__turn_of_init(vd_ctx *cx, struct envelope *birth) {
  run_init(cx, cx->actor, birth);
}

static NOINLINE void begin_life(vd_ctx *cx, struct actor *actor, struct envelope *birth) {
  actor->generation = birth->generation;
  worker_note_newborn(&cx->worker);
  cue_step(cx, CUE_INIT);
  run_init(cx, actor, birth);
}

static void defer(vd_ctx *cx, struct actor *actor, struct envelope *envelope) {
  if (envelope->kind == ENVELOPE_LETTER && letter_is_withdrawn(envelope)) {
    vd__letter_drop(cx, envelope, DROP_WITHDRAWN);
    return;
  }
  agenda_enqueue(cx, &actor->agenda->backlog, envelope);
  if (is_held_request(envelope) && has_waits(actor))
    vd__waits_note_caller(cx, envelope_call(envelope)->caller);
}

/* What a hold is waiting for gets past it. */
static bool must_wait(const struct actor *actor, const struct envelope *envelope) {
  const bool is_awaited = envelope->kind != ENVELOPE_LETTER && envelope->mode == SEND_CALL;
  return actor->holds & (is_awaited ? HOLD_FAILURE : HOLDS_THAT_DEFER);
}

static NOINLINE void receive_any(vd_ctx *cx, struct actor *actor, struct envelope *envelope) {
  if (envelope->generation != actor->generation)
    vd__discard(cx, envelope);
  else if (must_wait(actor, envelope))
    defer(cx, actor, envelope);
  else if (envelope->kind == ENVELOPE_OUTCOME)
    vd__caller_resume(cx, CONTAINER_OF(envelope, struct call, envelope));
  else if (envelope->kind == ENVELOPE_ERRAND)
    errand_run(cx, envelope, ERRAND_TAKEN);
  else
    admit(cx, actor, envelope);
}

/* What only this loop changes is kept in registers, since a turn may be a few instructions. */
static void react_to_run(vd_ctx *cx, struct actor *actor, uint32_t handler, struct bundle *bundle) {
  const vd_class *implementation = actor->implementation;
  const size_t size = bundle->envelope.message->arguments.size;
  const uint32_t most = MIN(bundle->count - bundle->taken, (uint32_t)cx->worker.fuel);
  const char *payload = bundle->payloads + bundle->taken * size;
  void *state = actor_state(actor);
  uint32_t taken = 0;
  for (activity_begin_turn(&cx->activity, bundle->envelope.message);; payload += size) {
    implementation->handle(cx, state, handler, payload, cx->promise);
    turn_end(cx, actor);
    if (++taken == most || actor->holds || actor->needs_review ||
        (actor_status(actor) & ALL_SIGNALS))
      break;
    activity_add(&cx->activity, COUNTER_TURNS);
  }
  cx->worker.fuel -= (int)taken - 1;
  bundle->taken += taken;
  actor_unload(actor, taken * letter_load(&bundle->envelope));
}

/* Takes letters from the bundle that heads the mailbox, while nothing else comes first. */
static NOINLINE void receive_bundle(vd_ctx *cx, struct actor *actor, struct bundle *bundle) {
  const vd_class *implementation = actor->implementation;
  const vd_message *message = bundle->envelope.message;
  uint32_t handler;
  if (!actor->holds && find_handler(implementation->protocol, message, &handler) &&
      !is_constrained(implementation->protocol, handler)) {
    react_to_run(cx, actor, handler, bundle);
  } else {
    struct envelope *letter = vd__bundle_unpack_one(&cx->heap, bundle);
    if (letter)
      receive_any(cx, actor, letter);
  }
  if (bundle->taken == bundle->count)
    envelope_free(&cx->heap, mailbox_pop(&actor->mailbox));
}

/* Keeps the commonest case of receive_any in the loop. */
static ALWAYS_INLINE void receive_mail(vd_ctx *cx, struct actor *actor) {
  struct envelope *first = actor->mailbox.first;
  const bool is_own = first->generation == actor->generation;
  if (LIKELY(is_own && first->kind == ENVELOPE_LETTER && !actor->holds))
    admit(cx, actor, mailbox_pop(&actor->mailbox));
  else if (is_own && first->kind == ENVELOPE_BUNDLE)
    receive_bundle(cx, actor, CONTAINER_OF(first, struct bundle, envelope));
  else if (first->kind == ENVELOPE_BIRTH)
    begin_life(cx, actor, mailbox_pop(&actor->mailbox));
  else
    receive_any(cx, actor, mailbox_pop(&actor->mailbox));
}

static NOINLINE void review(vd_ctx *cx, struct actor *actor) {
  struct agenda *agenda = actor->agenda;
  uint32_t handler;
  struct envelope *enabled = agenda->has_news ? vd__constraints_release(cx, &handler) : NULL;
  /* A release that was withdrawn at the last moment takes no turn, so the search must go on. */
  agenda->has_news = enabled != NULL;
  if (enabled)
    react(cx, actor, handler, enabled);
  else if (agenda->backlog.last)
    receive_any(cx, actor, agenda_dequeue(cx, &agenda->backlog, NULL));
  else
    actor->needs_review = false;
}

/* What became of an actor, or is to, after one step of its task. */
enum step { STEP_ON, STEP_YIELD, STEP_AWAY, STEP_TO_MAIL };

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

static ALWAYS_INLINE enum step take_step(vd_ctx *cx, struct actor *actor) {
  /* The status is read second, so that a stop is seen before any mail that followed it. */
  const enum mail_state mail = mailbox_peek(&actor->mailbox);
  const uint64_t status = actor_status(actor);
  if (UNLIKELY(status & (ALL_SIGNALS | STATUS_HOSTED | STATUS_CROWDED))) {
    const enum step step = heed_status(cx, actor, status);
    if (step != STEP_TO_MAIL)
      return step;
  }
  if (mail == MAIL_NONE && !actor->needs_review) {
    context_flush(cx);
    return actor_try_idle(actor) ? STEP_AWAY : STEP_ON;
  }
  if (cx->worker.fuel <= 0 || (mail == MAIL_STALLED && !actor->needs_review))
    return STEP_YIELD;
  if (UNLIKELY(actor->holds & HOLD_OVERLOAD))
    return pause_if_need_be(cx, actor);
  if (UNLIKELY(actor->needs_review))
    review(cx, actor);
  else
    receive_mail(cx, actor);
  cx->worker.fuel--;
  return STEP_ON;
}

bool vd__task_run(struct worker *worker, struct task *task) {
  vd_ctx *cx = context_of(worker);
  struct actor *actor = CONTAINER_OF(task, struct actor, task);
  cx->actor = actor;
  cx->outbox.to = (vd_ref){0};
  activity_set_actor(&cx->activity, actor);
  enum step step;
  do
    step = take_step(cx, actor);
  while (step == STEP_ON);
  if (step == STEP_YIELD)
    context_flush(cx);
  activity_set_actor(&cx->activity, NULL);
  return step == STEP_YIELD;
}
