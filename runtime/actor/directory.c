/* The slots that actors live in. Threads trade vacant ones in batches. */
#include "runtime/actor/directory.h"

enum { CHUNK_BYTES = CHUNK_SLOTS * sizeof(struct actor) };

_Static_assert(CHUNK_BYTES % HUGE_PAGE_BYTES == 0, "chunks are mapped in whole huge pages");

int vd__directory_init(struct directory *directory, struct page_pool *pages) {
  directory->pages = pages;
  return uv_mutex_init(&directory->lock) == 0 ? 0 : VD_ESYSTEM;
}

void vd__directory_destroy(struct directory *directory) {
  for (uint32_t slot = 0; slot < directory->slot_count; slot += CHUNK_SLOTS)
    vd__unmap(directory_slot(directory, slot), CHUNK_BYTES);
  uv_mutex_destroy(&directory->lock);
}

static bool add_chunk(struct directory *directory, uint32_t index) {
  struct actor *chunk = vd__map(CHUNK_BYTES);
  if (chunk && index > 0)
    vd__populate(directory->pages, (char *)chunk, CHUNK_BYTES);
  /* Release: pairs with directory_slot. */
  atomic_store_explicit(&directory->chunks[index], chunk, memory_order_release);
  return chunk != NULL;
}

static struct link *chain_fresh_slots(const struct directory *directory, uint32_t first) {
  struct actor *actors = directory_slot(directory, first);
  for (uint32_t i = 0; i < BATCH_SLOTS; i++) {
    actors[i].slot = first + i;
    actors[i].sibling.next = i + 1 < BATCH_SLOTS ? &actors[i + 1].sibling : NULL;
  }
  return &actors->sibling;
}

static struct link *take_batch(struct directory *directory) {
  uv_mutex_lock(&directory->lock);
  struct link *spare = directory->spare_batches;
  const uint32_t first = directory->slot_count;
  const bool is_fresh = !spare && first < REF_SLOT_LIMIT &&
                        (first % CHUNK_SLOTS != 0 || add_chunk(directory, first / CHUNK_SLOTS));
  if (spare)
    directory->spare_batches = spare->previous;
  else if (is_fresh)
    directory->slot_count += BATCH_SLOTS;
  uv_mutex_unlock(&directory->lock);
  return is_fresh ? chain_fresh_slots(directory, first) : spare;
}

uint32_t vd__slot_count(struct directory *directory) {
  uv_mutex_lock(&directory->lock);
  const uint32_t count = directory->slot_count;
  uv_mutex_unlock(&directory->lock);
  return count;
}

bool vd__slots_refill(struct directory *directory, struct slot_cache *cache) {
  cache->loose = cache->full_batch ? cache->full_batch : take_batch(directory);
  cache->full_batch = NULL;
  cache->loose_count = cache->loose ? BATCH_SLOTS : 0;
  return cache->loose != NULL;
}

void vd__slots_spill(struct directory *directory, struct slot_cache *cache) {
  if (cache->full_batch) {
    uv_mutex_lock(&directory->lock);
    cache->full_batch->previous = directory->spare_batches;
    directory->spare_batches = cache->full_batch;
    uv_mutex_unlock(&directory->lock);
  }
  *cache = (struct slot_cache){.full_batch = cache->loose};
}
