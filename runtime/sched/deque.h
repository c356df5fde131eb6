/* A worker's queue of tasks. The owner pushes without the worker's lock, and taking, from either
 * end, needs it. */
#ifndef RUNTIME_SCHED_DEQUE_H
#define RUNTIME_SCHED_DEQUE_H

#include <stddef.h>
#include <stdint.h>

#include "base/biased_lock.h"

/* Something that can run. It is in at most one queue at a time. */
struct task {
  struct task *next; /* in the scheduler's shared queue */
};

/* All zeroes is an empty deque. Tasks are numbered as they are pushed, and those from `oldest` up
 * to `end` are present. */
struct deque {
  _Atomic(uint64_t) oldest; /* changes under the lock */
  _Atomic(uint64_t) end;    /* only the owner changes it */
  struct task **ring;       /* only the owner replaces it, under the lock */
  size_t capacity;          /* a power of two, or 0 */
};

/* For the owner, which does not hold `lock`. The second frees the memory of an empty deque if it
 * has more than `capacity`. */
bool vd__deque_grow(struct deque *deque, struct biased_lock *lock);
void vd__deque_shrink(struct deque *deque, struct biased_lock *lock, size_t capacity);

/* For thieves, with the lock held: takes the older half of the tasks numbered below `before`, and
 * at most `room`. Returns how many. */
size_t vd__deque_steal(struct deque *deque, uint64_t before, struct task **loot, size_t room);

static inline uint64_t deque_oldest(const struct deque *deque) {
  /* Acquire: pairs with deque_advance, so that a taken task's place is free to be overwritten. */
  return atomic_load_explicit(&deque->oldest, memory_order_acquire);
}

static inline uint64_t deque_end(const struct deque *deque) {
  /* Acquire: pairs with deque_set_end, so that the tasks before it can be read. */
  return atomic_load_explicit(&deque->end, memory_order_acquire);
}

static inline void deque_advance(struct deque *deque, uint64_t oldest) {
  /* Release: pairs with deque_oldest. */
  atomic_store_explicit(&deque->oldest, oldest, memory_order_release);
}

static inline void deque_set_end(struct deque *deque, uint64_t end) {
  /* Release: pairs with deque_end. */
  atomic_store_explicit(&deque->end, end, memory_order_release);
}

/* For the owner. Thieves may have made it less by now. */
static inline uint64_t deque_length(const struct deque *deque) {
  return deque_end(deque) - deque_oldest(deque);
}

static inline bool deque_is_empty(const struct deque *deque) {
  return deque_oldest(deque) >= deque_end(deque);
}

/* For the owner, which does not hold `lock`. False if memory ran out. */
static inline bool deque_push(struct deque *deque, struct biased_lock *lock, struct task *task) {
  const uint64_t end = deque_end(deque);
  if (UNLIKELY(end - deque_oldest(deque) == deque->capacity) && !vd__deque_grow(deque, lock))
    return false;
  deque->ring[end & (deque->capacity - 1)] = task;
  deque_set_end(deque, end + 1);
  return true;
}

enum deque_side { DEQUE_OLDEST, DEQUE_NEWEST };

/* For the owner, with the lock held. NULL if it is empty. */
static inline struct task *deque_take(struct deque *deque, enum deque_side side) {
  const uint64_t oldest = deque_oldest(deque);
  const uint64_t end = deque_end(deque);
  if (oldest >= end)
    return NULL;
  if (side == DEQUE_OLDEST)
    deque_advance(deque, oldest + 1);
  else
    deque_set_end(deque, end - 1);
  return deque->ring[(side == DEQUE_OLDEST ? oldest : end - 1) & (deque->capacity - 1)];
}

#endif
