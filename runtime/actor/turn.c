/* Turns: what an actor takes next. Signals come first. Then come the letters that waited, oldest
 * first: the disabled ones, and the backlog of a hold. Then comes the mailbox. */
#include "runtime/actor/turn.h"

#include "runtime/actor/bundle.h"
#include "runtime/actor/callee.h"
#include "runtime/actor/caller.h"
#include "runtime/actor/constraints.h"
#include "runtime/actor/cycle.h"
#include "runtime/actor/letter.h"
#include "runtime/actor/stop.h"
#include "runtime/actor/timeouts.h"
#include "runtime/observe.h"

void vd__turn_wind_up(vd_ctx *cx, struct actor *actor) {
  struct agenda *agenda = actor->agenda;
  if (agenda && !actor->is_held) {
    if (agenda->unfinished)
      vd__callee_complete(cx, agenda_dismiss(agenda, agenda->unfinished));
    agenda->unfinished = NULL;
    agenda->has_news = true;
  }
  actor->needs_review = agenda && !actor->is_held && agenda->waiting_count > 0;
  if (cx->observer_lane)
    vd__observe_done(cx);
  waits_publish(cx, actor);
}

static inline void handle(vd_ctx *cx, struct actor *actor, uint32_t handler,
                          struct envelope *letter) {
  letter_uncount(actor, letter);
  actor->implementation->handle(cx, actor->state, handler, envelope_payload(letter), cx->promise);
}

