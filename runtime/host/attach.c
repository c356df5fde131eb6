/* The contexts of further host threads. */
#include "runtime/host/attach.h"

#include "runtime/cues.h"
#include "runtime/host/wait.h"

static struct attachment *create(struct runtime *runtime) {
  struct attachment *attachment = aligned_alloc(alignof(struct attachment), sizeof *attachment);
  if (attachment)
    memset(attachment, 0, sizeof *attachment);
  if (!attachment || vd__waiter_init(&attachment->waiter) != 0) {
    free(attachment);
    return NULL;
  }
  vd_ctx *cx = &attachment->context;
  vd__context_init(cx, runtime);
  cx->actor = runtime->root;
  cx->waiter = &attachment->waiter;
  cx->observer_lane = first_host_of(runtime)->observer_lane;
  cx->recorder_lane = first_host_of(runtime)->recorder_lane;
  cx->is_recorded = first_host_of(runtime)->is_recorded;
  cx->control = first_host_of(runtime)->control;
  list_append(&runtime->attachments, &attachment->link);
  return attachment;
}

/* With the lock held. */
static struct attachment *find(const struct runtime *runtime, bool is_attached) {
  LIST_FOR_EACH (struct attachment, attachment, &runtime->attachments, link) {
    if ((attachment->name != NULL) == is_attached)
      return attachment;
  }
  return NULL;
}

int vd_attach(vd_ctx *host, const char *name, vd_ctx **attached) {
  const int error = require_host(host);
  if (error || !name || !attached)
    return error ? error : VD_EINVAL;
  struct runtime *runtime = host->runtime;
  if (runtime->is_manual)
    return VD_ECONTEXT;
  uv_mutex_lock(&runtime->setup_lock);
  struct attachment *attachment = find(runtime, false);
  if (!attachment)
    attachment = create(runtime);
  const bool has_memory = attachment && (attachment->name = strdup(name));
  if (has_memory)
    attachment->context.host_number = ++runtime->attachment_count;
  uv_mutex_unlock(&runtime->setup_lock);
  *attached = has_memory ? &attachment->context : NULL;
  if (!has_memory)
    return VD_ENOMEM;
  if (context_is_driven(*attached))
    vd__driver_attach(*attached, name);
  if ((*attached)->control == CONTROL_REPLAYED)
    vd__replay_attach(*attached, name);
  else if (context_writes_cues(*attached))
    vd__write_cue(*attached, &CUE(CUE_ATTACH, .name = name));
  return 0;
}

int vd_detach(vd_ctx *attached) {
  const int error = require_host(attached);
  if (error || attached == first_host_of(attached->runtime))
    return error ? error : VD_ECONTEXT;
  struct attachment *attachment = CONTAINER_OF(attached, struct attachment, context);
  struct runtime *runtime = attached->runtime;
  if (continue_call(attached) == ANSWER_RECORDED)
    vd__replay_detach(attached);
  else if (context_writes_cues(attached))
    vd__write_cue(attached, &CUE(CUE_DETACH));
  if (context_is_driven(attached))
    vd__driver_detach(attached);
  vd__wait_forget(attached);
  vd__heap_flush(&attached->heap);
  uv_mutex_lock(&runtime->setup_lock);
  free(attachment->name);
  attachment->name = NULL;
  uv_mutex_unlock(&runtime->setup_lock);
  return 0;
}

bool vd__is_any_attached(struct runtime *runtime) {
  uv_mutex_lock(&runtime->setup_lock);
  const bool is_any = find(runtime, true) != NULL;
  uv_mutex_unlock(&runtime->setup_lock);
  return is_any;
}

void vd__attachments_free(struct runtime *runtime) {
  LIST_FOR_EACH_REMOVING (struct attachment, attachment, &runtime->attachments, link) {
    vd__waiter_destroy(&attachment->waiter);
    free(attachment);
  }
}
