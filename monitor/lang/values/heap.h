/* The memory of one instance's values. What is given back is kept for reuse, so a state that has
 * stopped growing never calls malloc, and all of it is freed at once. Not thread-safe. */
#ifndef MONITOR_LANG_VALUES_HEAP_H
#define MONITOR_LANG_VALUES_HEAP_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/list.h"
#include "base/macros.h"
#include "base/poison.h"

/* Caps what some heaps hold between them. Any thread may use it. */
struct budget {
  uint64_t limit;
  _Atomic(uint64_t) spent;
  atomic_bool has_refused;
};

struct spare {
  struct spare *next;
};

/* All zeroes is an empty heap with no limit. */
struct value_heap {
  struct spare **spares; /* a list for each size; NULL until something is taken */
  char *next;            /* what is left of the newest chunk */
  size_t left;
  size_t held; /* in all its blocks */
  struct list blocks;
  struct budget *budget; /* or NULL */
  struct arena *arena;   /* only for constants, which last as long as it does */
};

/* Small sizes are rounded up to a multiple of HEAP_GRAIN. */
enum { HEAP_GRAIN = 16, HEAP_LARGEST_SMALL = 256 };

/* False, with nothing spent, if that would pass the limit. NULL is a budget with none. */
bool vd__budget_spend(struct budget *budget, size_t size);
void vd__budget_refund(struct budget *budget, size_t size);

static inline bool budget_has_refused(const struct budget *budget) {
  /* Relaxed: it only chooses the words of a report. */
  return atomic_load_explicit(&budget->has_refused, memory_order_relaxed);
}

void *vd__heap_take(struct value_heap *heap, size_t size);
void vd__heap_give(struct value_heap *heap, void *memory, size_t size);

/* Frees all that was ever taken. */
void vd__heap_free(struct value_heap *heap);

static inline void *take_spare(struct spare **list, size_t size) {
  struct spare *spare = *list;
  ASAN_UNPOISON_MEMORY_REGION(spare, MAX(size, sizeof *spare));
  *list = spare->next;
  return spare;
}

static inline void give_spare(struct spare **list, void *memory, size_t size) {
  struct spare *spare = memory;
  spare->next = *list;
  *list = spare;
  ASAN_POISON_MEMORY_REGION(spare, size);
}

/* Uninitialised memory, or NULL. `size` is at least a pointer's. */
static inline void *heap_take(struct value_heap *heap, size_t size) {
  const size_t size_class = (size - 1) / HEAP_GRAIN;
  if (LIKELY(size <= HEAP_LARGEST_SMALL && heap->spares && heap->spares[size_class]))
    return take_spare(&heap->spares[size_class], size);
  return vd__heap_take(heap, size);
}

/* `size` is what was asked for. */
static inline void heap_give(struct value_heap *heap, void *memory, size_t size) {
  if (LIKELY(size <= HEAP_LARGEST_SMALL && heap->spares))
    give_spare(&heap->spares[(size - 1) / HEAP_GRAIN], memory, size);
  else
    vd__heap_give(heap, memory, size);
}

#endif
