/* A hash table with linear probing. A lookup's time goes on cache misses, so an entry is one cache
 * line, and holds its key and value itself if they are short. */
#include "store.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FEWEST_ENTRIES = 16, CACHE_LINE = 64, LONGEST_NEAR = 40 };

struct entry {
  alignas(CACHE_LINE) uint32_t hash;
  Kind kind; /* Nil if the entry is vacant */
  uint32_t key_size;
  uint32_t text_size;
  int64_t number;
  union { /* the key, and then the value's text */
    char near[LONGEST_NEAR];
    char *far;
  };
};

static bool is_far(const struct entry *entry) {
  return entry->key_size + entry->text_size > LONGEST_NEAR;
}

static char *bytes_of(struct entry *entry) {
  return is_far(entry) ? entry->far : entry->near;
}

static void vacate(struct entry *entry) {
  if (is_far(entry))
    free(entry->far);
  *entry = (struct entry){.kind = Kind_Nil};
}

static uint32_t hash_of(const struct store *store, vd_bytes key) {
  return (uint32_t)XXH3_64bits_withSeed(key.data, key.size, store->seed);
}

static struct entry *entry_at(const struct store *store, size_t place) {
  return &store->entries[place & (store->capacity - 1)];
}

static bool has_key(struct entry *entry, vd_bytes key, uint32_t hash) {
  return entry->hash == hash && entry->key_size == key.size &&
         (key.size == 0 || memcmp(bytes_of(entry), key.data, key.size) == 0);
}

/* The key's entry, or else the vacant one where it belongs. There must be one. */
static struct entry *find(const struct store *store, vd_bytes key, uint32_t hash) {
  for (size_t place = hash;; place++) {
    struct entry *entry = entry_at(store, place);
    if (entry->kind == Kind_Nil || has_key(entry, key, hash))
      return entry;
  }
}

static struct entry *find_present(const struct store *store, vd_bytes key) {
  struct entry *entry = store->count > 0 ? find(store, key, hash_of(store, key)) : NULL;
  return entry && entry->kind != Kind_Nil ? entry : NULL;
}

/* Moves an entry to the first vacancy from where its hash points. */
static void settle(struct store *store, struct entry *from) {
  const struct entry moving = *from;
  *from = (struct entry){.kind = Kind_Nil};
  size_t place = moving.hash;
  while (entry_at(store, place)->kind != Kind_Nil)
    place++;
  *entry_at(store, place) = moving;
}

static int grow(struct store *store) {
  struct store grown = *store;
  grown.capacity = store->capacity > 0 ? 2 * store->capacity : FEWEST_ENTRIES;
  grown.entries = aligned_alloc(CACHE_LINE, grown.capacity * sizeof *grown.entries);
  if (!grown.entries)
    return VD_ENOMEM;
  memset(grown.entries, 0, grown.capacity * sizeof *grown.entries);
  for (size_t i = 0; i < store->capacity; i++) {
    if (store->entries[i].kind != Kind_Nil)
      settle(&grown, &store->entries[i]);
  }
  free(store->entries);
  *store = grown;
  return 0;
}

static void copy(char *to, vd_bytes from) {
  if (from.size > 0)
    memcpy(to, from.data, from.size);
}

Value store_get(const struct store *store, vd_bytes key) {
  struct entry *entry = find_present(store, key);
  if (!entry)
    return (Value){.kind = Kind_Nil};
  return (Value){entry->kind, entry->number, {bytes_of(entry) + key.size, entry->text_size}};
}

int store_set(struct store *store, vd_bytes key, Value value) {
  if (store->count >= store->capacity / 4 * 3 && grow(store) < 0)
    return VD_ENOMEM;
  struct entry fresh = {.hash = hash_of(store, key),
                        .kind = value.kind,
                        .key_size = (uint32_t)key.size,
                        .text_size = (uint32_t)value.text.size,
                        .number = value.number};
  if (is_far(&fresh))
    fresh.far = malloc(key.size + value.text.size);
  char *bytes = bytes_of(&fresh);
  if (!bytes)
    return VD_ENOMEM;
  copy(bytes, key);
  copy(bytes + key.size, value.text);
  struct entry *entry = find(store, key, fresh.hash);
  store->count += entry->kind == Kind_Nil;
  vacate(entry);
  *entry = fresh;
  return 0;
}

bool store_delete(struct store *store, vd_bytes key) {
  struct entry *entry = find_present(store, key);
  if (!entry)
    return false;
  vacate(entry);
  store->count--;
  /* A search ends at a vacancy, so those that follow may have to move up. */
  for (size_t i = (size_t)(entry - store->entries) + 1; entry_at(store, i)->kind != Kind_Nil; i++)
    settle(store, entry_at(store, i));
  return true;
}

void store_free(struct store *store) {
  for (size_t i = 0; i < store->capacity; i++)
    vacate(&store->entries[i]);
  free(store->entries);
}
