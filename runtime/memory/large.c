/* Blocks too large for a slab. */
#include "runtime/memory/large.h"

#include <stdlib.h>

enum { PILE_BYTES = 128 << 10, STORE_BYTES = 64 << 20 };

/* A free block, which tops a pile. */
struct large_block {
  struct large_block *below;
  size_t pile_bytes;             /* its own, and those below */
  struct large_block *next_pile; /* in the store */
};

static size_t bytes_of(size_t size) {
  enum { STEPS = 1 << LARGE_STEP_BITS };
  return (STEPS + 1 + size % STEPS) << (LARGE_LOW_BITS - LARGE_STEP_BITS + size / STEPS);
}

static struct large_block *take_pile(struct large_store *store, size_t size) {
  spin_lock(&store->lock);
  struct large_block *pile = store->piles[size];
  if (pile) {
    store->piles[size] = pile->next_pile;
    store->bytes -= pile->pile_bytes;
  }
  spin_unlock(&store->lock);
  return pile;
}

void vd__large_note_freed(struct large_store *store, size_t bytes) {
  spin_lock(&store->lock);
  store->freed_bytes += bytes;
  spin_unlock(&store->lock);
}

static void free_pile(struct large_store *store, struct large_block *pile) {
  vd__large_note_freed(store, pile->pile_bytes);
  for (struct large_block *below; pile; pile = below) {
    below = pile->below;
    free(pile);
  }
}

static void give_pile(struct large_cache *cache, struct large_store *store, size_t size) {
  struct large_block *pile = cache->piles[size];
  cache->piles[size] = NULL;
  spin_lock(&store->lock);
  const bool has_room = store->bytes + pile->pile_bytes <= STORE_BYTES;
  if (has_room) {
    pile->next_pile = store->piles[size];
    store->piles[size] = pile;
    store->bytes += pile->pile_bytes;
  }
  spin_unlock(&store->lock);
  if (!has_room)
    free_pile(store, pile);
}

void *vd__large_allocate(struct large_cache *cache, struct large_store *store, size_t size) {
  struct large_block *block = cache->piles[size] ? cache->piles[size] : take_pile(store, size);
  if (!block)
    return malloc(bytes_of(size));
  cache->piles[size] = block->below;
  return block;
}

bool vd__large_free(struct large_cache *cache, struct large_store *store, void *block,
                    size_t size) {
  struct large_block *top = block;
  top->below = cache->piles[size];
  top->pile_bytes = bytes_of(size) + (top->below ? top->below->pile_bytes : 0);
  cache->piles[size] = top;
  const bool is_full = top->pile_bytes >= PILE_BYTES;
  if (is_full)
    give_pile(cache, store, size);
  return is_full;
}

bool vd__large_flush(struct large_cache *cache, struct large_store *store) {
  bool has_given = false;
  for (size_t size = 0; size < LARGE_SIZE_COUNT; size++) {
    if (cache->piles[size]) {
      give_pile(cache, store, size);
      has_given = true;
    }
  }
  return has_given;
}

bool vd__large_store_empty(struct large_store *store) {
  for (size_t size = 0; size < LARGE_SIZE_COUNT; size++)
    for (struct large_block *pile; (pile = take_pile(store, size));)
      free_pile(store, pile);
  spin_lock(&store->lock);
  const bool is_much = store->freed_bytes >= LARGE_BYTES_PER_TRIM;
  if (is_much)
    store->freed_bytes = 0;
  spin_unlock(&store->lock);
  return is_much;
}
