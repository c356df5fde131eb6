/* A lock for sections that last nanoseconds. */
#include "base/spinlock.h"

#include <sched.h>

enum { PAUSES_BEFORE_YIELDING = 128 };

void vd__back_off(unsigned *attempts) {
  if (++*attempts < PAUSES_BEFORE_YIELDING)
    cpu_relax();
  else
    sched_yield();
}

void vd__spin_lock_contended(struct spinlock *lock) {
  unsigned attempts = 0;
  /* Relaxed: only a hint to try again, and spin_try_lock does the acquiring. */
  while (atomic_load_explicit(&lock->held, memory_order_relaxed) || !spin_try_lock(lock))
    vd__back_off(&attempts);
}
