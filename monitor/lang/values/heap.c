/* The memory of one instance's values: pieces cut from chunks, and a block for each large one. */
#include "monitor/lang/values/heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
  /* After the small sizes there is a class for each power of two, up to LARGEST_PIECE. */
  SMALL_CLASSES = HEAP_LARGEST_SMALL / HEAP_GRAIN,
  MEDIUM_CLASSES = 6,
  LARGEST_PIECE = HEAP_LARGEST_SMALL << MEDIUM_CLASSES,
  SPARES_SIZE = (SMALL_CLASSES + MEDIUM_CLASSES) * sizeof(struct spare *),
  SMALLEST_CHUNK = 512,
  HUGE_PAGE = 2 << 20,
  LARGEST_CHUNK = 8 * HUGE_PAGE,
};

/* Memory from malloc. */
struct block {
  struct link link;
  size_t size; /* with this header */
  _Alignas(HEAP_GRAIN) char bytes[];
};

bool vd__budget_spend(struct budget *budget, size_t size) {
  /* Relaxed, here and in vd__budget_refund: the count guards no data. */
  if (!budget ||
      atomic_fetch_add_explicit(&budget->spent, size, memory_order_relaxed) + size <= budget->limit)
    return true;
  vd__budget_refund(budget, size);
  /* Relaxed: see budget_has_refused. */
  atomic_store_explicit(&budget->has_refused, true, memory_order_relaxed);
  return false;
}

void vd__budget_refund(struct budget *budget, size_t size) {
  if (budget)
    atomic_fetch_sub_explicit(&budget->spent, size, memory_order_relaxed);
}

/* Touching new memory costs a tenth as much in huge pages, and large tables miss the TLB less. */
static struct block *allocate_huge(size_t size) {
  struct block *block = aligned_alloc(HUGE_PAGE, align_up(size, HUGE_PAGE));
  if (block)
    (void)madvise(block, size, MADV_HUGEPAGE);
  return block;
}

static struct block *add_block(struct value_heap *heap, size_t size) {
  if (size < sizeof(struct block) /* since a sum overflowed */ ||
      !vd__budget_spend(heap->budget, size))
    return NULL;
  struct block *block = size < HUGE_PAGE ? malloc(size) : allocate_huge(size);
  if (!block) {
    vd__budget_refund(heap->budget, size);
    return NULL;
  }
  block->size = size;
  list_append(&heap->blocks, &block->link);
  heap->held += size;
  return block;
}

static void free_block(struct value_heap *heap, struct block *block) {
  list_remove(&heap->blocks, &block->link);
  heap->held -= block->size;
  vd__budget_refund(heap->budget, block->size);
  free(block);
}

static size_t room_in(const struct budget *budget) {
  /* Relaxed: only a hint of what to ask for. */
  const uint64_t spent = budget ? atomic_load_explicit(&budget->spent, memory_order_relaxed) : 0;
  return budget ? budget->limit - MIN(spent, budget->limit) : SIZE_MAX;
}

/* Chunks grow with the heap, so that a small one wastes little and a large one asks rarely. */
static void *cut_piece(struct value_heap *heap, size_t size) {
  if (heap->left < size) {
    size_t wanted = MIN(MAX(heap->held / 4, SMALLEST_CHUNK), LARGEST_CHUNK);
    if (wanted > HUGE_PAGE / 8)
      wanted = align_up(wanted, HUGE_PAGE);
    const size_t needed = sizeof(struct block) + size;
    struct block *chunk = add_block(heap, MAX(MIN(wanted, room_in(heap->budget) / 2), needed));
    if (!chunk)
      return NULL;
    heap->next = chunk->bytes;
    heap->left = chunk->size - sizeof *chunk;
  }
  heap->next += size;
  heap->left -= size;
  return heap->next - size;
}

static size_t rounded(size_t size) {
  return size <= HEAP_LARGEST_SMALL ? align_up(size, HEAP_GRAIN)
                                    : (size_t)2 << (63 - __builtin_clzll(size - 1));
}

static struct spare **spares_for(const struct value_heap *heap, size_t size) {
  if (size <= HEAP_LARGEST_SMALL)
    return &heap->spares[(size - 1) / HEAP_GRAIN];
  return &heap->spares[SMALL_CLASSES + __builtin_ctzll(rounded(size) / HEAP_LARGEST_SMALL) - 1];
}

void *vd__heap_take(struct value_heap *heap, size_t size) {
  if (heap->arena)
    return vd__arena_allocate(heap->arena, size);
  if (size > LARGEST_PIECE) {
    struct block *block = add_block(heap, sizeof *block + size);
    return block ? block->bytes : NULL;
  }
  if (!heap->spares) {
    heap->spares = cut_piece(heap, align_up(SPARES_SIZE, HEAP_GRAIN));
    if (!heap->spares)
      return NULL;
    memset(heap->spares, 0, SPARES_SIZE);
  }
  struct spare **spares = spares_for(heap, size);
  return *spares ? take_spare(spares, size) : cut_piece(heap, rounded(size));
}

void vd__heap_give(struct value_heap *heap, void *memory, size_t size) {
  if (heap->arena)
    return;
  if (size > LARGEST_PIECE)
    free_block(heap, CONTAINER_OF(memory, struct block, bytes));
  else
    give_spare(spares_for(heap, size), memory, size);
}

void vd__heap_free(struct value_heap *heap) {
  LIST_FOR_EACH_REMOVING (struct block, block, &heap->blocks, link)
    free(block);
  vd__budget_refund(heap->budget, heap->held);
  *heap = (struct value_heap){0};
}
