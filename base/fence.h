/* Fences that cost less than a full one.
 *
 * If one thread stores, makes the light fence and loads, and another stores, makes the heavy fence
 * and loads, then at least one sees the other's store. That suits a thread that passes its own very
 * often, and one that seldom does. */
#ifndef BASE_FENCE_H
#define BASE_FENCE_H

#include <stdatomic.h>
#include <stdbool.h>

/* False if the system has no heavy fence, and then neither may be relied on. It takes some
 * milliseconds if this is the first call and the process has other threads. */
bool vd__fences_enable(void);

static inline void fence_lightly(void) {
  /* Only the compiler's order: something else supplies the processor's. */
  atomic_signal_fence(memory_order_seq_cst);
}

/* Interrupts each processor that is running a thread of the process. */
void vd__fence_heavily(void);

/* A full fence, for a thread that has just made a sequentially consistent exchange, or tried one.
 * On x86 that was a full fence already, which compilers do not use. */
static inline void fence_after_exchange(void) {
#if defined(__x86_64__)
  fence_lightly();
#else
  atomic_thread_fence(memory_order_seq_cst);
#endif
}

#endif
