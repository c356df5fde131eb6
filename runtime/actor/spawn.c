/* The birth of actors, and the memory that comes with it. */
#include "runtime/actor/spawn.h"

#include <inttypes.h>

#include "runtime/actor/handle.h"
#include "runtime/actor/names.h"
#include "runtime/actor/supervision.h"
#include "runtime/actor/ties.h"
#include "runtime/actor/timers.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

/* Whole cache lines, so that actors on different workers share none. */
static size_t outlying_state_size(const vd_class *implementation) {
  return align_up(implementation->state_size, MAX(implementation->state_alignment, CACHE_LINE));
}

static bool is_over_aligned(const vd_class *implementation) {
  return implementation->state_alignment > alignof(max_align_t);
}

static bool create_state(vd_ctx *cx, struct actor *actor) {
  const vd_class *implementation = actor->implementation;
  memset(actor->inline_state, 0, INLINE_STATE_SIZE);
  actor->has_outlying_state = implementation->state_size > INLINE_STATE_SIZE;
  if (!actor->has_outlying_state)
    return true;
  const size_t size = outlying_state_size(implementation);
  void *state = is_over_aligned(implementation)
                    ? aligned_alloc(implementation->state_alignment, size)
                    : heap_allocate(&cx->heap, size);
  actor->outlying_state = state ? memset(state, 0, size) : NULL;
  return state != NULL;
}

static void free_state(vd_ctx *cx, struct actor *actor) {
  const vd_class *implementation = actor->implementation;
  if (actor->has_outlying_state && actor->outlying_state)
    heap_free(&cx->heap, actor->outlying_state,
              is_over_aligned(implementation) ? SIZE_CLASS_MALLOC
                                              : size_class_of(outlying_state_size(implementation)));
}

static void free_ties(vd_ctx *cx, struct ties *ties) {
  vd__table_free(&ties->names);
  if (ties->failure)
    free(ties->failure);
  heap_free(&cx->heap, ties, size_class_of(sizeof *ties));
}

void vd__actor_dismantle(vd_ctx *cx, struct actor *actor) {
  free_state(cx, actor);
  if (actor->agenda) {
    vd__charge_free(cx, actor);
    vd__agenda_free(cx, actor->agenda);
  }
  if (actor->ties)
    free_ties(cx, actor->ties);
  if (actor->is_named)
    free(actor->name);
  slot_return(&cx->runtime->directory, &cx->slots, actor);
}

/* A handle is named after its class and its reference, as in "#Socket12.3". One that is to do
 * with another node ends in "@" and its name. */
static NOINLINE struct actor_name *name_handle(const struct actor *actor, uint32_t generation,
                                               const char *node) {
  char text[LONGEST_NAME + 1];
  (void)snprintf(text, sizeof text, "#%.128s%" PRIu32 ".%" PRIu32 "%s%s",
                 actor->implementation->protocol->name, actor->slot, generation, node ? "@" : "",
                 node ? node : "");
  return vd__name_create(text);
}

/* After a failure too, the actor is fit to be dismantled. */
static bool equip(vd_ctx *cx, struct actor *actor, const struct spawning *spawning,
                  uint32_t generation) {
  const vd_class *implementation = spawning->implementation;
  const vd_protocol *protocol = implementation->protocol;
  const bool is_handle = implementation->builtin;
  actor->implementation = implementation;
  actor->parent = is_handle ? cx->runtime->root : cx->actor;
  actor->ties = NULL;
  actor->is_named = is_handle || spawning->name;
  if (actor->is_named)
    actor->name = is_handle ? name_handle(actor, generation, spawning->name)
                            : vd__name_create(spawning->name);
  /* Made now, because there would be nobody to tell if it failed when a letter had to wait. */
  const bool needs_agenda = protocol->constraints || is_handle;
  actor->agenda = needs_agenda ? vd__agenda_create(cx, protocol) : NULL;
  return create_state(cx, actor) && (!needs_agenda || actor->agenda) &&
         (!actor->is_named || actor->name);
}

static void come_alive(struct actor *actor, uint32_t generation) {
  const vd_class *implementation = actor->implementation;
  const unsigned bits =
      STATUS_ALIVE | (implementation->capacity ? STATUS_LIMITED : 0) |
      (implementation->is_hosted ? STATUS_HOSTED : 0) |
      (UNLIKELY(implementation->builtin) && implementation->builtin->is_proxy ? STATUS_REMOTE : 0);
  /* Release: pairs with actor_status, so that whoever sees it alive sees it equipped. Nobody else
   * changes the status of a vacant slot. */
  atomic_store_explicit(&actor->status, (uint64_t)generation << 32 | bits, memory_order_release);
}

/* With the parent's gate held. */
static int join_ties(vd_ctx *cx, struct ties *ties, struct actor *child,
                     const struct spawning *spawning) {
  const bool is_charge = ties->group && !spawning->is_stub && !spawning->implementation->builtin;
  int error = is_charge ? vd__charge_create(cx, child, spawning->parameters) : 0;
  if (!error && child->is_named) {
    context_touch_name(cx, actor_ref(child->parent), child->name->text, ACCESS_WRITE);
    error = vd__name_claim(&ties->names, child->name, child);
  }
  if (error)
    return error;
  if (is_charge)
    vd__charge_enrol(child);
  if (!child->is_named)
    child->ordinal = ++ties->unnamed_count;
  list_append(&ties->children, &child->sibling);
  return 0;
}