/* A letter that is called, has results or is observed. */
static void react_to_postmarked(vd_ctx *cx, struct actor *actor, uint32_t handler,
                                struct envelope *letter) {
  struct call *call = envelope_call(letter);
  if (call && !call_try_start(call)) {
    vd__letter_drop(cx, letter, DROP_WITHDRAWN);
    return;
  }
  if (cx->observer_lane)
    vd__observe_react(cx, letter);
  if (call || letter->message->has_results) {
    cx->request = letter;
    cx->promise.id += cx->runtime->worker_count;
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

/* False if the class does not take the message, which needs a reference of the wrong type. */
static inline bool find_handler(const vd_protocol *protocol, const vd_message *message,
                                uint32_t *handler) {
  *handler = message->index;
  if (LIKELY(message->protocol == protocol))
    return true;
  *handler += (uint32_t)protocol->message_count;
  for (size_t i = 0; i < protocol->interface_count; i++) {
    if (protocol->interfaces[i] == message->protocol)
      return true;
    *handler += (uint32_t)protocol->interfaces[i]->message_count;
  }
  return false;
}

static inline bool is_constrained(const vd_protocol *protocol, uint32_t handler) {
  return UNLIKELY(protocol->constraints) && protocol->constraints[handler] != VD_UNCONSTRAINED;
}

static ALWAYS_INLINE void admit(vd_ctx *cx, struct actor *actor, struct envelope *letter) {
  const vd_protocol *protocol = actor->implementation->protocol;
  uint32_t handler;
  if (UNLIKELY(!find_handler(protocol, letter->message, &handler)))
    vd__letter_drop(cx, letter, DROP_REFUSED);
  else if (!is_constrained(protocol, handler) || !vd__constraints_detain(actor, handler, letter))
    react(cx, actor, handler, letter);
}

static void begin_life(vd_ctx *cx, struct actor *actor, struct envelope *birth) {
  actor->generation = birth->generation;
  actor->stage = STAGE_RUNNING;
  worker_note_newborn(&cx->worker);
  if (actor->implementation->init)
    actor->implementation->init(cx, actor->state, envelope_payload(birth));
  envelope_free(&cx->heap, birth);
  turn_end(cx, actor);
}

static void defer(vd_ctx *cx, struct actor *actor, struct envelope *envelope) {
  if (envelope->kind == ENVELOPE_LETTER && letter_is_withdrawn(envelope)) {
    vd__letter_drop(cx, envelope, DROP_WITHDRAWN);
    return;
  }
  agenda_enqueue(actor->agenda, &actor->agenda->backlog, envelope);
  if (is_held_request(envelope))
    vd__waits_note_caller(cx, envelope_call(envelope)->caller);
}

static NOINLINE void receive_any(vd_ctx *cx, struct actor *actor, struct envelope *envelope) {
  const bool is_outcome = envelope->kind == ENVELOPE_OUTCOME;
  if (envelope->kind == ENVELOPE_BIRTH)
    begin_life(cx, actor, envelope);
  else if (envelope->generation != actor->generation)
    vd__discard(cx, envelope);
  else if (actor->is_held && !(is_outcome && envelope->mode == SEND_CALL))
    defer(cx, actor, envelope);
  else if (is_outcome)
    vd__caller_resume(cx, CONTAINER_OF(envelope, struct call, envelope));
  else
    admit(cx, actor, envelope);
}

/* Takes letters from the bundle that heads the mailbox, while nothing else comes first. */
static NOINLINE void receive_bundle(vd_ctx *cx, struct actor *actor, struct bundle *bundle) {
  const vd_class *implementation = actor->implementation;
  uint32_t handler;
  if (!actor->is_held &&
      find_handler(implementation->protocol, bundle->envelope.message, &handler) &&
      !is_constrained(implementation->protocol, handler)) {
    for (;; cx->worker.fuel--) {
      implementation->handle(cx, actor->state, handler, bundle_take(bundle), cx->promise);
      turn_end(cx, actor);
      if (bundle->taken == bundle->count || cx->worker.fuel <= 1 || actor->is_held ||
          actor->needs_review || (actor_status(actor) & ALL_SIGNALS))
        break;
    }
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
  if (LIKELY(is_own && first->kind == ENVELOPE_LETTER && !actor->is_held))
    admit(cx, actor, mailbox_pop(&actor->mailbox));
  else if (is_own && first->kind == ENVELOPE_BUNDLE)
    receive_bundle(cx, actor, CONTAINER_OF(first, struct bundle, envelope));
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
    receive_any(cx, actor, agenda_dequeue(agenda, &agenda->backlog, NULL));
  else
    actor->needs_review = false;
}

static NOINLINE void attend_to_signals(vd_ctx *cx, struct actor *actor) {
  /* Sequentially consistent: see actor_raise. */
  const uint64_t signals =
      atomic_fetch_and_explicit(&actor->status, ~(uint64_t)ALL_SIGNALS, memory_order_seq_cst);
  if (actor->stage == STAGE_CLOSED) {
    if (signals & SIGNAL_CHILDLESS)
      vd__stop_finish(cx);
  } else if (signals & SIGNAL_STOP) {
    vd__stop_close(cx);
  } else if (actor->agenda) {
    if (signals & SIGNAL_ALARM)
      vd__timeouts_review(cx);
    if (signals & SIGNAL_REVIEW) {
      vd__agenda_sweep(cx);
      actor->agenda->has_news = true;
      actor->needs_review = !actor->is_held;
    }
  }
}

/* False if the actor has something to do after all, and is still owned by the caller. */
static inline bool go_idle(struct actor *actor) {
  return mailbox_try_idle(&actor->mailbox) &&
         !(UNLIKELY(actor_status(actor) & ALL_SIGNALS) && mailbox_try_wake(&actor->mailbox));
}

bool vd__task_run(struct worker *worker, struct task *task) {
  vd_ctx *cx = context_of(worker);
  struct actor *actor = CONTAINER_OF(task, struct actor, task);
  cx->actor = actor;
  cx->outbox.to = (vd_ref){0};
  for (;;) {
    /* The status is read second, so that a stop is seen before any mail that followed it. */
    const enum mail_state mail = mailbox_peek(&actor->mailbox);
    const bool is_signalled = (actor_status(actor) & ALL_SIGNALS) && actor->stage != STAGE_VACANT;
    if (UNLIKELY(is_signalled)) {
      attend_to_signals(cx, actor);
    } else if (mail == MAIL_NONE && !actor->needs_review) {
      context_flush(cx);
      if (go_idle(actor))
        return false;
      continue;
    } else if (worker->fuel <= 0 || (mail == MAIL_STALLED && !actor->needs_review)) {
      context_flush(cx);
      return true;
    } else if (UNLIKELY(actor->needs_review)) {
      review(cx, actor);
    } else {
      receive_mail(cx, actor);
    }
    worker->fuel--;
  }
}
