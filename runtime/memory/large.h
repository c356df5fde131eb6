/* Blocks too large for a slab. They come from malloc, and are kept for a while when freed: malloc
 * would hand their pages back to the system at once, and the next block would fault them in again.
 *
 * Each thread keeps a pile for each size, and trades whole piles with a shared store. */
#ifndef RUNTIME_MEMORY_LARGE_H
#define RUNTIME_MEMORY_LARGE_H

#include <stdalign.h>

#include "base/spinlock.h"

/* Sizes rise in eighths of each power of two. */
enum {
  LARGE_STEP_BITS = 3,
  LARGE_LOW_BITS = 9,
  LARGE_HIGH_BITS = 24,
  LARGE_SIZE_COUNT = (LARGE_HIGH_BITS - LARGE_LOW_BITS) << LARGE_STEP_BITS,
};

enum { LARGE_BYTES_PER_TRIM = 8 << 20 };

/* All zeroes is an empty cache. */
struct large_cache {
  struct large_block *piles[LARGE_SIZE_COUNT];
};

/* All zeroes is an empty store. The lock guards it. */
struct large_store {
  alignas(CACHE_LINE) struct spinlock lock;
  size_t bytes;
  size_t freed_bytes;
  struct large_block *piles[LARGE_SIZE_COUNT];
};

/* The number of the least size that holds `bytes`, which is above 2^LARGE_LOW_BITS and at most
 * 2^LARGE_HIGH_BITS. */
static inline size_t large_size_of(size_t bytes) {
  const int shift = 63 - __builtin_clzll(bytes - 1) - LARGE_STEP_BITS;
  const int doublings = shift + LARGE_STEP_BITS - LARGE_LOW_BITS;
  return ((size_t)doublings << LARGE_STEP_BITS) + ((bytes - 1) >> shift) - (1 << LARGE_STEP_BITS);
}

/* NULL if memory ran out. */
void *vd__large_allocate(struct large_cache *cache, struct large_store *store, size_t size);

/* These two are true if the store was given something, and so needs emptying in due time. */
bool vd__large_free(struct large_cache *cache, struct large_store *store, void *block, size_t size);
bool vd__large_flush(struct large_cache *cache, struct large_store *store);

/* Counts memory that went back to malloc in some other way. */
void vd__large_note_freed(struct large_store *store, size_t bytes);

/* Frees all that the store has. True once for each LARGE_BYTES_PER_TRIM or more that malloc has had
 * back. */
bool vd__large_store_empty(struct large_store *store);

#endif
