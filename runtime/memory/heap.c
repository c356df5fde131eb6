/* The shared half of the allocator: slabs, which are pages cut into blocks of one size. */
#include "runtime/memory/heap.h"

#include <malloc.h>
#include <string.h>

enum { BATCH = MAGAZINE_PLACES / 2 - 1 };

struct free_block {
  struct free_block *next;
};

/* Heads its page. The lock of its shelf guards it. */
struct slab {
  struct link link;
  struct shelf *shelf; /* does not change while any of its blocks is out */
  struct free_block *returned;
  size_t carved; /* blocks past this many have never been handed out */
  size_t used;
  size_t capacity;
  alignas(CACHE_LINE) char blocks[];
};

static struct slab *slab_of(void *block) {
  return (void *)((char *)block - (uintptr_t)block % PAGE_BYTES);
}

static bool is_of_a_slab(size_class grains) {
  return grains != SIZE_CLASS_MALLOC && grains < SIZE_CLASS_COUNT;
}

void vd__heap_cache_init(struct heap_cache *cache, struct heap *heap, struct magazine *magazines) {
  cache->heap = heap;
  cache->shelves = heap->shelves[heap->cache_count++ % SHELF_SETS];
  cache->magazines = magazines;
  for (size_t grains = 0; grains < ALL_SIZE_CLASSES; grains++)
    cache->tops[grains] = is_of_a_slab((size_class)grains)
                              ? magazines[grains].blocks
                              : &magazines[SIZE_CLASS_MALLOC].blocks[MAGAZINE_PLACES - 1];
}

static size_t block_count(const struct heap_cache *cache, size_class grains) {
  return (size_t)(cache->tops[grains] - cache->magazines[grains].blocks);
}

/* Fills an empty magazine so that it hands out fresh blocks in rising order, which prefetches.
 * Returns how many it has. */
static size_t unload(struct slab *slab, size_t block_size, struct magazine *magazine) {
  const size_t count = MIN(BATCH, slab->capacity - slab->used);
  size_t left = count;
  for (; left > 0 && slab->returned; slab->returned = slab->returned->next)
    magazine->blocks[--left] = slab->returned;
  char *fresh = slab->blocks + slab->carved * block_size;
  slab->carved += left;
  for (; left > 0; fresh += block_size)
    magazine->blocks[--left] = fresh;
  slab->used += count;
  return count;
}

bool vd__heap_refill(struct heap_cache *cache, size_class grains) {
  const size_t block_size = (size_t)grains * BLOCK_GRAIN;
  if (LARGEST_BLOCK == 0) {
    void *block = malloc(block_size);
    if (block)
      *cache->tops[grains]++ = block;
    return block != NULL;
  }
  struct shelf *shelf = &cache->shelves[grains];
  spin_lock(&shelf->lock);
  if (!shelf->slabs.first) {
    spin_unlock(&shelf->lock);
    struct slab *fresh = vd__page_take(&cache->heap->pages);
    if (!fresh)
      return false;
    *fresh = (struct slab){.shelf = shelf, .capacity = (PAGE_BYTES - sizeof *fresh) / block_size};
    spin_lock(&shelf->lock);
    list_append(&shelf->slabs, &fresh->link);
  }
  /* The oldest slab first, which gives the younger ones time to empty. */
  struct slab *slab = CONTAINER_OF(shelf->slabs.first, struct slab, link);
  cache->tops[grains] += unload(slab, block_size, &cache->magazines[grains]);
  if (slab->used == slab->capacity)
    list_remove(&shelf->slabs, &slab->link);
  spin_unlock(&shelf->lock);
  return true;
}

/* Gives a slab back `count` of its blocks, which are chained from `first` to `last`. */
static void reload(struct heap *heap, struct free_block *first, struct free_block *last,
                   size_t count) {
  struct slab *slab = slab_of(first);
  struct shelf *shelf = slab->shelf;
  spin_lock(&shelf->lock);
  if (slab->used == slab->capacity)
    list_append(&shelf->slabs, &slab->link);
  last->next = slab->returned;
  slab->returned = first;
  slab->used -= count;
  const bool is_empty = slab->used == 0;
  if (is_empty)
    list_remove(&shelf->slabs, &slab->link);
  spin_unlock(&shelf->lock);
  if (is_empty)
    vd__page_return(&heap->pages, slab);
}

/* Returns the `count` blocks that have lain longest in a magazine, a slab's run at a time. */
static void spill(struct heap_cache *cache, size_class grains, size_t count) {
  struct magazine *magazine = &cache->magazines[grains];
  for (size_t start = 0, end; start < count; start = end) {
    struct free_block *first = magazine->blocks[start];
    struct free_block *last = first;
    for (end = start + 1; end < count && slab_of(magazine->blocks[end]) == slab_of(first); end++) {
      last->next = magazine->blocks[end];
      last = magazine->blocks[end];
    }
    reload(cache->heap, first, last, end - start);
  }
  cache->tops[grains] -= count;
  memmove(magazine->blocks, magazine->blocks + count, block_count(cache, grains) * sizeof(void *));
}

void *vd__heap_allocate_large(struct heap_cache *cache, size_t size) {
  return size <= LARGEST_KEPT
             ? vd__large_allocate(&cache->large, &cache->heap->large, large_size_of(size))
             : malloc(size);
}

void vd__heap_free_surplus(struct heap_cache *cache, void *block, size_class grains) {
  struct heap *heap = cache->heap;
  if (is_of_a_slab(grains)) {
    spill(cache, grains, BATCH);
    *cache->tops[grains]++ = block;
  } else if (grains == SIZE_CLASS_MALLOC) {
    vd__large_note_freed(&heap->large, malloc_usable_size(block));
    free(block);
    vd__page_pool_plan_trim(&heap->pages);
  } else if (vd__large_free(&cache->large, &heap->large, block,
                            grains - (size_t)SIZE_CLASS_COUNT)) {
    vd__page_pool_plan_trim(&heap->pages);
  }
}

void vd__heap_abandon(struct heap_cache *cache) {
  for (size_class grains = 1; LARGEST_BLOCK == 0 && grains < (size_class)SIZE_CLASS_COUNT; grains++)
    if (block_count(cache, grains) > 0)
      free(*--cache->tops[grains]);
  if (vd__large_flush(&cache->large, &cache->heap->large))
    vd__page_pool_plan_trim(&cache->heap->pages);
}

void vd__heap_flush(struct heap_cache *cache) {
  for (size_class grains = 1; LARGEST_BLOCK > 0 && grains < (size_class)SIZE_CLASS_COUNT; grains++)
    if (block_count(cache, grains) > 0)
      spill(cache, grains, block_count(cache, grains));
  vd__heap_abandon(cache);
}

void vd__heap_note_burst(struct heap *heap) {
  vd__large_note_freed(&heap->large, LARGE_BYTES_PER_TRIM);
  vd__page_pool_plan_trim(&heap->pages);
}

void vd__heap_trim(struct heap *heap, instant now) {
  /* malloc keeps free memory that lies below any still in use, unless it is asked. */
  if (vd__page_pool_trim(&heap->pages, now) && vd__large_store_empty(&heap->large))
    (void)malloc_trim(0);
}

void vd__heap_destroy(struct heap *heap) {
  (void)vd__large_store_empty(&heap->large);
  vd__page_pool_destroy(&heap->pages);
}
