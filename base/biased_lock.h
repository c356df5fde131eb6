/* A lock that one thread, its owner, takes very often, and that others only try.
 *
 * Each side says that it wants the lock, makes a fence, and looks at the other. A fence costs as
 * much as the exchange of a spinlock, but an owner that is about to make an exchange of its own can
 * let that serve, and so locks for nothing. */
#ifndef BASE_BIASED_LOCK_H
#define BASE_BIASED_LOCK_H

#include "base/fence.h"
#include "base/spinlock.h"

/* All zeroes is unlocked. */
struct biased_lock {
  atomic_bool has_owner;
  atomic_bool has_visitor;
};

/* These five are for the owner. A visitor never waits, so the owner does not wait long. */

static inline void biased_await_visitor(const struct biased_lock *lock) {
  /* Sequentially consistent: pairs with biased_try_visit, and acquires biased_leave. */
  for (unsigned attempts = 0;
       UNLIKELY(atomic_load_explicit(&lock->has_visitor, memory_order_seq_cst));)
    vd__back_off(&attempts);
}

static inline void biased_lock(struct biased_lock *lock) {
  /* Sequentially consistent: pairs with biased_try_visit. */
  atomic_store_explicit(&lock->has_owner, true, memory_order_seq_cst);
  biased_await_visitor(lock);
}

/* The same in two halves, with a sequentially consistent exchange of any variable between them. */
static inline void biased_begin_locking(struct biased_lock *lock) {
  /* Relaxed: the fence in biased_end_locking shows it to biased_try_visit. */
  atomic_store_explicit(&lock->has_owner, true, memory_order_relaxed);
  fence_lightly();
}

static inline void biased_end_locking(const struct biased_lock *lock) {
  fence_after_exchange();
  biased_await_visitor(lock);
}

/* It may follow the first half alone. */
static inline void biased_unlock(struct biased_lock *lock) {
  /* Release: pairs with biased_try_visit. */
  atomic_store_explicit(&lock->has_owner, false, memory_order_release);
}

/* These two are for the others. */

static inline void biased_leave(struct biased_lock *lock) {
  /* Release: pairs with biased_await_visitor, and with the next biased_try_visit. */
  atomic_store_explicit(&lock->has_visitor, false, memory_order_release);
}

static inline bool biased_try_visit(struct biased_lock *lock) {
  /* Sequentially consistent, both: with the owner's two, one side sees the other. */
  if (atomic_exchange_explicit(&lock->has_visitor, true, memory_order_seq_cst))
    return false;
  if (!atomic_load_explicit(&lock->has_owner, memory_order_seq_cst))
    return true;
  biased_leave(lock);
  return false;
}

#endif
