/* Stopping a subtree, or everything. */
#include "runtime/actor/stop.h"

#include "runtime/actor/callee.h"
#include "runtime/actor/caller.h"
#include "runtime/actor/cycle.h"
#include "runtime/actor/letter.h"
#include "runtime/actor/names.h"
#include "runtime/actor/spawn.h"
#include "runtime/actor/stuck.h"
#include "runtime/actor/timeouts.h"
#include "runtime/observe.h"

enum { STOP_REQUEST = SIGNAL_STOP | STATUS_STOPPING };

int vd_stop(vd_ctx *cx, vd_ref actor) {
  if (!directory_find(&cx->runtime->directory, actor))
    return VD_EINVAL;
  context_flush(cx);
  if (cx->observer_lane)
    vd__observe_barrier(cx);
  context_raise(cx, actor, STOP_REQUEST);
  return 0;
}

void vd__stop_from_outside(struct runtime *runtime, vd_ref ref) {
  struct actor *actor = directory_find(&runtime->directory, ref);
  if (actor && actor_raise(actor, ref, STOP_REQUEST))
    vd__scheduler_submit(&runtime->scheduler, &actor->task);
}

static void set_status(struct actor *actor, unsigned bits) {
  /* Sequentially consistent: see actor_raise. */
  atomic_fetch_or_explicit(&actor->status, bits, memory_order_seq_cst);
}

/* For a parent or a child whose slot cannot be reused meanwhile. */
static void signal_relative(vd_ctx *cx, struct actor *relative, unsigned bits) {
  if (actor_raise(relative, actor_ref(relative), bits))
    context_schedule(cx, relative);
}

/* True if it has no children. */
static bool close_gate(vd_ctx *cx, struct actor *actor) {
  spin_lock(&actor->gate);
  set_status(actor, STATUS_CLOSED);
  struct link *first = actor->family ? actor->family->children.first : NULL;
  for (struct link *link = first; link; link = link->next)
    signal_relative(cx, CONTAINER_OF(link, struct actor, sibling), STOP_REQUEST);
  spin_unlock(&actor->gate);
  return first == NULL;
}

/* Drops the mail that came before the gate closed, all of which is in the batch in hand or the one
 * being built. Going on until the mailbox was empty would let a flood put off the stop for ever. */
static void drop_mailbox(vd_ctx *cx, struct mailbox *mailbox) {
  unsigned attempts = 0;
  for (int batches = mailbox->first ? 2 : 1; batches > 0;) {
    const enum mail_state mail = mailbox_peek(mailbox);
    if (mail == MAIL_NONE)
      return;
    if (mail == MAIL_STALLED) {
      vd__back_off(&attempts);
      continue;
    }
    vd__discard(cx, mailbox_pop(mailbox));
    batches -= !mailbox->first;
  }
}

void vd__stop_close(vd_ctx *cx) {
  struct actor *actor = cx->actor;
  actor->stage = STAGE_CLOSED;
  actor->generation = 0;
  context_flush(cx);
  waits_withhold(actor);
  const bool is_childless = close_gate(cx, actor);
  if (actor->agenda) {
    vd__callee_break_all(cx);
    vd__agenda_drop_mail(cx);
  }
  actor->needs_review = false;
  drop_mailbox(cx, &actor->mailbox);
  if (is_childless)
    vd__stop_finish(cx);
}

static void die(vd_ctx *cx, struct actor *actor) {
  const bool is_observed = cx->observer_lane && actor->parent;
  spin_lock(&actor->gate);
  if (is_observed)
    vd__observe_stop(cx);
  /* Release: pairs with actor_status. It raises no signal, so it needs no place in their order, and
   * one that it overwrites no longer matters. */
  atomic_store_explicit(&actor->status, (uint64_t)ref_generation(actor_ref(actor)) << 32,
                        memory_order_release);
  spin_unlock(&actor->gate);
  if (is_observed)
    vd__observe_settle(cx);
}

static void leave_family(vd_ctx *cx, struct actor *actor) {
  struct actor *parent = actor->parent;
  spin_lock(&parent->gate);
  struct family *family = parent->family;
  list_remove(&family->children, &actor->sibling);
  if (actor->name)
    vd__name_release(family, actor->name);
  const bool is_awaited = !family->children.first && (actor_status(parent) & STATUS_CLOSED);
  spin_unlock(&parent->gate);
  if (is_awaited)
    signal_relative(cx, parent, SIGNAL_CHILDLESS);
}

void vd__stop_finish(vd_ctx *cx) {
  struct actor *actor = cx->actor;
  if (actor->agenda)
    vd__caller_cancel_all(cx);
  if (actor->implementation->fini)
    actor->implementation->fini(cx, actor->state);
  context_flush(cx);
  die(cx, actor);
  actor->stage = STAGE_VACANT;
  if (actor->parent)
    leave_family(cx, actor);
  vd__actor_dismantle(cx, actor);
}

/* With the workers asleep. Every actor is asked before any runs, so none takes another turn. */
static void ask_all_to_stop(vd_ctx *host) {
  const struct directory *directory = &host->runtime->directory;
  for (uint32_t slot = 0; slot < directory->slot_count; slot++) {
    struct actor *actor = directory_slot(directory, slot);
    if (actor_status(actor) & STATUS_ALIVE) {
      vd__report_stuck(host, actor);
      set_status(actor, STOP_REQUEST);
    }
  }
}

void vd__stop_everything(vd_ctx *host) {
  struct runtime *runtime = host->runtime;
  vd__scheduler_hold_at_rest(&runtime->scheduler);
  if (vd__cycles_stop_deferring(runtime)) {
    vd__scheduler_release(&runtime->scheduler);
    uv_sleep(TIMEOUT_GRAIN / VD_MILLISECONDS(1) + 1);
    vd__alarms_ring(host, runtime_now(runtime));
    vd__scheduler_hold_at_rest(&runtime->scheduler);
  }
  if (host->observer_lane) {
    vd__scheduler_release(&runtime->scheduler);
    vd__observation_cease_failing(runtime);
    vd__scheduler_hold_at_rest(&runtime->scheduler);
  }
  for (size_t i = 0; host->observer_lane && i <= runtime->worker_count; i++)
    vd__observe_barrier(&runtime->contexts[i]);
  ask_all_to_stop(host);
  vd__scheduler_release(&runtime->scheduler);

  if (mailbox_try_wake(&host->actor->mailbox))
    context_schedule(host, host->actor);
  vd__scheduler_hold_at_rest(&runtime->scheduler);
  vd__scheduler_release(&runtime->scheduler);
}
