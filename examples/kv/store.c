/* A hash table with chains, where a key and its value share one allocation. */
#include "store.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FEWEST_BUCKETS = 16 };

struct entry {
  struct entry *next;
  uint64_t hash;
  int64_t number;
  Kind kind;
  uint32_t key_size;
  uint32_t text_size;
  char bytes[]; /* the key, and then the value's text */
};

static uint64_t hash_of(const struct store *store, vd_bytes key) {
  return XXH3_64bits_withSeed(key.data, key.size, store->seed);
}

static struct entry **bucket_of(const struct store *store, uint64_t hash) {
  return &store->buckets[hash & (store->bucket_count - 1)];
}

static bool has_key(const struct entry *entry, vd_bytes key, uint64_t hash) {
  return entry->hash == hash && entry->key_size == key.size &&
         (key.size == 0 || memcmp(entry->bytes, key.data, key.size) == 0);
}

/* The link to the key's entry, or else the null link that ends its chain. There must be buckets. */
static struct entry **find(const struct store *store, vd_bytes key, uint64_t hash) {
  struct entry **link = bucket_of(store, hash);
  while (*link && !has_key(*link, key, hash))
    link = &(*link)->next;
  return link;
}

static int grow(struct store *store) {
  struct store grown = *store;
  grown.bucket_count = store->bucket_count > 0 ? 2 * store->bucket_count : FEWEST_BUCKETS;
  grown.buckets = calloc(grown.bucket_count, sizeof(struct entry *));
  if (!grown.buckets)
    return VD_ENOMEM;
  for (size_t i = 0; i < store->bucket_count; i++) {
    for (struct entry *entry = store->buckets[i], *next; entry; entry = next) {
      struct entry **bucket = bucket_of(&grown, entry->hash);
      next = entry->next;
      entry->next = *bucket;
      *bucket = entry;
    }
  }
  free(store->buckets);
  *store = grown;
  return 0;
}

static void copy(char *to, vd_bytes from) {
  if (from.size > 0)
    memcpy(to, from.data, from.size);
}

Value store_get(const struct store *store, vd_bytes key) {
  const struct entry *entry = store->buckets ? *find(store, key, hash_of(store, key)) : NULL;
  if (!entry)
    return (Value){.kind = Kind_Nil};
  return (Value){entry->kind, entry->number, {entry->bytes + entry->key_size, entry->text_size}};
}

int store_set(struct store *store, vd_bytes key, Value value) {
  if (store->count >= store->bucket_count / 2 && grow(store) < 0)
    return VD_ENOMEM;
  const uint64_t hash = hash_of(store, key);
  struct entry **link = find(store, key, hash);
  struct entry *entry = *link;
  const bool is_new = !entry;
  if (is_new || entry->text_size != value.text.size) {
    entry = realloc(entry, sizeof *entry + key.size + value.text.size);
    if (!entry)
      return VD_ENOMEM;
    *link = entry;
  }
  if (is_new) {
    *entry = (struct entry){.hash = hash, .key_size = (uint32_t)key.size};
    copy(entry->bytes, key);
    store->count++;
  }
  entry->kind = value.kind;
  entry->number = value.number;
  entry->text_size = (uint32_t)value.text.size;
  copy(entry->bytes + key.size, value.text);
  return 0;
}

bool store_delete(struct store *store, vd_bytes key) {
  if (!store->buckets)
    return false;
  struct entry **link = find(store, key, hash_of(store, key));
  struct entry *entry = *link;
  if (!entry)
    return false;
  *link = entry->next;
  free(entry);
  store->count--;
  return true;
}

void store_free(struct store *store) {
  for (size_t i = 0; i < store->bucket_count; i++) {
    for (struct entry *entry = store->buckets[i], *next; entry; entry = next) {
      next = entry->next;
      free(entry);
    }
  }
  free(store->buckets);
}
