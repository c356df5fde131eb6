/* A table with linear probing and no locks. Keys come in batches, so that their cache misses
 * overlap, and a batch's new ones are numbered together: each first claims a slot, and gets its
 * index when all have. */
#include "tools/lts/store.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/spinlock.h"
#include "monitor/lang/values/value.h"
#include "tools/lts/crew.h"

enum { BATCH = 128, REBUILDING_PORTION = 16 * BATCH, HUGE_SIZE = 4 << 20 };

static uint32_t index_mask(const struct state_store *store) {
  return (UINT32_C(1) << store->bits) - 1;
}

/* Where a key's search has got to. */
struct probe {
  const uint64_t *key;
  uint32_t slot;
  uint32_t tag;
};

static struct probe begin_probe(const struct state_store *store, const uint64_t *key) {
  uint64_t hash = mix_hash(0, key[0]);
  for (size_t i = 1; i < store->packing.width; i++)
    hash = mix_hash(hash, key[i]);
  hash = mix_hash(hash, 0);
  const struct probe probe = {key, (uint32_t)(hash >> (64 - store->bits)),
                              (uint32_t)hash << store->bits};
  __builtin_prefetch(&store->slots[probe.slot]);
  return probe;
}

static uint32_t read_slot(const struct state_store *store, struct probe probe) {
  /* Acquire: pairs with number_claims. */
  return atomic_load_explicit(&store->slots[probe.slot], memory_order_acquire);
}

static bool keys_equal(const uint64_t *a, const uint64_t *b, size_t width) {
  uint64_t difference = a[0] ^ b[0];
  for (size_t i = 1; i < width; i++)
    difference |= a[i] ^ b[i];
  return difference == 0;
}

enum sighting { SLOT_FREE, SLOT_MATCHES, SLOT_CLAIMED };

/* Moves on to a slot that is free, has the key, or is claimed for what may be the key. */
static ALWAYS_INLINE enum sighting advance(const struct state_store *store, struct probe *probe) {
  const uint32_t mask = index_mask(store);
  for (;; probe->slot = (probe->slot + 1) & mask) {
    const uint32_t entry = read_slot(store, *probe);
    if (entry == 0)
      return SLOT_FREE;
    if (entry == (probe->tag | mask))
      return SLOT_CLAIMED;
    if ((entry & ~mask) == probe->tag &&
        keys_equal(store_key(store, (entry & mask) - 1), probe->key, store->packing.width))
      return SLOT_MATCHES;
  }
}

state_index store_find(const struct state_store *store, const uint64_t *key) {
  struct probe probe = begin_probe(store, key);
  const enum sighting sighting = advance(store, &probe);
  return sighting == SLOT_MATCHES ? (read_slot(store, probe) & index_mask(store)) - 1 : NO_STATE;
}

void store_prefetch(const struct state_store *store, const uint64_t *key) {
  (void)begin_probe(store, key);
}

static bool try_fill(struct state_store *store, struct probe probe, uint32_t filling) {
  /* Relaxed: no key is read through what this stores until the threads have been joined. */
  return atomic_compare_exchange_strong_explicit(&store->slots[probe.slot], &(uint32_t){0},
                                                 probe.tag | filling, memory_order_relaxed,
                                                 memory_order_relaxed);
}

static void number_claims(struct state_store *store, const struct probe *claims, size_t count) {
  const size_t width = store->packing.width;
  /* Relaxed: see store_count. */
  state_index state =
      atomic_fetch_add_explicit(&store->count, (state_index)count, memory_order_relaxed);
  for (const struct probe *claim = claims; claim < claims + count; claim++) {
    key_copy(store->keys + state * width, claim->key, width);
    /* Release: pairs with read_slot. */
    atomic_store_explicit(&store->slots[claim->slot], claim->tag | ++state, memory_order_release);
  }
}

/* Keeps the probes that met a claim, and returns how many those are. To wait with claims of its own
 * could be to wait for itself. */
static size_t settle(struct state_store *store, struct probe *probes, size_t count) {
  struct probe claims[BATCH];
  size_t claim_count = 0;
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    struct probe probe = probes[i];
    enum sighting sighting;
    do
      sighting = advance(store, &probe);
    while (sighting == SLOT_FREE && !try_fill(store, probe, index_mask(store)));
    if (sighting == SLOT_FREE)
      claims[claim_count++] = probe;
    else if (sighting == SLOT_CLAIMED)
      probes[kept++] = probe;
  }
  if (claim_count > 0)
    number_claims(store, claims, claim_count);
  return kept;
}

static void add_batch(struct state_store *store, const uint64_t *keys, size_t count) {
  struct probe probes[BATCH];
  for (size_t i = 0; i < count; i++)
    probes[i] = begin_probe(store, keys + i * store->packing.width);
  count = settle(store, probes, count);
  for (unsigned attempts = 0; count > 0 && (count = settle(store, probes, count)) > 0;)
    vd__back_off(&attempts);
}

