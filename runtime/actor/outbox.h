/* Consecutive sends to one target, gathered so that they enter its mailbox in one step.
 *
 * Causal order holds because the worker flushes before anything else leaves the running actor, and
 * before that actor can run elsewhere. During a long turn another worker flushes in its stead. */
#ifndef RUNTIME_ACTOR_OUTBOX_H
#define RUNTIME_ACTOR_OUTBOX_H

#include "runtime/actor/load.h"

enum { OUTBOX_LETTERS = 60 }; /* as many one-word payloads as a bundle holds */

/* Set `mark`, and zero the rest. */
struct outbox {
  uint32_t mark;        /* the weight that makes a target crowded */
  vd_ref to;            /* of the last send, or null; only its own worker reads it */
  struct actor *target; /* changes only while `count` is 0 */
  _Atomic(size_t) count;
  struct spinlock lock; /* held to post letters */
  size_t posted;        /* under the lock: this many are already in the mailbox */
  struct envelope *letters[OUTBOX_LETTERS];
};

/* These return the target if the caller now owns it and must schedule it, and otherwise NULL. */

/* For the outbox's own worker: posts the letters and empties it. */
struct actor *vd__outbox_flush(struct outbox *outbox, struct heap_cache *cache);

/* For another worker: posts the letters so far. */
struct actor *vd__outbox_relieve(struct outbox *outbox, struct heap_cache *cache);

static inline size_t outbox_count(const struct outbox *outbox) {
  /* Acquire: pairs with outbox_add, so that the letters and the target can be read. */
  return atomic_load_explicit(&outbox->count, memory_order_acquire);
}

/* For its own worker. True if it is now full, and must be flushed. */
static inline bool outbox_add(struct outbox *outbox, struct envelope *letter) {
  const size_t count = outbox_count(outbox);
  outbox->letters[count] = letter;
  /* Release: pairs with outbox_count. */
  atomic_store_explicit(&outbox->count, count + 1, memory_order_release);
  return count + 1 == OUTBOX_LETTERS;
}

#endif
