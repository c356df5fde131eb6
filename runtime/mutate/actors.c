/* The references that mutants use in place of the program's. */
#include "runtime/actor/ties.h"
#include "runtime/mutate/internal.h"

/* The next in a walk of the family tree, which begins again after its last. Siblings stand in the
 * order of their births, which depends on their parent's history and not on the schedule. */
static const struct actor *next_in_family(const struct actor *actor) {
  if (actor->ties && actor->ties->children.first)
    return CONTAINER_OF(actor->ties->children.first, struct actor, sibling);
  while (actor->parent && !actor->sibling.next)
    actor = actor->parent;
  return actor->parent ? CONTAINER_OF(actor->sibling.next, struct actor, sibling) : actor;
}

static bool can_stand_in(const vd_ctx *cx, const struct actor *actor,
                         const struct protocol *protocol) {
  const struct protocol *own = observed_protocol(cx, actor->implementation->protocol);
  return own && vd__protocol_is(own, protocol) &&
         !(actor_status(actor) & (STATUS_STOPPING | STATUS_CLOSED));
}

/* The sender itself comes last, since a call to it fails whatever the specs say. */
vd_ref vd__other_actor(const vd_ctx *cx, vd_ref original, const struct protocol *protocol) {
  const struct actor *start = directory_find(&cx->runtime->directory, original);
  if (!start || !status_is_of(actor_status(start), original))
    start = cx->runtime->root;
  vd_ref last_resort = {0};
  for (const struct actor *each = next_in_family(start); each != start;
       each = next_in_family(each)) {
    if (!can_stand_in(cx, each, protocol))
      continue;
    if (each != cx->actor)
      return actor_ref(each);
    last_resort = actor_ref(each);
  }
  return last_resort;
}

/* Like the driver, it never returns the slot. */
vd_ref vd__dead_reference(vd_ctx *cx) {
  struct actor *vacant = slot_take(&cx->runtime->directory, &cx->slots);
  if (!vacant)
    vd__mutation_run_out();
  const uint32_t generation = status_generation(actor_status(vacant)) + 1;
  /* Release: pairs with actor_status. This is what an actor leaves when it has stopped. */
  atomic_store_explicit(&vacant->status, (uint64_t)generation << 32 | STATUS_CLOSED,
                        memory_order_release);
  return ref_make(vacant->slot, generation);
}
