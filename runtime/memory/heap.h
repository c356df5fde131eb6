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
#include "runtime/memory/large.h"
#include "runtime/memory/pages.h"

enum { BLOCK_GRAIN = 16, SIZE_CLASS_COUNT = 33, MAGAZINE_PLACES = 256 };

/* AddressSanitizer can only watch the blocks that come from malloc. Under it, a magazine has at
 * most the one that heap_stock got from there. */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_BLOCK = 0, LARGEST_KEPT = 0 };
#else
enum { LARGEST_BLOCK = (SIZE_CLASS_COUNT - 1) * BLOCK_GRAIN, LARGEST_KEPT = 1 << LARGE_HIGH_BITS };
#endif

/* A block's size in grains; or SIZE_CLASS_COUNT more than its size in large.h; or, for one that
 * goes straight back to malloc, SIZE_CLASS_MALLOC. */
typedef uint8_t size_class;
enum { SIZE_CLASS_MALLOC = 0, ALL_SIZE_CLASSES = SIZE_CLASS_COUNT + LARGE_SIZE_COUNT };

_Static_assert((SIZE_CLASS_COUNT - 1) * BLOCK_GRAIN == 1 << LARGE_LOW_BITS &&
                   ALL_SIZE_CLASSES <= UINT8_MAX,
               "the large sizes follow on from the slabs'");

struct shelf {
  alignas(CACHE_LINE) struct spinlock lock;
  struct list slabs; /* those with a free block */
};

enum { SHELF_SETS = 16 };

struct heap {
  /* Caches take the sets in turn, so threads meet at a lock only when blocks pass between them. */
  struct shelf shelves[SHELF_SETS][SIZE_CLASS_COUNT];
  size_t cache_count;
  struct large_store large;
  struct page_pool pages;
};

/* A stack of free blocks. It is aligned to its size, so that a pointer to its top tells whether it
 * is empty or full. Its last place is never used. */
struct magazine {
  alignas(MAGAZINE_PLACES * sizeof(void *)) void *blocks[MAGAZINE_PLACES];
};

/* One thread's access to a heap. */
struct heap_cache {
  /* The first free place in each magazine. The classes with no slab share one that is always full.
   */
  void **tops[ALL_SIZE_CLASSES];
  struct heap *heap;
  struct shelf *shelves; /* that it takes blocks from */
  struct magazine *magazines;
  struct large_cache large;
};

/* `cache` is zeroed. `magazines` has one for each size class, and outlives it. Not for two threads
 * at once. */
void vd__heap_cache_init(struct heap_cache *cache, struct heap *heap, struct magazine *magazines);

bool vd__heap_refill(struct heap_cache *cache, size_class grains);

void *vd__heap_allocate_large(struct heap_cache *cache, size_t size);

/* For a block whose magazine is full. */
void vd__heap_free_surplus(struct heap_cache *cache, void *block, size_class grains);

/* Hands back all of a cache's blocks, so that they keep no page from being trimmed. */
void vd__heap_flush(struct heap_cache *cache);

/* The same for a heap that is about to be destroyed, so that its slabs' blocks need not be touched.
 */
void vd__heap_abandon(struct heap_cache *cache);

/* Says that much has been freed straight to malloc, so that the next trim reaches that too. */
void vd__heap_note_burst(struct heap *heap);

/* Gives the system back what has gone unused for a while, once page_pool_trim_due has come. */
void vd__heap_trim(struct heap *heap, instant now);

/* With every cache flushed. */
void vd__heap_destroy(struct heap *heap);

static inline size_class grains_in(size_t size) {
  return (size_class)((size + BLOCK_GRAIN - 1) / BLOCK_GRAIN);
}

/* `size` is not 0. */
static inline size_class size_class_of(size_t size) {
  if (LIKELY(size <= LARGEST_BLOCK))
    return grains_in(size);
  return size <= LARGEST_KEPT ? (size_class)(SIZE_CLASS_COUNT + large_size_of(size))
                              : SIZE_CLASS_MALLOC;
}

static inline bool is_magazine_start(void *const *place) {
  return (uintptr_t)place % sizeof(struct magazine) == 0;
}

/* These three are for a size up to 2^LARGE_LOW_BITS, in a short cut that must not fail or call. */

static inline bool heap_has_block(const struct heap_cache *cache, size_t size) {
  return LIKELY(!is_magazine_start(cache->tops[grains_in(size)]));
}

/* Makes heap_has_block true, if it can. */
static inline void heap_stock(struct heap_cache *cache, size_t size) {
  if (!heap_has_block(cache, size))
    (void)vd__heap_refill(cache, grains_in(size));
}

/* After heap_has_block. */
static inline void *heap_take_block(struct heap_cache *cache, size_t size) {
  return *--cache->tops[grains_in(size)];
}

/* Uninitialised memory with malloc's alignment, or NULL. */
static inline void *heap_allocate(struct heap_cache *cache, size_t size) {
  if (UNLIKELY(size > LARGEST_BLOCK))
    return vd__heap_allocate_large(cache, size);
  if (UNLIKELY(!heap_has_block(cache, size)) && !vd__heap_refill(cache, size_class_of(size)))
    return NULL;
  return heap_take_block(cache, size);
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
