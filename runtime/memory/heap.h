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

enum { BLOCK_GRAIN = 16, SIZE_CLASS_COUNT = 33, MAGAZINE_BLOCKS = 255 };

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

struct magazine {
  size_t count;
  void *blocks[MAGAZINE_BLOCKS];
};

/* One thread's access to a heap. Set `heap`, and zero the rest. */
struct heap_cache {
  struct heap *heap;
  size_t large_bytes_freed; /* since it last asked for a trim */
  struct magazine magazines[SIZE_CLASS_COUNT];
};

bool vd__heap_refill(struct heap_cache *cache, size_class grains);
void vd__heap_spill(struct heap_cache *cache, size_class grains);
void vd__heap_free_large(struct heap_cache *cache, void *block);

/* Hands back all of a cache's blocks, so that they keep no page from being trimmed. */
void vd__heap_flush(struct heap_cache *cache);

/* `size` is not 0. */
static inline size_class size_class_of(size_t size) {
  return size <= LARGEST_BLOCK ? (size_class)((size + BLOCK_GRAIN - 1) / BLOCK_GRAIN)
                               : SIZE_CLASS_MALLOC;
}

/* From a magazine that is not empty. */
static inline void *magazine_take(struct magazine *magazine) {
  return magazine->blocks[--magazine->count];
}

/* Uninitialised memory with malloc's alignment, or NULL. */
static inline void *heap_allocate(struct heap_cache *cache, size_t size) {
  const size_class grains = size_class_of(size);
  if (UNLIKELY(grains == SIZE_CLASS_MALLOC))
    return malloc(size);
  struct magazine *magazine = &cache->magazines[grains];
  if (UNLIKELY(magazine->count == 0) && !vd__heap_refill(cache, grains))
    return NULL;
  return magazine_take(magazine);
}

/* `grains` is the class of the size that was asked for, through any cache of the same heap. */
static inline void heap_free(struct heap_cache *cache, void *block, size_class grains) {
  if (UNLIKELY(grains == SIZE_CLASS_MALLOC)) {
    vd__heap_free_large(cache, block);
    return;
  }
  struct magazine *magazine = &cache->magazines[grains];
  if (UNLIKELY(magazine->count == MAGAZINE_BLOCKS))
    vd__heap_spill(cache, grains);
  magazine->blocks[magazine->count++] = block;
}

#endif
