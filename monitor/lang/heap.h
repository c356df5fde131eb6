/* The memory of one instance's values. What is given back is kept for reuse, so a state that has
 * stopped growing never calls malloc. Not thread-safe. */
#ifndef MONITOR_LANG_HEAP_H
#define MONITOR_LANG_HEAP_H

#include <stdint.h>

#include "base/arena.h"
#include "monitor/note.h"

/* The event that opened an obligation. */
struct opening {
  struct opening *next; /* in a ring of those for the same entry */
  uint64_t sequence;    /* orders the openings of one heap */
  bool has_note;        /* false for what a whole-run spec starts with */
  struct note note;
};

/* All zeroes is an empty heap. */
struct value_heap {
  struct spare **spares; /* a list for each size; NULL until something is given back */
  struct arena *arena;   /* only for constants, which last as long as it does */
  uint64_t opening_count;
};

/* Uninitialised memory, or NULL. */
void *vd__heap_take(struct value_heap *heap, size_t size);

/* `size` is what was asked for. */
void vd__heap_give(struct value_heap *heap, void *memory, size_t size);

/* Frees the spare memory. Everything must have been given back. */
void vd__heap_free(struct value_heap *heap);

/* A ring of openings is known by its newest, and NULL is the empty ring. Those that return false
 * ran out of memory, and leave a valid ring. `event` may be NULL. */
bool vd__ring_open(struct value_heap *heap, struct opening **ring, const struct event *event);
void vd__ring_close_oldest(struct value_heap *heap, struct opening **ring);
void vd__ring_close_all(struct value_heap *heap, struct opening **ring);

/* Replaces a ring that belongs to another with a copy. */
bool vd__ring_detach(struct value_heap *heap, struct opening **ring);

/* The opening after `previous`, the oldest after NULL, and NULL after the newest. */
static inline const struct opening *ring_next(const struct opening *ring,
                                              const struct opening *previous) {
  if (previous == ring)
    return NULL;
  return previous ? previous->next : ring->next;
}

#endif
