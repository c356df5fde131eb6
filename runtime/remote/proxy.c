/* The making, finding and ending of proxies. The node's table leads to each from a hash of its
 * address, and from one of the name that it was made from. */
#include "runtime/remote/proxy.h"

#include "runtime/actor/handle.h"
#include "runtime/actor/spawn.h"
#include "runtime/actor/ties.h"
#include "runtime/cues.h"
#include "runtime/observe.h"
#include "runtime/remote/link.h"

/* With the seal, so that a forgery cannot take the place of the real one. */
static uint64_t address_key(const vd_node *node, const struct whereabouts *place) {
  const struct address *address = &place->address;
  const uint64_t words[] = {node_hash(node, place->node.text, strlen(place->node.text)),
                            address->epoch, address->actor.id, address->seal[0], address->seal[1]};
  return node_hash(node, words, sizeof words);
}

static uint64_t name_key(const vd_node *node, const struct whereabouts *place,
                         const struct protocol *type) {
  const uint64_t words[] = {node_hash(node, place->node.text, strlen(place->node.text)),
                            node_hash(node, place->name, strlen(place->name)), (uintptr_t)type};
  return node_hash(node, words, sizeof words);
}

/* These two need the node's lock. */

/* Null unless there is one that has not been asked to stop. */
static vd_ref find(const vd_node *node, uint64_t key) {
  const struct table_entry *entry = table_find(&node->proxies, key);
  const vd_ref ref = {entry ? entry->number : 0};
  const struct actor *actor = directory_find(&node->runtime->directory, ref);
  const uint64_t status = actor ? actor_status(actor) : 0;
  return status_is_open(status, ref) && !(status & STATUS_STOPPING) ? ref : (vd_ref){0};
}

static void forget(vd_node *node, uint64_t key, vd_ref ref) {
  const struct table_entry *entry = table_find(&node->proxies, key);
  if (entry && entry->number == ref.id)
    (void)vd__table_remove(&node->proxies, key);
}

/* With the gate held. */
static void answer(struct proxy *proxy, int status, vd_ref found) {
  struct enquiry *enquiry = proxy->enquiry;
  if (!enquiry)
    return;
  proxy->enquiry = NULL;
  enquiry->status = status;
  enquiry->found = found;
  vd__waiter_notify(enquiry->waiter);
}

static void fini(vd_ctx *cx, void *self) {
  struct proxy *proxy = self;
  vd_node *node = runtime_node(cx->runtime);
  const vd_ref ref = actor_ref(cx->actor);
  spin_lock(&cx->actor->gate);
  answer(proxy, VD_ENOENT, (vd_ref){0});
  spin_unlock(&cx->actor->gate);
  uv_mutex_lock(&node->lock);
  forget(node, proxy->name_key, ref);
  forget(node, address_key(node, &proxy->place), ref);
  uv_mutex_unlock(&node->lock);
  vd__link_post_farewell(cx, proxy->link, ref);
  free(writable(proxy->place.name));
}

int vd__proxy_classes_create(vd_node *node) {
  static const struct vd_builtin builtin = {.is_proxy = true};
  const struct program *program = &node->catalogue.program;
  const size_t count = program->unit->schema->protocol_count;
  size_t largest = 1;
  node->proxy_classes = calloc(count, sizeof *node->proxy_classes);
  for (size_t i = 0; node->proxy_classes && i < count; i++) {
    node->proxy_classes[i] = (vd_class){.protocol = program->generated[i],
                                        .state_size = sizeof(struct proxy),
                                        .state_alignment = alignof(struct proxy),
                                        .fini = fini,
                                        .builtin = &builtin};
    largest = MAX(largest, program->generated[i]->parameters.size);
  }
  node->no_parameters = calloc(1, largest);
  return node->proxy_classes && node->no_parameters ? 0 : VD_ENOMEM;
}

struct actor *vd__proxy_lock(const struct runtime *runtime, vd_ref ref) {
  struct actor *actor = directory_find(&runtime->directory, ref);
  if (!actor || !(actor_status(actor) & STATUS_REMOTE))
    return NULL;
  spin_lock(&actor->gate);
  if (status_is_open(actor_status(actor), ref) && (actor_status(actor) & STATUS_REMOTE))
    return actor;
  spin_unlock(&actor->gate);
  return NULL;
}

void vd__proxy_write_cue(vd_ctx *cx, struct event *cue) {
  if (!cx->is_recorded)
    return;
  gate_inherit(cx, directory_find(&cx->runtime->directory, cue->to));
  vd__write_in_order(cx, cue);
}

static void cue_address(vd_ctx *cx, vd_ref ref, const struct whereabouts *place) {
  vd__proxy_write_cue(cx, &CUE(CUE_STANDS_FOR, .to = ref, .name = place->node.text,
                               .argument = place->address.epoch,
                               .value = (int64_t)place->address.actor.id));
}

