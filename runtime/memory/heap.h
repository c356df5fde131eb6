/* The allocator for messages, calls and actors' state.
 *
 * Each thread keeps a stack of free blocks for each size, and trades them in batches with shared
 * slabs. A block has no owner, so one that is freed on another thread costs nothing extra. */
#ifndef RUNTIME_MEMORY_HEAP_H
#define RUNTIME_MEMORY_HEAP_H

#include <stdalign.h>
#include <stdlib.h>

#include "base/list.h"
#include "base/spinlock.h"
#include "runtime/memory/pages.h"

enum { BLOCK_GRAIN = 16, SIZE_CLASS_COUNT = 33, MAGAZINE_PLACES = 256 };

/* AddressSanitizer can only watch the blocks that come from malloc. */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_BLOCK = 0 };
#else
enum { LARGEST_BLOCK = (SIZE_CLASS_COUNT - 1) * BLOCK_GRAIN };
#endif

/* A block's size in grains, or SIZE_CLASS_MALLOC. */
typedef uint8_t size_class;
enum { SIZE_CLASS_MALLOC = 0 };

struct shelf {
  alignas(CACHE_LINE) struct spinlock lock;
  struct list slabs; /* those with a free block */
};

struct heap {
  struct shelf shelves[SIZE_CLASS_COUNT];
  struct page_pool pages;
};

/* A stack of free blocks. It is aligned to its size, so that a pointer to its top tells whether it
 * is empty or full. Its last place is never used. */
struct magazine {
  alignas(MAGAZINE_PLACES * sizeof(void *)) void *blocks[MAGAZINE_PLACES];
};

/* One thread's access to a heap. */
struct heap_cache {
  void **tops[SIZE_CLASS_COUNT]; /* the first free place in each magazine */
  struct heap *heap;
  size_t large_bytes_freed; /* since it last asked for a trim */
  struct magazine *magazines;
};

/* `cache` is zeroed. `magazines` has one for each size class, and outlives it. */
void vd__heap_cache_init(struct heap_cache *cache, struct heap *heap, struct magazine *magazines);

bool vd__heap_refill(struct heap_cache *cache, size_class grains);

/* For a block whose magazine is full, as that of SIZE_CLASS_MALLOC always is. */
void vd__heap_free_surplus(struct heap_cache *cache, void *block, size_class grains);

/* Hands back all of a cache's blocks, so that they keep no page from being trimmed. */
void vd__heap_flush(struct heap_cache *cache);

/* `size` is not 0. */
static inline size_class size_class_of(size_t size) {
  return size <= LARGEST_BLOCK ? (size_class)((size + BLOCK_GRAIN - 1) / BLOCK_GRAIN)
                               : SIZE_CLASS_MALLOC;
}

static inline bool is_magazine_start(void *const *place) {
  return (uintptr_t)place % sizeof(struct magazine) == 0;
}

static inline bool heap_has_block(const struct heap_cache *cache, size_class grains) {
  return LIKELY(grains != SIZE_CLASS_MALLOC && !is_magazine_start(cache->tops[grains]));
}

/* After heap_has_block. */
static inline void *heap_take_block(struct heap_cache *cache, size_class grains) {
  return *--cache->tops[grains];
}

/* Uninitialised memory with malloc's alignment, or NULL. */
static inline void *heap_allocate(struct heap_cache *cache, size_t size) {
  const size_class grains = size_class_of(size);
  if (UNLIKELY(grains == SIZE_CLASS_MALLOC))
    return malloc(size);
  if (UNLIKELY(!heap_has_block(cache, grains)) && !vd__heap_refill(cache, grains))
    return NULL;
  return heap_take_block(cache, grains);
}

/* `grains` is the class of the size that was asked for, through any cache of the same heap. */
static inline void heap_free(struct heap_cache *cache, void *block, size_class grains) {
  void **top = cache->tops[grains];
  if (UNLIKELY(is_magazine_start(top + 1))) {
    vd__heap_free_surplus(cache, block, grains);
    return;
  }
  *top = block;
  cache->tops[grains] = top + 1;
}

#endif
