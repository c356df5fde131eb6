/* The birth of actors, and the memory that comes with it. */
#include "runtime/actor/spawn.h"

#include "runtime/actor/agenda.h"
#include "runtime/actor/names.h"
#include "runtime/observe.h"

/* Whole cache lines, so that actors on different workers share none. */
static size_t outlying_state_size(const vd_class *implementation) {
  return align_up(implementation->state_size, MAX(implementation->state_alignment, CACHE_LINE));
}

static bool is_over_aligned(const vd_class *implementation) {
  return implementation->state_alignment > alignof(max_align_t);
}

static void *create_state(vd_ctx *cx, struct actor *actor, const vd_class *implementation) {
  if (implementation->state_size <= INLINE_STATE_SIZE)
    return memset(actor->inline_state, 0, INLINE_STATE_SIZE);
  const size_t size = outlying_state_size(implementation);
  void *state = is_over_aligned(implementation)
                    ? aligned_alloc(implementation->state_alignment, size)
                    : heap_allocate(&cx->heap, size);
  return state ? memset(state, 0, size) : NULL;
}

static void free_state(vd_ctx *cx, struct actor *actor) {
  const vd_class *implementation = actor->implementation;
  if (actor->state && actor->state != actor->inline_state)
    heap_free(&cx->heap, actor->state,
              is_over_aligned(implementation) ? SIZE_CLASS_MALLOC
                                              : size_class_of(outlying_state_size(implementation)));
}

void vd__actor_dismantle(vd_ctx *cx, struct actor *actor) {
  free_state(cx, actor);
  if (actor->agenda)
    vd__agenda_free(cx, actor->agenda);
  if (actor->family) {
    vd__table_free(&actor->family->names);
    heap_free(&cx->heap, actor->family, size_class_of(sizeof *actor->family));
  }
  if (actor->name)
    free(actor->name);
  vd__slot_return(&cx->runtime->directory, &cx->slots, actor);
}

/* After a failure too, the actor is fit to be dismantled. */
static int equip(vd_ctx *cx, struct actor *actor, const vd_class *implementation,
                 const char *name) {
  const vd_protocol *protocol = implementation->protocol;
  actor->implementation = implementation;
  actor->parent = cx->actor;
  actor->family = NULL;
  actor->name = NULL;
  actor->state = create_state(cx, actor, implementation);
  /* Made now, because there would be nobody to tell if it failed when a letter had to wait. */
  actor->agenda = protocol->constraints ? vd__agenda_create(cx, protocol) : NULL;
  if (!actor->state || (protocol->constraints && !actor->agenda))
    return VD_ENOMEM;
  /* Relaxed: senders read it after the status, which come_alive stores. */
  atomic_store_explicit(&actor->capacity, implementation->capacity, memory_order_relaxed);
  return name ? vd__name_create(name, &actor->name) : 0;
}

static int join_family(vd_ctx *cx, struct actor *child) {
  struct actor *parent = cx->actor;
  if (!parent->family) {
    parent->family = heap_allocate(&cx->heap, sizeof *parent->family);
    if (!parent->family)
      return VD_ENOMEM;
    *parent->family = (struct family){0};
  }
  struct family *family = parent->family;
  spin_lock(&parent->gate);
  const int error = child->name ? vd__name_claim(family, child->name, child) : 0;
  if (!error)
    list_append(&family->children, &child->sibling);
  spin_unlock(&parent->gate);
  child->ordinal = child->name ? 0 : ++family->unnamed_count;
  return error;
}

static void come_alive(struct actor *actor, uint32_t generation) {
  const unsigned bits = STATUS_ALIVE | (actor->implementation->capacity ? STATUS_LIMITED : 0);
  /* Release: pairs with actor_status, so that whoever sees it alive sees it equipped. Nobody else
   * changes the status of a vacant slot. */
  atomic_store_explicit(&actor->status, (uint64_t)generation << 32 | bits, memory_order_release);
}

static void launch(vd_ctx *cx, struct actor *actor, struct envelope *birth) {
  if (cx->observer_lane) {
    spin_lock(&actor->gate);
    come_alive(actor, birth->generation);
    vd__observe_create(cx, actor, envelope_payload(birth));
    spin_unlock(&actor->gate);
    vd__observe_settle(cx);
  } else {
    come_alive(actor, birth->generation);
  }
  context_flush(cx);
  if (!mailbox_push(&actor->mailbox, birth, birth))
    return;
  if (context_is_host(cx))
    context_schedule(cx, actor);
  else
    worker_push(&cx->worker, cx->worker.nursery, &actor->task);
}

int vd_spawn(vd_ctx *cx, const vd_class *implementation, const char *name, const void *parameters,
             vd_ref *child) {
  if (cx->actor->stage != STAGE_RUNNING)
    return VD_ECANCELED;
  if (cx->observer_lane && !vd__observation_knows(cx, implementation->protocol))
    return VD_ESPEC;
  struct actor *actor = vd__slot_take(&cx->runtime->directory, &cx->slots);
  if (!actor)
    return VD_ENOMEM;
  const uint32_t generation = status_generation(actor_status(actor)) + 1;
  const vd_layout *layout = &implementation->protocol->parameters;
  struct envelope *birth = NULL;
  int error = equip(cx, actor, implementation, name);
  if (!error)
    error = envelope_create(&cx->heap, layout, parameters, false, &birth);
  if (!error)
    error = join_family(cx, actor);
  if (error) {
    if (birth)
      envelope_free(&cx->heap, birth);
    vd__actor_dismantle(cx, actor);
    return error;
  }
  birth->kind = ENVELOPE_BIRTH;
  birth->generation = generation;
  /* Before the child can run, since it may be told where to look. */
  if (child)
    *child = ref_make(actor->slot, generation);
  launch(cx, actor, birth);
  return 0;
}

int vd__root_create(vd_ctx *host) {
  static const vd_protocol protocol = {.name = "host"};
  static const vd_class implementation = {.protocol = &protocol};
  struct actor *root = vd__slot_take(&host->runtime->directory, &host->slots);
  if (!root)
    return VD_ENOMEM;
  root->implementation = &implementation;
  root->generation = ref_generation(REF_HOST);
  root->stage = STAGE_RUNNING;
  come_alive(root, root->generation);
  host->actor = root;
  return 0;
}
