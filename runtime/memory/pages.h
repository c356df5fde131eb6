/* Memory from the system: zeroed mappings, and a pool of pages that shrinks after a burst. */
#ifndef RUNTIME_MEMORY_PAGES_H
#define RUNTIME_MEMORY_PAGES_H

#include <stdalign.h>
#include <stdatomic.h>
#include <uv.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/macros.h"

enum { PAGE_BYTES = 64 * 1024, HUGE_PAGE_BYTES = 2 * 1024 * 1024 };

/* Any thread may use a pool. */
struct page_pool {
  uv_mutex_t lock;
  ARRAY(void *) regions;
  ARRAY(void *) spare;   /* a stack, with room for every page of every region */
  size_t absent_count;   /* this many, at the bottom of `spare`, are not resident */
  size_t low_water;      /* the lowest that `spare` has been since trim_due was set */
  int small_pieces_left; /* see populate */
  struct {
    alignas(CACHE_LINE) _Atomic(instant) trim_due; /* which every worker reads on each lap */
  };
};

/* Maps `size` bytes, a multiple of HUGE_PAGE_BYTES, aligned to that too, or returns NULL. */
void *vd__map(size_t size);
void vd__unmap(void *memory, size_t size);

int vd__page_pool_init(struct page_pool *pool);
void vd__page_pool_destroy(struct page_pool *pool);

/* Makes a mapping resident in the quickest way. It is for all but a runtime's first of each kind,
 * so that a small program pays only for the pages that it touches. */
void vd__populate(struct page_pool *pool, char *memory, size_t size);

/* PAGE_BYTES of memory with that alignment, or NULL. */
void *vd__page_take(struct page_pool *pool);
void vd__page_return(struct page_pool *pool, void *page);

/* When vd__page_pool_trim next has something to do, by real_time. */
static inline instant page_pool_trim_due(const struct page_pool *pool) {
  /* Relaxed: a hint, which trimming checks again under the lock. */
  return atomic_load_explicit(&pool->trim_due, memory_order_relaxed);
}

/* Makes sure that a trim will fall due, for the sake of other memory. */
void vd__page_pool_plan_trim(struct page_pool *pool);

/* Gives the system back the pages that have gone unused for a while. False if that is not due. */
bool vd__page_pool_trim(struct page_pool *pool, instant now);

#endif
