/* Published names. An actor cannot finish stopping while one of them leads to it. */
#include "runtime/actor/registry.h"

#include "runtime/actor/names.h"
#include "runtime/actor/ties.h"
#include "runtime/cues.h"
#include "runtime/observe.h"
#include "runtime/remote/lookup.h"
#include "runtime/remote/node.h"

/* Takes the registry's lock, unless it fails. */
static int enter(vd_ctx *cx, const char *name, enum access_mode mode) {
  if (context_is_forked(cx))
    return VD_EFORKED;
  if (!name || !*name || strnlen(name, LONGEST_PUBLISHED_NAME + 1) > LONGEST_PUBLISHED_NAME)
    return VD_EINVAL;
  context_flush(cx);
  context_touch_name(cx, (vd_ref){0}, name, mode);
  uv_mutex_lock(&cx->runtime->registry_lock);
  return 0;
}

static void leave(vd_ctx *cx) {
  uv_mutex_unlock(&cx->runtime->registry_lock);
  observe_settle(cx);
}

static void remove_name(struct runtime *runtime, struct actor_name *name) {
  list_remove(&name->owner->ties->publications, &name->published);
  vd__name_release(&runtime->registry, name);
  free(name);
}

/* With the actor's gate held too. */
static int add_name(vd_ctx *cx, struct actor *actor, const char *text) {
  if (actor_status(actor) & STATUS_STOPPING)
    return VD_EDEAD;
  const struct actor_name *held = vd__name_find(&cx->runtime->registry, text);
  if (held)
    return held->owner == actor ? 0 : VD_EEXIST;
  struct actor_name *name = ties_of(cx, actor) ? vd__name_create(text) : NULL;
  const int error = name ? vd__name_claim(&cx->runtime->registry, name, actor) : VD_ENOMEM;
  if (error) {
    free(name);
    return error;
  }
  list_append(&actor->ties->publications, &name->published);
  actor_set_status(actor, STATUS_PUBLISHED);
  return 0;
}

static int publish_as(vd_ctx *cx, vd_ref ref, const char *name) {
  int error = enter(cx, name, ACCESS_WRITE);
  if (error)
    return error;
  struct actor *actor = lock_living(cx->runtime, ref);
  error = actor ? add_name(cx, actor, name) : VD_EDEAD;
  if (actor)
    spin_unlock(&actor->gate);
  if (!error && cx->observer_lane)
    vd__observe_naming(cx, VERB_PUBLISH, ref, name);
  leave(cx);
  return error;
}

static int publish(vd_ctx *cx, vd_ref actor, const char *name) {
  if (!directory_find(&cx->runtime->directory, actor))
    return VD_EINVAL;
  if (name)
    return publish_as(cx, actor, name);
  char path[LONGEST_PUBLISHED_NAME + 2];
  const int length = vd__path(cx, actor, path, sizeof path);
  return length < 0 ? length : publish_as(cx, actor, path);
}

int vd_publish(vd_ctx *cx, vd_ref actor, const char *name) {
  return begin_call(cx) == ANSWER_RECORDED ? vd__replay_publish(cx, actor, name)
                                           : cue_failure(cx, CUE_PUBLISH, publish(cx, actor, name));
}

static int unpublish(vd_ctx *cx, const char *name) {
  const int error = enter(cx, name, ACCESS_WRITE);
  if (error)
    return error;
  struct actor_name *held = vd__name_find(&cx->runtime->registry, name);
  const bool is_held = held != NULL;
  if (is_held) {
    runtime_touch(cx->runtime, ASPECT_FATE, actor_ref(held->owner), ACCESS_WRITE);
    remove_name(cx->runtime, held);
  }
  leave(cx);
  if (is_held && runtime_node(cx->runtime))
    vd__node_note_unpublish(runtime_node(cx->runtime));
  return is_held ? 0 : VD_ENOENT;
}

int vd_unpublish(vd_ctx *cx, const char *name) {
  return (int)CUED(cx, unpublish(cx, name), CUE_UNPUBLISH, .name = name);
}

static bool conforms(const vd_protocol *protocol, const vd_protocol *wanted) {
  for (size_t i = 0; i < protocol->interface_count; i++)
    if (protocol->interfaces[i] == wanted)
      return true;
  return !wanted || protocol == wanted;
}

/* With the lock held. */
static int find(const struct runtime *runtime, const char *name, const vd_protocol *protocol,
                vd_ref *actor) {
  const struct actor_name *held = vd__name_find(&runtime->registry, name);
  const bool is_fit = held && conforms(held->owner->implementation->protocol, protocol);
  *actor = is_fit ? actor_ref(held->owner) : (vd_ref){0};
  return is_fit ? 0 : held ? VD_EREFUSED : VD_ENOENT;
}

int vd__registry_find(struct runtime *runtime, const char *name, const vd_protocol *protocol,
                      vd_ref *actor) {
  uv_mutex_lock(&runtime->registry_lock);
  const int error = find(runtime, name, protocol, actor);
  uv_mutex_unlock(&runtime->registry_lock);
  return error;
}

static int look_up(vd_ctx *cx, const char *name, const vd_protocol *protocol, vd_ref *actor) {
  int error = actor ? enter(cx, name, ACCESS_READ) : VD_EINVAL;
  if (error)
    return error;
  error = find(cx->runtime, name, protocol, actor);
  if (error == VD_ENOENT && runtime_node(cx->runtime)) {
    uv_mutex_unlock(&cx->runtime->registry_lock);
    error = vd__remote_look_up(cx, name, protocol, actor);
    uv_mutex_lock(&cx->runtime->registry_lock);
  }
  if (cx->observer_lane)
    vd__observe_naming(cx, VERB_LOOKUP, *actor, name);
  leave(cx);
  return error;
}

int vd_lookup_as(vd_ctx *cx, const char *name, const vd_protocol *protocol, vd_ref *actor) {
  return begin_call(cx) == ANSWER_RECORDED
             ? vd__replay_lookup(cx, name, actor)
             : cue_failure(cx, CUE_LOOKUP, look_up(cx, name, protocol, actor));
}

int vd_lookup(vd_ctx *cx, const char *name, vd_ref *actor) {
  return vd_lookup_as(cx, name, NULL, actor);
}

void vd__registry_withdraw(vd_ctx *cx) {
  uv_mutex_lock(&cx->runtime->registry_lock);
  LIST_FOR_EACH_REMOVING (struct actor_name, name, &cx->actor->ties->publications, published)
    remove_name(cx->runtime, name);
  uv_mutex_unlock(&cx->runtime->registry_lock);
}
