/* Stop notices. */
#include "runtime/actor/notice.h"

#include "runtime/actor/agenda.h"
#include "runtime/actor/ties.h"
#include "runtime/actor/turn.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

static void give_notice(vd_ctx *cx, const struct watch *watch) {
  static const enum notice_kind kinds[] = {[VD_CAUSE_STOPPED] = NOTICE_STOPPED,
                                           [VD_CAUSE_FAILED] = NOTICE_FAILED,
                                           [VD_CAUSE_UNKNOWN] = NOTICE_UNKNOWN};
  struct actor *actor = cx->actor;
  if (cx->observer_lane)
    vd__observe_notice(cx, watch->target, kinds[watch->cause], watch->reason);
  activity_begin_turn(&cx->activity, &vd__chores[CHORE_NOTICE]);
  const vd_notice notice = {watch->target, watch->cause, watch->reason ? watch->reason : ""};
  actor->implementation->stopped(cx, actor_state(actor), &notice);
  turn_end(cx, actor);
}

static void take_watched(vd_ctx *cx, struct errand *errand, enum errand_fate fate) {
  struct watch *watch = CONTAINER_OF(errand, struct watch, errand);
  if (fate == ERRAND_TAKEN && !watch->is_half_dismissed) {
    (void)vd__table_remove(&cx->actor->agenda->watches, watch->target.id);
    watch->is_half_dismissed = true;
    give_notice(cx, watch);
  }
  vd__watch_dismiss(cx, watch);
}

static int unwatch(vd_ctx *cx, vd_ref actor) {
  if (context_is_host(cx))
    return VD_ECONTEXT;
  struct agenda *agenda = cx->actor->agenda;
  struct watch *watch = agenda ? vd__table_remove(&agenda->watches, actor.id) : NULL;
  if (watch)
    vd__watch_end(cx, watch);
  return 0;
}

/* A restart has stopped all the children of the incarnation before, and the next knows of none. A
 * parent that began to watch the child too late gets this notice in place of that one. */
static void take_unasked(vd_ctx *cx, struct errand *errand, enum errand_fate fate) {
  struct watch *watch = CONTAINER_OF(errand, struct watch, errand);
  if (fate == ERRAND_TAKEN && watch->incarnation == cx->actor->ties->incarnation) {
    (void)unwatch(cx, watch->target);
    give_notice(cx, watch);
  }
  vd__watch_dismiss(cx, watch);
}

void vd__notify_parent(vd_ctx *cx, const struct list *fired, const char *reason) {
  const struct actor *parent = cx->actor->parent;
  if (!parent->implementation->stopped)
    return;
  const vd_ref watcher = actor_ref(parent);
  LIST_FOR_EACH (struct watch, asked, fired, link)
    if (vd_ref_equal(asked->watcher, watcher))
      return;
  struct watch *watch =
      vd__watch_create(cx, WATCH_NOTICE, watcher, actor_ref(cx->actor), take_unasked);
  if (!watch) {
    context_raise(cx, watcher, SIGNAL_FAIL);
    return;
  }
  watch->incarnation = parent->ties->incarnation; /* which stands still while it has a child */
  watch->is_half_dismissed = true;
  vd__watch_post(cx, watch, reason);
}

static int begin_watch(vd_ctx *cx, vd_ref actor) {
  int error = require_running_actor(cx);
  if (error)
    return error;
  if (!directory_find(&cx->runtime->directory, actor) || !cx->actor->implementation->stopped)
    return VD_EINVAL;
  struct agenda *agenda = own_agenda(cx);
  if (agenda && table_find(&agenda->watches, actor.id))
    return 0;
  struct watch *watch =
      agenda ? vd__watch_create(cx, WATCH_NOTICE, actor_ref(cx->actor), actor, take_watched) : NULL;
  if (!watch)
    return VD_ENOMEM;
  error = vd__table_put(&agenda->watches, actor.id, watch) ? vd__watch_list(cx, watch) : VD_ENOMEM;
  if (error == VD_ENOMEM) {
    (void)vd__table_remove(&agenda->watches, actor.id);
    errand_free(cx, &watch->errand);
    return error;
  }
  if (error)
    errand_post(cx, watch->watcher, &watch->errand);
  return 0;
}

int vd_watch(vd_ctx *cx, vd_ref actor) {
  return (int)CUED(cx, begin_watch(cx, actor), CUE_WATCH, .to = actor);
}

int vd_unwatch(vd_ctx *cx, vd_ref actor) {
  return (int)CUED(cx, unwatch(cx, actor), CUE_UNWATCH, .to = actor);
}

void vd__notices_end(vd_ctx *cx) {
  struct table *watches = &cx->actor->agenda->watches;
  TABLE_FOR_EACH (entry, watches)
    vd__watch_end(cx, entry->value);
  vd__table_free(watches);
}