bool store_add(struct state_store *store, const uint64_t *keys, size_t count, size_t threads) {
  const size_t limit = ((size_t)3 << store->bits) / 4;
  for (size_t done = 0; done < count; done += BATCH) {
    if (store_count(store) + threads * BATCH > limit)
      return false;
    add_batch(store, keys + done * store->packing.width, MIN(count - done, BATCH));
  }
  return true;
}

/* Takes a new mapping, and gives NULL if it failed. */
static void *adopt(void *memory, size_t size) {
  if (memory != MAP_FAILED && size >= HUGE_SIZE)
    (void)madvise(memory, size, MADV_HUGEPAGE);
  return memory == MAP_FAILED ? NULL : memory;
}

/* Only the pages that are used take memory. */
static void *map(size_t size) {
  return adopt(
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0),
      size);
}

static size_t keys_size(const struct packing *packing, unsigned bits) {
  return packing->width * sizeof(uint64_t) << bits;
}

static void free_slots(struct state_store *store) {
  if (store->slots)
    (void)munmap(store->slot_memory, sizeof *store->slots << store->bits);
  store->slots = NULL;
}

void store_free(struct state_store *store) {
  free_slots(store);
  if (store->keys)
    (void)munmap(store->keys, keys_size(&store->packing, store->bits));
  free(store->packing.berths);
  store->keys = NULL;
  store->packing = (struct packing){0};
}

struct rebuilding {
  struct shift shift;
  struct state_store *store;
  const struct state_store *old;
};

static void repack(const struct rebuilding *rebuilding, size_t state) {
  const struct packing *from = &rebuilding->old->packing;
  const struct packing *to = &rebuilding->store->packing;
  const uint64_t *old_key = store_key(rebuilding->old, (state_index)state);
  uint64_t *key = rebuilding->store->keys + state * to->width;
  for (size_t i = 0; i < from->part_count; i++)
    key[to->berths[i].word] |= (uint64_t)key_part(old_key, from->berths[i]) << to->berths[i].shift;
}

/* The old keys are given back as it goes, so that they and the new need not both be in memory. */
static void repack_all(struct shift *shift, size_t hand) {
  (void)hand;
  const struct rebuilding *rebuilding = CONTAINER_OF(shift, struct rebuilding, shift);
  const size_t width = rebuilding->old->packing.width;
  for (size_t first, end; shift_take(shift, &first, &end);) {
    for (size_t state = first; state < end; state++)
      repack(rebuilding, state);
    (void)madvise(rebuilding->old->keys + first * width, (end - first) * width * sizeof(uint64_t),
                  MADV_DONTNEED);
  }
}

static void index_batch(struct state_store *store, size_t first, size_t count) {
  struct probe probes[BATCH];
  for (size_t i = 0; i < count; i++)
    probes[i] = begin_probe(store, store_key(store, (state_index)(first + i)));
  for (size_t i = 0; i < count; i++)
    while (read_slot(store, probes[i]) != 0 ||
           !try_fill(store, probes[i], (uint32_t)(first + i + 1)))
      probes[i].slot = (probes[i].slot + 1) & index_mask(store);
}

static void index_all(struct shift *shift, size_t hand) {
  (void)hand;
  struct state_store *store = CONTAINER_OF(shift, struct rebuilding, shift)->store;
  for (size_t first, end; shift_take(shift, &first, &end);)
    for (; first < end; first += BATCH)
      index_batch(store, first, MIN(end - first, BATCH));
}

size_t store_rebuilding_cost(const struct state_store *store, const struct packing *packing,
                             unsigned bits) {
  const size_t wider = packing->width - MIN(store->packing.width, packing->width);
  return (sizeof *store->slots << bits) - (sizeof *store->slots << store->bits) +
         wider * sizeof(uint64_t) * store_count(store);
}

/* The new store has no keys if memory ran out. */
static void move_keys(struct rebuilding *rebuilding, struct state_store *old, size_t threads) {
  enum { REPACKING_PORTION = 1 << 15 };
  struct state_store *store = rebuilding->store;
  const size_t size = keys_size(&store->packing, store->bits);
  if (old->keys && packings_equal(&old->packing, &store->packing)) {
    store->keys =
        adopt(mremap(old->keys, keys_size(&old->packing, old->bits), size, MREMAP_MAYMOVE), size);
    old->keys = store->keys ? NULL : old->keys;
    return;
  }
  store->keys = map(size);
  rebuilding->shift =
      (struct shift){repack_all, .end = store_count(store), .portion = REPACKING_PORTION};
  if (store->keys)
    shift_run(&rebuilding->shift, threads);
}

bool store_rebuild(struct state_store *store, struct packing packing, unsigned bits,
                   size_t threads) {
  free_slots(store);
  struct state_store old = {.packing = store->packing, .keys = store->keys, .bits = store->bits};
  store->packing = packing;
  store->bits = bits;
  struct rebuilding rebuilding = {.store = store, .old = &old};
  move_keys(&rebuilding, &old, threads);
  store_free(&old);
  store->slots = store->keys ? map(sizeof *store->slots << bits) : NULL;
  if (!store->slots)
    return false;
  rebuilding.shift =
      (struct shift){index_all, .end = store_count(store), .portion = REBUILDING_PORTION};
  shift_run(&rebuilding.shift, threads);
  return true;
}
