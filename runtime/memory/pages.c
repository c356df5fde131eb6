/* Memory from the system: zeroed mappings, and a pool of pages that shrinks after a burst. */
#include "runtime/memory/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "vedette/error.h"

enum {
  REGION_PAGES = HUGE_PAGE_BYTES / PAGE_BYTES,
  KEPT_PAGES = REGION_PAGES,
  TRIM_DELAY = VD_MILLISECONDS(200),
  SLOW_HUGE_PAGE = VD_MILLISECONDS(1), /* longer than as much memory takes in small pages */
  SMALL_PIECES = 32,                   /* to use after such a page, before another is tried */
};

void *vd__map(size_t size) {
  char *mapping = mmap(NULL, size + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return NULL;
  const size_t lead = align_up((uintptr_t)mapping, HUGE_PAGE_BYTES) - (uintptr_t)mapping;
  char *memory = mapping + lead;
  vd__unmap(mapping, lead);
  vd__unmap(memory + size, HUGE_PAGE_BYTES - lead);
  return memory;
}

void vd__unmap(void *memory, size_t size) {
  if (size > 0)
    (void)munmap(memory, size);
}

static bool try_take_small_piece(struct page_pool *pool) {
  uv_mutex_lock(&pool->lock);
  const bool is_left = pool->small_pieces_left > 0;
  pool->small_pieces_left -= is_left;
  uv_mutex_unlock(&pool->lock);
  return is_left;
}

/* A huge page is usually ten times as quick to get as its small pages. It is several times slower
 * while the kernel must compact memory, or a hypervisor has taken it back. */
static void populate(struct page_pool *pool, char *piece) {
  if (try_take_small_piece(pool)) {
    (void)madvise(piece, HUGE_PAGE_BYTES, MADV_POPULATE_WRITE);
    return;
  }
  const instant start = real_time();
  (void)madvise(piece, HUGE_PAGE_BYTES, MADV_HUGEPAGE);
  *(volatile char *)piece = 0;
  if (real_time() - start <= SLOW_HUGE_PAGE)
    return;
  uv_mutex_lock(&pool->lock);
  pool->small_pieces_left = SMALL_PIECES;
  uv_mutex_unlock(&pool->lock);
}

void vd__populate(struct page_pool *pool, char *memory, size_t size) {
  for (size_t offset = 0; offset < size; offset += HUGE_PAGE_BYTES)
    populate(pool, memory + offset);
}

int vd__page_pool_init(struct page_pool *pool) {
  *pool = (struct page_pool){.trim_due = NEVER};
  return uv_mutex_init(&pool->lock) == 0 ? 0 : VD_ESYSTEM;
}

void vd__page_pool_destroy(struct page_pool *pool) {
  for (size_t i = 0; i < pool->regions.count; i++)
    vd__unmap(pool->regions.items[i], HUGE_PAGE_BYTES);
  free(pool->regions.items);
  free(pool->spare.items);
  uv_mutex_destroy(&pool->lock);
}

/* With the lock held, which it gives up while the system finds the memory. */
static bool add_region(struct page_pool *pool) {
  const bool is_first = pool->regions.count == 0;
  uv_mutex_unlock(&pool->lock);
  char *region = vd__map(HUGE_PAGE_BYTES);
  if (region && !is_first)
    populate(pool, region);
  uv_mutex_lock(&pool->lock);
  if (!region)
    return false;
  if (!ARRAY_RESERVE(&pool->regions, 1) ||
      !ARRAY_RESERVE(&pool->spare, (pool->regions.count + 1) * REGION_PAGES)) {
    vd__unmap(region, HUGE_PAGE_BYTES);
    return false;
  }
  pool->regions.items[pool->regions.count++] = region;
  for (size_t i = REGION_PAGES; i-- > 0;)
    pool->spare.items[pool->spare.count++] = region + i * PAGE_BYTES;
  return true;
}

void *vd__page_take(struct page_pool *pool) {
  void *page = NULL;
  uv_mutex_lock(&pool->lock);
  if (pool->spare.count > 0 || add_region(pool)) {
    page = pool->spare.items[--pool->spare.count];
    pool->absent_count = MIN(pool->absent_count, pool->spare.count);
    pool->low_water = MIN(pool->low_water, pool->spare.count);
  }
  uv_mutex_unlock(&pool->lock);
  return page;
}

static bool has_surplus(const struct page_pool *pool) {
  return pool->spare.count - pool->absent_count > KEPT_PAGES;
}

static void plan_trim(struct page_pool *pool, instant due) {
  pool->low_water = pool->spare.count;
  /* Relaxed: see page_pool_trim_due. */
  atomic_store_explicit(&pool->trim_due, due, memory_order_relaxed);
}

static void plan_trim_soon(struct page_pool *pool) {
  if (page_pool_trim_due(pool) == NEVER)
    plan_trim(pool, real_time() + TRIM_DELAY);
}

void vd__page_return(struct page_pool *pool, void *page) {
  uv_mutex_lock(&pool->lock);
  pool->spare.items[pool->spare.count++] = page;
  if (has_surplus(pool))
    plan_trim_soon(pool);
  uv_mutex_unlock(&pool->lock);
}

void vd__page_pool_plan_trim(struct page_pool *pool) {
  if (page_pool_trim_due(pool) != NEVER)
    return;
  uv_mutex_lock(&pool->lock);
  plan_trim_soon(pool);
  uv_mutex_unlock(&pool->lock);
}

bool vd__page_pool_trim(struct page_pool *pool, instant now) {
  uv_mutex_lock(&pool->lock);
  const bool is_due = now >= page_pool_trim_due(pool);
  if (is_due) {
    while (has_surplus(pool) && pool->absent_count < pool->low_water)
      (void)madvise(pool->spare.items[pool->absent_count++], PAGE_BYTES, MADV_DONTNEED);
    plan_trim(pool, has_surplus(pool) ? now + TRIM_DELAY : NEVER);
  }
  uv_mutex_unlock(&pool->lock);
  return is_due;
}
