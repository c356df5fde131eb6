/* A lock for sections that last nanoseconds. */
#ifndef BASE_SPINLOCK_H
#define BASE_SPINLOCK_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/macros.h"

/* All zeroes is unlocked. */
struct spinlock {
  atomic_bool held;
};

/* One step of waiting for another thread: a pause at first, and later the rest of the time slice,
 * since that thread may need this core. `attempts` starts at 0. */
void vd__back_off(unsigned *attempts);

void vd__spin_lock_contended(struct spinlock *lock);

static inline void cpu_relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

static inline bool spin_try_lock(struct spinlock *lock) {
  /* Acquire: pairs with spin_unlock. */
  return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static inline void spin_lock(struct spinlock *lock) {
  if (UNLIKELY(!spin_try_lock(lock)))
    vd__spin_lock_contended(lock);
}

static inline void spin_unlock(struct spinlock *lock) {
  /* Release: pairs with spin_try_lock. */
  atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
