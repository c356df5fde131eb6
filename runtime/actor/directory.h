/* The slots that actors live in, and the way from a reference to its slot. */
#ifndef RUNTIME_ACTOR_DIRECTORY_H
#define RUNTIME_ACTOR_DIRECTORY_H

#include "runtime/actor/actor.h"

enum { BATCH_SLOTS = 64, CHUNK_SLOTS = 1 << 15, CHUNK_LIMIT = REF_SLOT_LIMIT / CHUNK_SLOTS };

struct directory {
  _Atomic(struct actor *) chunks[CHUNK_LIMIT];
  alignas(CACHE_LINE) uv_mutex_t lock; /* guards what follows, and the making of chunks */
  struct page_pool *pages;
  uint32_t slot_count;        /* that have ever been handed out */
  struct link *spare_batches; /* chained by `previous`, each batch by `next` */
};

/* One thread's vacant slots. All zeroes is an empty cache. */
struct slot_cache {
  struct link *loose;
  size_t loose_count;
  struct link *full_batch; /* or NULL */
};

/* `directory` is zeroed. */
int vd__directory_init(struct directory *directory, struct page_pool *pages);
void vd__directory_destroy(struct directory *directory);

/* For a cache with no loose slot, and one with a whole batch of them. */
bool vd__slots_refill(struct directory *directory, struct slot_cache *cache);
void vd__slots_spill(struct directory *directory, struct slot_cache *cache);

/* A vacant slot, or NULL if memory or slots ran out. The first that is ever taken is slot 0. */
static inline struct actor *slot_take(struct directory *directory, struct slot_cache *cache) {
  if (UNLIKELY(!cache->loose) && !vd__slots_refill(directory, cache))
    return NULL;
  struct actor *actor = CONTAINER_OF(cache->loose, struct actor, sibling);
  cache->loose = cache->loose->next;
  cache->loose_count--;
  return actor;
}

static inline void slot_return(struct directory *directory, struct slot_cache *cache,
                               struct actor *actor) {
  /* A slot retires before its generation wraps, so that no reference ever names two actors. */
  if (UNLIKELY(status_generation(actor_status(actor)) == UINT32_MAX))
    return;
  if (UNLIKELY(cache->loose_count == BATCH_SLOTS))
    vd__slots_spill(directory, cache);
  actor->sibling.next = cache->loose;
  cache->loose = &actor->sibling;
  cache->loose_count++;
}

/* How many slots exist by now. */
uint32_t vd__slot_count(struct directory *directory);

/* NULL if the slot does not exist. */
static inline struct actor *directory_slot(const struct directory *directory, uint32_t slot) {
  if (UNLIKELY(slot >= REF_SLOT_LIMIT))
    return NULL;
  /* Acquire: pairs with add_chunk. */
  struct actor *chunk =
      atomic_load_explicit(&directory->chunks[slot / CHUNK_SLOTS], memory_order_acquire);
  return LIKELY(chunk) ? &chunk[slot % CHUNK_SLOTS] : NULL;
}

/* The slot that `ref` names, whoever has it now. NULL if no spawn can have made `ref`. */
static inline struct actor *directory_find(const struct directory *directory, vd_ref ref) {
  if (UNLIKELY(ref_slot(ref) == ref_slot(REF_HOST) || ref_slot(ref) >= REF_SLOT_LIMIT ||
               ref_generation(ref) == 0))
    return NULL;
  return directory_slot(directory, ref_slot(ref));
}

#endif
