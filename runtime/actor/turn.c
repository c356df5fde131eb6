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

/* As turn_end, after a letter with no postmark. */
static inline void unobserved_turn_end(vd_ctx *cx, struct actor *actor) {
  if (keeps_others_waiting(actor))
    vd__turn_wind_up(cx, actor);
}

static inline void handle(vd_ctx *cx, struct actor *actor, uint32_t handler,
                          struct envelope *letter) {
  letter_uncount(actor, letter);
  activity_begin_turn(&cx->activity, letter->message);
  actor->implementation->handle(cx, actor_state(actor), handler, envelope_payload(letter),
                                cx->promise);
}

/* A letter that is called, has results, comes from a timer or is observed. */
static ALWAYS_INLINE void react_to_postmarked(vd_ctx *cx, struct actor *actor, uint32_t handler,
                                              struct envelope *letter) {
  if (!letter_try_claim(cx, letter)) {
    vd__letter_drop(cx, letter, DROP_WITHDRAWN);
    return;
  }
  if (UNLIKELY(cx->observer_lane))
    vd__observe_react(cx, letter);
  if (envelope_call(letter) || letter->message->has_results) {
    cx->request = letter;
    cx->promise.id += runner_count(cx->runtime);
  }
  handle(cx, actor, handler, letter);
  if (UNLIKELY(cx->request))
    vd__callee_keep(cx, letter);
  else
    envelope_free(&cx->heap, letter);
  cx->request = NULL;
  turn_end(cx, actor);
}

static ALWAYS_INLINE void react(vd_ctx *cx, struct actor *actor, uint32_t handler,
                                struct envelope *letter) {
  if (UNLIKELY(letter->is_postmarked)) {
    react_to_postmarked(cx, actor, handler, letter);
    return;
  }
  handle(cx, actor, handler, letter);
  heap_free(&cx->heap, letter, letter->grains);
  unobserved_turn_end(cx, actor);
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
  if (LIKELY(envelope->kind != ENVELOPE_LETTER && envelope->mode == SEND_CALL))
    return actor->holds & HOLD_FAILURE;
  return actor->holds & HOLDS_THAT_DEFER;
}

static NOINLINE void receive_any(vd_ctx *cx, struct actor *actor, struct envelope *envelope) {
  if (envelope->generation != actor->generation)
    vd__discard(cx, envelope);
  else if (must_wait(actor, envelope))
    defer(cx, actor, envelope);
  else if (envelope->kind == ENVELOPE_OUTCOME)
    vd__caller_resume(cx, call_of(envelope));
  else if (envelope->kind == ENVELOPE_ERRAND)
    errand_run(cx, envelope, ERRAND_TAKEN);
  else
    admit(cx, actor, envelope);
}

/* What only this loop changes is kept in registers, since a turn may be a few instructions. */
static void react_to_run(vd_ctx *cx, struct actor *actor, uint32_t handler, struct bundle *bundle) {
  const vd_class *implementation = actor->implementation;
  const size_t stride = bundle->stride;
  const char *payload = bundle->payloads + bundle->taken;
  const char *end = MIN(bundle->payloads + bundle->end, payload + (size_t)cx->worker.fuel * stride);
  void *state = actor_state(actor);
  for (activity_begin_turn(&cx->activity, bundle->envelope.message);;) {
    implementation->handle(cx, state, handler, payload, (vd_promise){0});
    unobserved_turn_end(cx, actor);
    payload += stride;
    if (UNLIKELY(payload == end || actor->holds || actor->needs_review ||
                 (actor_status(actor) & ALL_SIGNALS)))
      break;
    activity_add(&cx->activity, COUNTER_TURNS);
  }
  const uint32_t count = bundle_count(bundle);
  bundle->taken = (uint16_t)(payload - bundle->payloads);
  const uint32_t taken = count - bundle_count(bundle);
  cx->worker.fuel -= (int)taken - 1;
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
  if (bundle->taken == bundle->end)
    envelope_free(&cx->heap, mailbox_pop(&actor->mailbox));
}

/* Keeps the commonest case of receive_any in the loop. */
static ALWAYS_INLINE void receive_mail(vd_ctx *cx, struct actor *actor) {
  struct envelope *first = actor->mailbox.first;
  const bool is_own = first->generation == actor->generation;
  if (LIKELY(is_own && first->kind == ENVELOPE_LETTER && !actor->holds))
    admit(cx, actor, mailbox_pop(&actor->mailbox));
  else if (LIKELY(is_own && first->kind == ENVELOPE_OUTCOME && !must_wait(actor, first)))
    vd__caller_resume(cx, call_of(mailbox_pop(&actor->mailbox)));
  else if (is_own && first->kind == ENVELOPE_BUNDLE)
    receive_bundle(cx, actor, bundle_of(first));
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

enum {
  STATUS_BEFORE_A_TURN = ALL_SIGNALS | STATUS_HOSTED,
  /* Crowding can wait until the task ends, which it does within a lap. */
  STATUS_TO_HEED = STATUS_BEFORE_A_TURN | STATUS_CROWDED,
};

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

/* For an actor that seems to have nothing to do. It goes on if its status has one of `concerns`. */
static ALWAYS_INLINE enum step rest(vd_ctx *cx, struct actor *actor, unsigned concerns) {
  context_flush(cx);
  return LIKELY(actor_try_idle(actor, concerns)) ? STEP_AWAY : STEP_ON;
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
  if (mail == MAIL_NONE && !actor->needs_review)
    return rest(cx, actor, ALL_SIGNALS);
  if (cx->worker.fuel <= 0 || (mail == MAIL_STALLED && !actor->needs_review))
    return STEP_YIELD;
  if (UNLIKELY(actor->holds & HOLD_OVERLOAD))
    return pause_if_need_be(cx, actor);
  if (!actor->needs_review)
    return STEP_TO_MAIL;
  review(cx, actor);
  cx->worker.fuel--;
  return STEP_ON;
}

/* Most tasks are one step: an actor takes the envelope that woke it, and goes idle again. */
static ALWAYS_INLINE enum step take_step(vd_ctx *cx, struct actor *actor) {
  if (UNLIKELY(mailbox_peek(&actor->mailbox) != MAIL_READY ||
               (actor_status(actor) & STATUS_BEFORE_A_TURN) || (actor->holds & HOLD_OVERLOAD) ||
               actor->needs_review)) {
    const enum step step = look_about(cx, actor);
    if (step != STEP_TO_MAIL)
      return step;
  }
  receive_mail(cx, actor);
  cx->worker.fuel--;
  return actor->mailbox.first || actor->needs_review ? STEP_ON : rest(cx, actor, STATUS_TO_HEED);
}

/* With fuel. False if the actor has to yield. */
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
  return step == STEP_AWAY;
}

/* The next task of the lap, or NULL. The guest has only the one that it was given. */
static ALWAYS_INLINE struct task *go_on(vd_ctx *cx) {
  if (UNLIKELY(cx->worker.fuel <= 0))
    return NULL;
  struct task *task = worker_run_next(&cx->worker);
  return LIKELY(task) || !cx->is_worker ? task : vd__worker_pick(&cx->worker);
}

struct task *vd__lap_run(struct worker *worker, struct task *task) {
  vd_ctx *cx = context_of(worker);
  while (LIKELY(run_task(cx, CONTAINER_OF(task, struct actor, task))) && LIKELY(task = go_on(cx)))
    continue;
  context_flush(cx);
  activity_set_actor(&cx->activity, NULL);
  return task;
}
