/* The life of a watch, from either side. */
#include "runtime/actor/watch.h"

#include "runtime/actor/ties.h"
#include "runtime/observe.h"

struct watch *vd__watch_create(vd_ctx *cx, enum watch_kind kind, vd_ref watcher, vd_ref target,
                               errand_function *run) {
  struct watch *watch = errand_create(cx, sizeof *watch, run);
  if (watch) {
    watch->kind = kind;
    watch->watcher = watcher;
    watch->target = target;
    watch->cause = VD_CAUSE_UNKNOWN;
  }
  return watch;
}

void vd__watch_list_with(struct actor *target, struct watch *watch) {
  watch->is_listed = true;
  list_append(&target->ties->watches, &watch->link);
}

int vd__watch_list(vd_ctx *cx, struct watch *watch) {
  struct actor *target = lock_living(cx->runtime, watch->target);
  if (!target)
    return VD_EDEAD;
  const bool has_ties = ties_of(cx, target);
  if (has_ties)
    vd__watch_list_with(target, watch);
  spin_unlock(&target->gate);
  return has_ties ? 0 : VD_ENOMEM;
}

bool vd__watch_unlist(vd_ctx *cx, struct watch *watch) {
  struct actor *target = directory_slot(&cx->runtime->directory, ref_slot(watch->target));
  runtime_touch(cx->runtime, ASPECT_FATE, watch->target, ACCESS_WRITE);
  spin_lock(&target->gate);
  const bool was_listed = watch->is_listed;
  if (was_listed)
    list_remove(&target->ties->watches, &watch->link);
  if (watch->is_awaited) {
    target->ties->awaited_count--;
    unlock_unburdened(cx, target);
  } else {
    spin_unlock(&target->gate);
  }
  return was_listed;
}

void vd__watch_dismiss(vd_ctx *cx, struct watch *watch) {
  if (!watch->is_half_dismissed) {
    watch->is_half_dismissed = true;
    return;
  }
  free(watch->reason);
  errand_free(cx, &watch->errand);
}

void vd__watch_end(vd_ctx *cx, struct watch *watch) {
  if (vd__watch_unlist(cx, watch))
    errand_free(cx, &watch->errand);
  else
    vd__watch_dismiss(cx, watch);
}

void vd__watches_fire(struct actor *actor, enum firing firing, struct list *fired) {
  struct ties *ties = actor->ties;
  LIST_FOR_EACH_REMOVING (struct watch, watch, &ties->watches, link) {
    if (firing == FIRE_TENURES && watch->kind < WATCH_TENURE)
      continue;
    list_remove(&ties->watches, &watch->link);
    list_append(fired, &watch->link);
    watch->is_listed = false;
    watch->is_awaited = firing == FIRE_TENURES && watch->kind == WATCH_AWAITED_TENURE;
    ties->awaited_count += watch->is_awaited;
  }
}

void vd__watch_post(vd_ctx *cx, struct watch *watch, const char *reason) {
  if (watch->kind == WATCH_JOIN) {
    context_notify(cx, watch->waiter);
    return;
  }
  if (watch->kind >= WATCH_TENURE)
    observe_stop_request(cx, watch->watcher);
  watch->cause = reason ? VD_CAUSE_FAILED : VD_CAUSE_STOPPED;
  watch->reason = reason && watch->kind == WATCH_NOTICE ? strdup(reason) : NULL;
  errand_post(cx, watch->watcher, &watch->errand);
}

void vd__watches_post(vd_ctx *cx, const struct list *fired, const char *reason) {
  LIST_FOR_EACH_REMOVING (struct watch, watch, fired, link)
    vd__watch_post(cx, watch, reason);
}