/* It comes alive under its parent's gate, so that whoever finds it there can signal it. Observed,
 * it keeps its own gate until its creation has been. */
static int join_family(vd_ctx *cx, struct actor *child, const struct spawning *spawning,
                       uint32_t generation) {
  struct actor *parent = child->parent;
  spin_lock(&parent->gate);
  const int error = ties_of(cx, parent) ? join_ties(cx, parent->ties, child, spawning) : VD_ENOMEM;
  if (!error && cx->observer_lane)
    spin_lock(&child->gate);
  if (!error)
    come_alive(child, generation);
  spin_unlock(&parent->gate);
  return error;
}

static void launch(vd_ctx *cx, struct actor *actor, const struct spawning *spawning,
                   struct envelope *birth) {
  if (cx->observer_lane) {
    vd__observe_create(cx, actor, spawning->parameters, spawning->is_stub);
    spin_unlock(&actor->gate);
    observe_settle(cx);
  }
  activity_add(&cx->activity, COUNTER_SPAWNS);
  context_flush(cx);
  const bool woke = spawning->implementation->builtin ? vd__handle_bear(cx, actor, birth)
                                                      : mailbox_push(&actor->mailbox, birth, birth);
  if (woke && cx->is_worker)
    worker_spawn(&cx->worker, &actor->task);
  else if (woke)
    context_schedule(cx, actor);
}

static int check(const vd_ctx *cx, const struct spawning *spawning) {
  if (context_is_forked(cx))
    return VD_EFORKED;
  if (cx->actor->stage != STAGE_RUNNING)
    return VD_ECANCELED;
  if (spawning->name && !vd__name_is_valid(spawning->name))
    return VD_EINVAL;
  return cx->observer_lane && !observed_protocol(cx, spawning->implementation->protocol) ? VD_ESPEC
                                                                                         : 0;
}

static int spawn(vd_ctx *cx, const struct spawning *spawning, vd_ref *child) {
  static const vd_layout nothing = {0};
  int error = check(cx, spawning);
  struct actor *actor = error ? NULL : slot_take(&cx->runtime->directory, &cx->slots);
  if (!actor)
    return error ? error : VD_ENOMEM;
  const vd_ref ref = ref_make(actor->slot, status_generation(actor_status(actor)) + 1);
  const vd_class *implementation = spawning->implementation;
  const vd_layout *layout = spawning->is_stub ? &nothing : &implementation->protocol->parameters;
  struct envelope *birth = NULL;
  error = equip(cx, actor, spawning, ref_generation(ref)) ? 0 : VD_ENOMEM;
  if (!error && spawning->state)
    memcpy(actor_state(actor), spawning->state, implementation->state_size);
  if (!error && implementation->builtin)
    error = vd__handle_equip(cx, actor, ref, spawning->owner);
  if (!error)
    error = envelope_create(
        &cx->heap, (struct label){.generation = ref_generation(ref), .kind = ENVELOPE_BIRTH},
        layout, spawning->parameters, &birth);
  if (!error)
    error = join_family(cx, actor, spawning, ref_generation(ref));
  if (error) {
    if (birth)
      envelope_free(&cx->heap, birth);
    vd__handle_unequip(cx, actor);
    vd__actor_dismantle(cx, actor);
    return error;
  }
  /* Before the child can run, since it may be told where to look. */
  if (child)
    *child = ref;
  launch(cx, actor, spawning, birth);
  return 0;
}

int vd__spawn(vd_ctx *cx, const struct spawning *spawning, vd_ref *child) {
  return spawn(cx, spawning, child);
}

FLATTEN int vd_spawn(vd_ctx *cx, const vd_class *implementation, const char *name,
                     const void *parameters, vd_ref *child) {
  if (call_is_mutated(cx))
    return vd__mutate(cx, &(struct order){.kind = VD_SITE_SPAWN,
                                          .implementation = implementation,
                                          .name = name,
                                          .payload = parameters,
                                          .out = child});
  if (begin_call(cx) == ANSWER_RECORDED)
    return vd__replay_spawn(cx, implementation, name, parameters, child);
  const int status =
      UNLIKELY(implementation->builtin)
          ? vd__spawn(cx,
                      &(struct spawning){.implementation = implementation,
                                         .parameters = parameters,
                                         .owner = vd_self(cx)},
                      child)
          : spawn(cx,
                  &(struct spawning){
                      .implementation = implementation, .name = name, .parameters = parameters},
                  child);
  return cue_failure(cx, CUE_SPAWN, status);
}

int vd__root_create(vd_ctx *host) {
  static const vd_protocol protocol = {.name = "host"};
  static const vd_class implementation = {.protocol = &protocol};
  struct actor *root = slot_take(&host->runtime->directory, &host->slots);
  if (!root)
    return VD_ENOMEM;
  root->implementation = &implementation;
  root->generation = ref_generation(REF_HOST);
  root->stage = STAGE_RUNNING;
  come_alive(root, root->generation);
  host->runtime->root = host->actor = root;
  return ties_of(host, root) && own_agenda(host) ? 0 : VD_ENOMEM;
}

void vd__root_destroy(vd_ctx *host) {
  if (host->actor->ties)
    vd__supervision_end(host);
  if (host->actor->agenda)
    vd__timers_end(host);
  vd__actor_dismantle(host, host->actor);
}
