/* The states that have been reached: their keys in the order of their indexes, and a hash table of
 * those indexes. That takes 5 to 11 bytes for each state, beside its key.
 *
 * Any number of threads may add and find at once. All else is for one alone. */
#ifndef TOOLS_LTS_STORE_H
#define TOOLS_LTS_STORE_H

#include <stdalign.h>
#include <stdatomic.h>

#include "base/macros.h"
#include "tools/lts/packing.h"

typedef uint32_t state_index;
#define NO_STATE UINT32_MAX

enum { LEAST_STORE_BITS = 12, MOST_STORE_BITS = 31 };

/* All zeroes can be freed or rebuilt. */
struct state_store {
  /* This changes all the time, so it has a cache line to itself. */
  alignas(CACHE_LINE) _Atomic(state_index) count;
  char rest_of_line[CACHE_LINE - sizeof(state_index)];

  struct packing packing;
  uint64_t *keys;
  union {
    _Atomic(uint32_t) *slots; /* each is 0, or some bits of a hash above an index plus 1 */
    void *slot_memory;
  };
  unsigned bits; /* of a slot's number, and so of an index */
};

/* Takes over the packing, which has room for all parts so far, and makes 2^bits slots. After a
 * failure, which is for lack of memory, only the count is left. */
bool store_rebuild(struct state_store *store, struct packing packing, unsigned bits,
                   size_t threads);

/* The most by which that would raise the memory in use. */
size_t store_rebuilding_cost(const struct state_store *store, const struct packing *packing,
                             unsigned bits);

void store_free(struct state_store *store);

/* Adds those that are new. False if it is too full to be sure of that, for so many threads. */
bool store_add(struct state_store *store, const uint64_t *keys, size_t count, size_t threads);

/* NO_STATE if it is not there, or is only now being added. */
state_index store_find(const struct state_store *store, const uint64_t *key);

/* Hastens a store_find that is to come. */
void store_prefetch(const struct state_store *store, const uint64_t *key);

static inline state_index store_count(const struct state_store *store) {
  /* Relaxed: it publishes nothing. */
  return atomic_load_explicit(&store->count, memory_order_relaxed);
}

static inline const uint64_t *store_key(const struct state_store *store, state_index state) {
  return store->keys + state * store->packing.width;
}

#endif
