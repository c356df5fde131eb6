/* A hash table from keys to values, both of which it copies. */
#ifndef STORE_H
#define STORE_H

#include "kv.vd.h"

/* All zeroes is empty. Give it a `seed` that clients cannot guess, or they can choose keys that
 * collide. */
struct store {
  uint64_t seed;
  struct entry *entries;
  size_t capacity; /* 0, or a power of two */
  size_t count;
};

/* Nil if the key is missing. The text is valid until the store next changes. */
Value store_get(const struct store *store, vd_bytes key);

/* `value` is not Nil. Fails with VD_ENOMEM, and then changes nothing. */
int store_set(struct store *store, vd_bytes key, Value value);

/* Whether the key was there. */
bool store_delete(struct store *store, vd_bytes key);

void store_free(struct store *store);

#endif
