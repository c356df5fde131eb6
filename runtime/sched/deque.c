/* A worker's queue of tasks: resizing and stealing. */
#include "runtime/sched/deque.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

static void replace_ring(struct deque *deque, struct biased_lock *lock, struct task **ring,
                         size_t capacity) {
  struct task **old = deque->ring;
  biased_lock(lock);
  deque->ring = ring;
  deque->capacity = capacity;
  biased_unlock(lock);
  free(old);
}

bool vd__deque_grow(struct deque *deque, struct biased_lock *lock) {
  const size_t capacity = deque->capacity ? deque->capacity * 2 : FIRST_CAPACITY;
  struct task **ring = reallocarray(NULL, capacity, sizeof(struct task *));
  if (!ring)
    return false;
  for (uint64_t i = deque_oldest(deque), end = deque_end(deque); i < end; i++)
    ring[i & (capacity - 1)] = deque->ring[i & (deque->capacity - 1)];
  replace_ring(deque, lock, ring, capacity);
  return true;
}

void vd__deque_shrink(struct deque *deque, struct biased_lock *lock, size_t capacity) {
  if (deque->capacity > capacity)
    replace_ring(deque, lock, NULL, 0);
}

size_t vd__deque_steal(struct deque *deque, uint64_t before, struct task **loot, size_t room) {
  const uint64_t oldest = deque_oldest(deque);
  const uint64_t end = deque_end(deque);
  const uint64_t limit = MIN(before, end);
  const size_t count = limit > oldest ? MIN((limit - oldest + 1) / 2, room) : 0;
  for (size_t i = 0; i < count; i++)
    loot[i] = deque->ring[(oldest + i) & (deque->capacity - 1)];
  deque_advance(deque, oldest + count);
  return count;
}