/* With the node's lock held, so that its link has heard of it before anyone else can send to it. */
static int create(vd_ctx *cx, struct proxy *state, const struct protocol *type, vd_ref *proxy) {
  const vd_node *node = runtime_node(cx->runtime);
  const struct whereabouts place = state->place;
  const struct protocol *shown = place.address.protocol ?: type;
  if (!shown)
    shown = program_protocol(&node->catalogue.program, &vd__link_protocol);
  int error = vd__link_obtain(cx, &place.node, &state->link);
  if (error)
    return error;
  struct adoption *adoption = vd__adoption_create(cx, &place, type);
  char *name = place.name ? strdup(place.name) : NULL;
  state->place.name = name;
  const struct spawning spawning = {.implementation = &node->proxy_classes[shown->id],
                                    .name = place.node.text,
                                    .parameters = node->no_parameters,
                                    .state = state,
                                    .is_stub = true};
  error = adoption && (name || !place.name) ? vd__spawn(cx, &spawning, proxy) : VD_ENOMEM;
  if (error) {
    free(name);
    if (adoption)
      errand_free(cx, &adoption->errand);
    return error;
  }
  if (has_address(&place))
    cue_address(cx, *proxy, &place);
  adoption->proxy = *proxy;
  errand_post(cx, state->link, &adoption->errand);
  return 0;
}

int vd__proxy_obtain(vd_ctx *cx, const struct whereabouts *place, const struct protocol *type,
                     struct enquiry *enquiry, vd_ref *proxy) {
  vd_node *node = runtime_node(cx->runtime);
  const uint64_t key = has_address(place) ? address_key(node, place) : name_key(node, place, type);
  struct proxy state = {
      .place = *place, .enquiry = enquiry, .name_key = has_address(place) ? 0 : key};
  uv_mutex_lock(&node->lock);
  const vd_ref known = *proxy = find(node, key);
  state.is_private = !vd_ref_is_null(known);
  const int error = enquiry || vd_ref_is_null(known) ? create(cx, &state, type, proxy) : 0;
  /* Without memory to list it, the next search makes another. */
  if (!error && vd_ref_is_null(known))
    (void)vd__table_put_number(&node->proxies, key, proxy->id);
  uv_mutex_unlock(&node->lock);
  return error;
}

/* Takes the node's lock and then the proxy's gate, or neither if it gives NULL. */
static struct actor *lock_listing(vd_node *node, vd_ref ref) {
  uv_mutex_lock(&node->lock);
  struct actor *actor = vd__proxy_lock(node->runtime, ref);
  if (!actor)
    uv_mutex_unlock(&node->lock);
  return actor;
}

static void unlock_listing(vd_node *node, struct actor *actor) {
  spin_unlock(&actor->gate);
  uv_mutex_unlock(&node->lock);
}

void vd__proxy_settle(vd_ctx *cx, vd_ref ref, const struct address *address) {
  vd_node *node = runtime_node(cx->runtime);
  struct actor *actor = lock_listing(node, ref);
  if (!actor)
    return;
  struct proxy *proxy = proxy_of(actor);
  proxy->place.address = *address;
  const struct whereabouts place = proxy->place;
  const uint64_t key = address_key(node, &place);
  const vd_ref known = find(node, key);
  const bool is_spare = proxy->is_private && !vd_ref_is_null(known);
  if (vd_ref_is_null(known))
    (void)vd__table_put_number(&node->proxies, key, ref.id);
  answer(proxy, 0, vd_ref_is_null(known) ? ref : known);
  unlock_listing(node, actor);
  cue_address(cx, ref, &place);
  if (is_spare)
    vd__proxy_end(cx, ref, 0, NULL);
}

void vd__proxy_confirm(vd_ctx *cx, vd_ref ref) {
  vd_node *node = runtime_node(cx->runtime);
  struct actor *actor = lock_listing(node, ref);
  if (!actor)
    return;
  struct proxy *proxy = proxy_of(actor);
  const vd_ref known = find(node, proxy->name_key);
  const bool is_spare = proxy->is_private && !vd_ref_is_null(known);
  answer(proxy, 0, is_spare ? known : ref);
  unlock_listing(node, actor);
  if (is_spare)
    vd__proxy_end(cx, ref, 0, NULL);
}

void vd__proxy_unname(vd_ctx *cx, vd_ref ref) {
  vd_node *node = runtime_node(cx->runtime);
  struct actor *actor = lock_listing(node, ref);
  if (!actor)
    return;
  forget(node, proxy_of(actor)->name_key, ref);
  proxy_of(actor)->name_key = 0;
  unlock_listing(node, actor);
}

void vd__proxy_end(vd_ctx *cx, vd_ref ref, int status, const char *reason) {
  context_flush(cx);
  struct actor *actor = vd__proxy_lock(cx->runtime, ref);
  if (!actor)
    return;
  gate_bequeath(cx, actor);
  const bool fails = reason && !(actor_status(actor) & STATUS_STOPPING);
  if (fails)
    give_reason(cx, actor, reason);
  const bool woke = actor_raise(actor, ref, STOP_REQUEST | (fails ? STATUS_FAILED : 0));
  answer(proxy_of(actor), status, (vd_ref){0});
  spin_unlock(&actor->gate);
  if (woke)
    context_schedule(cx, actor);
}
