/* The end of an incarnation. */
#include "runtime/actor/ending.h"

#include "runtime/actor/callee.h"
#include "runtime/actor/caller.h"
#include "runtime/actor/cycle.h"
#include "runtime/actor/handle.h"
#include "runtime/actor/job.h"
#include "runtime/actor/letter.h"
#include "runtime/actor/names.h"
#include "runtime/actor/notice.h"
#include "runtime/actor/registry.h"
#include "runtime/actor/spawn.h"
#include "runtime/actor/supervision.h"
#include "runtime/actor/ties.h"
#include "runtime/actor/timers.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

FLATTEN int vd_stop(vd_ctx *cx, vd_ref actor) {
  if (context_is_forked(cx))
    return VD_EFORKED;
  if (call_is_mutated(cx))
    return vd__mutate(cx, &(struct order){.kind = VD_SITE_STOP, .to = actor});
  /* The cue comes first, so that it precedes the stop in a trace. */
  struct actor *target = directory_find(&cx->runtime->directory, actor);
  const int error = (int)CUED(cx, target ? 0 : VD_EINVAL, CUE_STOP, .to = actor);
  if (error || cx->control == CONTROL_REPLAYED)
    return error;
  context_flush(cx);
  observe_stop_request(cx, actor);
  context_raise(cx, actor, STOP_REQUEST);
  return 0;
}

int vd_stop_at(vd_ctx *cx, vd_ref actor, const vd_site *site) {
  return vd_stop(vd_at(cx, site), actor);
}

/* With the gate held. If it has dependants, the last of them will signal it. */
static bool awaits_dependants(struct actor *actor) {
  if (actor->ties)
    actor->ties->is_waiting = has_dependants(actor->ties);
  return actor->ties && actor->ties->is_waiting;
}

/* With the gate held. Their stops, and its own, follow all that has passed that. */
static void stop_children(vd_ctx *cx, const struct ties *ties) {
  if (context_is_driven(cx))
    vd__driver_note_ending(cx);
  gate_inherit(cx, cx->actor);
  for (struct link *link = ties ? ties->children.first : NULL; link; link = link->next) {
    const vd_ref child = actor_ref(CONTAINER_OF(link, struct actor, sibling));
    observe_stop_request(cx, child);
    context_raise(cx, child, STOP_REQUEST);
  }
}

static NOINLINE void give_up_business(vd_ctx *cx) {
  vd__overload_resume(cx);
  if (!cx->actor->agenda)
    return;
  waits_withhold(cx->actor);
  vd__callee_break_all(cx);
  vd__timers_end(cx);
  vd__notices_end(cx);
  vd__jobs_call_off(cx);
}

/* Drops the mail that came before the gate closed, all of which is in the batch in hand or the one
 * being built. Going on until the mailbox was empty would let a flood put off the stop for ever. */
static void drop_mailbox(vd_ctx *cx, struct mailbox *mailbox) {
  if (context_is_driven(cx))
    vd__driver_hand_in_mail(cx);
  unsigned attempts = 0;
  for (int batches = mailbox->first ? 2 : 1; batches > 0;) {
    const enum mail_state mail = mailbox_peek(mailbox);
    if (mail == MAIL_NONE)
      return;
    if (mail == MAIL_STALLED) {
      vd__back_off(&attempts);
      continue;
    }
    vd__discard(cx, mailbox_pop(mailbox, mailbox->first));
    batches -= !mailbox->first;
  }
}

/* True if it must wait for some of them. */
static bool release_handles(vd_ctx *cx, struct actor *actor) {
  struct list fired = {0};
  spin_lock(&actor->gate);
  vd__watches_fire(actor, FIRE_TENURES, &fired);
  const bool waits = awaits_dependants(actor);
  spin_unlock(&actor->gate);
  vd__watches_post(cx, &fired, NULL);
  return waits;
}

static void finalise(vd_ctx *cx, struct actor *actor) {
  if (actor->agenda) {
    vd__caller_cancel_all(cx);
    vd__jobs_cancel(cx);
  }
  if (actor->implementation->fini) {
    activity_begin_turn(&cx->activity, &vd__chores[CHORE_FINI]);
    cue_step(cx, CUE_FINI);
    actor->implementation->fini(cx, actor_state(actor));
    cue_step(cx, CUE_FINI_END);
  }
  context_flush(cx);
  if (actor->agenda)
    vd__handle_unequip(cx, actor);
  if (actor->stage == STAGE_UNWINDING)
    memset(actor_state(actor), 0, actor->implementation->state_size);
  actor->stage = actor->stage == STAGE_CLOSED ? STAGE_ENDED : STAGE_DORMANT;
}

/* Why it is stopping, or NULL if it has not failed. */
static const char *reason_of(const struct actor *actor, uint64_t status) {
  if (LIKELY(!(status & STATUS_FAILED)))
    return NULL;
  return actor->ties && actor->ties->failure ? actor->ties->failure : "";
}

