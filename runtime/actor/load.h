/* An actor's load: how many letters wait for it, and what those that are not disabled weigh. The
 * two numbers share a word, so that one addition counts a letter. A letter that finds its target
 * idle is about to be taken, and is counted only if it has to wait after all. */
#ifndef RUNTIME_ACTOR_LOAD_H
#define RUNTIME_ACTOR_LOAD_H

#include "runtime/actor/actor.h"

#define LOAD_OF_A_LETTER (UINT64_C(1) << 32)

static inline uint32_t load_letters(uint64_t load) {
  return (uint32_t)(load >> 32);
}

static inline uint32_t load_weight(uint64_t load) {
  return (uint32_t)load;
}

static inline uint64_t letter_load(const struct envelope *letter) {
  return LOAD_OF_A_LETTER + (letter->has_place ? 0 : letter->weight);
}

static inline uint64_t actor_taken(const struct actor *actor) {
  /* Acquire: pairs with actor_unload, so that what is then read of `entered` is no less. */
  return atomic_load_explicit(&actor->taken, memory_order_acquire);
}

static inline uint64_t actor_load(const struct actor *actor) {
  const uint64_t taken = actor_taken(actor);
  /* Relaxed: a count, which guards no data. */
  return atomic_load_explicit(&actor->entered, memory_order_relaxed) - taken;
}

/* Adds load that is about to enter the mailbox. So if this makes the actor crowded, its owner has a
 * turn to come, and will see that. */
static inline void actor_load_up(struct actor *actor, uint64_t load, uint32_t mark) {
  const uint64_t taken = actor_taken(actor);
  /* Relaxed: see actor_load. */
  const uint64_t entered = atomic_fetch_add_explicit(&actor->entered, load, memory_order_relaxed);
  if (LIKELY(load_weight(entered + load - taken) < mark))
    return;
  const unsigned relevant = STATUS_ALIVE | STATUS_CLOSED | STATUS_CROWDED;
  uint64_t status = actor_status(actor);
  while ((status & relevant) == STATUS_ALIVE &&
         !actor_try_change_status(actor, &status, status | STATUS_CROWDED))
    continue;
}

static inline void letter_count(struct actor *target, struct envelope *letter, uint32_t mark) {
  letter->is_counted = true;
  actor_load_up(target, letter_load(letter), mark);
}

/* These two are for the owner. */

static inline void actor_unload(struct actor *actor, uint64_t load) {
  /* Release: pairs with actor_taken. */
  atomic_store_explicit(&actor->taken, actor_taken(actor) + load, memory_order_release);
}

static inline void letter_uncount(struct actor *target, const struct envelope *letter) {
  if (UNLIKELY(letter->is_counted))
    actor_unload(target, letter_load(letter));
}

#endif
