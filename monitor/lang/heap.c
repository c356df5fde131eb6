/* The memory of one instance's values. */
#include "monitor/lang/heap.h"

#include <stdlib.h>

/* Class 0 is for openings, which are many and would fit a power of two badly. Class n is for
 * SMALLEST << (n - 1) bytes. Anything larger goes straight back to the system. */
enum { OPENING_CLASS = 0, CLASS_COUNT = 22, SMALLEST_LOG = 5, SMALLEST = 1 << SMALLEST_LOG };

struct spare {
  struct spare *next;
};

static unsigned class_of(size_t size) {
  if (size == sizeof(struct opening))
    return OPENING_CLASS;
  const unsigned log = 64 - (unsigned)__builtin_clzll((size - 1) | (SMALLEST - 1));
  return log - SMALLEST_LOG + 1;
}

void *vd__heap_take(struct value_heap *heap, size_t size) {
  const unsigned size_class = class_of(size);
  struct spare *spare = heap->spares && size_class < CLASS_COUNT ? heap->spares[size_class] : NULL;
  if (LIKELY(spare)) {
    heap->spares[size_class] = spare->next;
    return spare;
  }
  if (heap->arena)
    return vd__arena_allocate(heap->arena, size);
  const bool is_exact = size_class == OPENING_CLASS || size_class >= CLASS_COUNT;
  return malloc(is_exact ? size : (size_t)SMALLEST << (size_class - 1));
}

void vd__heap_give(struct value_heap *heap, void *memory, size_t size) {
  const unsigned size_class = class_of(size);
  if (UNLIKELY(!heap->spares)) {
    if (heap->arena)
      return;
    heap->spares = calloc(CLASS_COUNT, sizeof(struct spare *));
  }
  if (UNLIKELY(!heap->spares || size_class >= CLASS_COUNT)) {
    free(memory);
    return;
  }
  struct spare *spare = memory;
  spare->next = heap->spares[size_class];
  heap->spares[size_class] = spare;
}

void vd__heap_free(struct value_heap *heap) {
  for (unsigned size_class = 0; heap->spares && size_class < CLASS_COUNT; size_class++)
    for (struct spare *spare = heap->spares[size_class], *next; spare; spare = next) {
      next = spare->next;
      free(spare);
    }
  free(heap->spares);
  heap->spares = NULL;
}

static void link_newest(struct opening **ring, struct opening *opening) {
  opening->next = *ring ? (*ring)->next : opening;
  if (*ring)
    (*ring)->next = opening;
  *ring = opening;
}

bool vd__ring_open(struct value_heap *heap, struct opening **ring, const struct event *event) {
  struct opening *opening = vd__heap_take(heap, sizeof *opening);
  if (!opening)
    return false;
  opening->sequence = heap->opening_count++;
  opening->has_note = event != NULL;
  if (event)
    vd__note_take(&opening->note, event);
  link_newest(ring, opening);
  return true;
}

void vd__ring_close_oldest(struct value_heap *heap, struct opening **ring) {
  struct opening *oldest = (*ring)->next;
  (*ring)->next = oldest->next;
  if (oldest == *ring)
    *ring = NULL;
  vd__heap_give(heap, oldest, sizeof *oldest);
}

void vd__ring_close_all(struct value_heap *heap, struct opening **ring) {
  while (*ring)
    vd__ring_close_oldest(heap, ring);
}

bool vd__ring_detach(struct value_heap *heap, struct opening **ring) {
  const struct opening *original = *ring;
  *ring = NULL;
  for (const struct opening *opening = NULL; (opening = ring_next(original, opening));) {
    struct opening *copy = vd__heap_take(heap, sizeof *copy);
    if (!copy)
      return false;
    *copy = *opening;
    link_newest(ring, copy);
  }
  return true;
}