/* Its names are free from here on. Its watchers hear before its parent can end. */
static void pass_away(vd_ctx *cx, struct actor *actor) {
  struct list fired = {0};
  spin_lock(&actor->gate);
  if (cx->observer_lane)
    vd__observe_stop(cx);
  const uint64_t status = actor_status(actor);
  /* Release: pairs with actor_status. It raises no signal, so it needs no place in their order, and
   * one that it overwrites no longer matters. */
  atomic_store_explicit(&actor->status, (uint64_t)status_generation(status) << 32 | STATUS_CLOSED,
                        memory_order_release);
  if (actor->ties)
    vd__watches_fire(actor, FIRE_ALL, &fired);
  if (UNLIKELY(status & STATUS_FAILED))
    vd__notify_parent(cx, &fired, reason_of(actor, status));
  spin_unlock(&actor->gate);
  if (cx->observer_lane)
    observe_settle(cx);
  if (fired.first)
    vd__watches_post(cx, &fired, reason_of(actor, status));
}

static void leave_family(vd_ctx *cx, struct actor *actor) {
  struct actor *parent = actor->parent;
  spin_lock(&parent->gate);
  gate_bequeath(cx, parent);
  list_remove(&parent->ties->children, &actor->sibling);
  if (actor->is_named)
    vd__name_release(&parent->ties->names, actor->name);
  if (actor->agenda)
    vd__charge_resign(actor);
  unlock_unburdened(cx, parent);
}

static void die(vd_ctx *cx, struct actor *actor) {
  if (actor_status(actor) & STATUS_PUBLISHED)
    vd__registry_withdraw(cx);
  activity_add(&cx->activity, COUNTER_STOPS);
  pass_away(cx, actor);
  leave_family(cx, actor);
  actor->stage = STAGE_VACANT;
  actor->holds = 0;
  vd__actor_dismantle(cx, actor);
}

/* For an actor with no dependants. One that had no ties when it closed has no handle to wait for.
 */
static void go_on(vd_ctx *cx, struct actor *actor, bool has_ties) {
  if (actor->stage == STAGE_CLOSED || actor->stage == STAGE_UNWINDING) {
    finalise(cx, actor);
    if (has_ties)
      vd__supervision_end(cx);
    if (has_ties && release_handles(cx, actor))
      return;
  }
  if (actor->stage == STAGE_ENDED)
    die(cx, actor);
  else if (!(actor_status(actor) & SIGNAL_STOP))
    vd__supervision_revive(cx);
}

/* What an actor saw under its gate. */
struct outlook {
  bool has_ties;
  bool waits;
};

static struct outlook look_and_unlock(struct actor *actor) {
  const struct outlook outlook = {actor->ties != NULL, awaits_dependants(actor)};
  spin_unlock(&actor->gate);
  return outlook;
}

void vd__ending_proceed(vd_ctx *cx) {
  spin_lock(&cx->actor->gate);
  gate_inherit(cx, cx->actor);
  const struct outlook outlook = look_and_unlock(cx->actor);
  if (!outlook.waits)
    go_on(cx, cx->actor, outlook.has_ties);
}

FLATTEN void vd__ending_stop(vd_ctx *cx) {
  struct actor *actor = cx->actor;
  context_flush(cx);
  actor->stage = actor->stage == STAGE_DORMANT ? STAGE_ENDED : STAGE_CLOSED;
  actor->generation = 0;
  spin_lock(&actor->gate);
  uint64_t status = actor_status(actor);
  while (
      !actor_try_change_status(actor, &status, (status | STATUS_CLOSED) & ~(uint64_t)ALL_SIGNALS))
    continue;
  stop_children(cx, actor->ties);
  const struct outlook outlook = look_and_unlock(actor);
  if (actor->agenda || actor->holds)
    give_up_business(cx);
  if (actor->agenda)
    vd__agenda_drop_mail(cx);
  actor_set_hold(actor, HOLD_REVIEW, false);
  drop_mailbox(cx, &actor->mailbox);
  if (status & STATUS_CROWDED)
    vd__overload_relieve(cx);
  if (!outlook.waits)
    go_on(cx, actor, outlook.has_ties);
}

void vd__ending_restart(vd_ctx *cx) {
  struct actor *actor = cx->actor;
  actor->stage = STAGE_UNWINDING;
  actor_set_hold(actor, HOLD_FAILURE, true);
  actor_set_hold(actor, HOLD_REVIEW, false);
  give_up_business(cx);
  spin_lock(&actor->gate);
  stop_children(cx, actor->ties);
  const struct outlook outlook = look_and_unlock(actor);
  if (!outlook.waits)
    go_on(cx, actor, outlook.has_ties);
}
