/* A hash table from non-zero 64-bit keys to pointers or numbers. Not thread-safe. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct table_entry {
  uint64_t key; /* 0 where the entry is free */
  union {
    void *value;
    size_t number;
  };
};

/* All zeroes is an empty table. It is at most half full, and probes linearly. */
struct table {
  struct table_entry *entries;
  size_t count;
  size_t capacity; /* a power of two, or 0 */
};

#define TABLE_FOR_EACH(entry, table)                                             \
  /* NOLINTNEXTLINE(bugprone-macro-parentheses): this declares `entry`. */       \
  for (struct table_entry *entry = vd__table_next(table, NULL); (entry) != NULL; \
       (entry) = vd__table_next(table, entry))

static inline size_t table_home(const struct table *table, uint64_t key) {
  const __uint128_t product = (__uint128_t)key * UINT64_C(0x9E3779B97F4A7C15);
  const uint64_t mixed = (uint64_t)(product >> 64) ^ (uint64_t)product;
  return (mixed ^ mixed >> 32) & (table->capacity - 1);
}

/* The entry for `key`, valid until the table changes, or NULL. */
static inline struct table_entry *table_find(const struct table *table, uint64_t key) {
  if (table->count == 0)
    return NULL;
  for (size_t i = table_home(table, key);; i = (i + 1) & (table->capacity - 1)) {
    if (table->entries[i].key == 0)
      return NULL;
    if (table->entries[i].key == key)
      return &table->entries[i];
  }
}

static inline void *table_get(const struct table *table, uint64_t key) {
  const struct table_entry *entry = table_find(table, key);
  return entry ? entry->value : NULL;
}

/* Adds or replaces. False, with the table unchanged, if memory ran out. */
bool vd__table_put(struct table *table, uint64_t key, void *value);
bool vd__table_put_number(struct table *table, uint64_t key, size_t number);

/* Removes `key` and returns its value, or NULL. */
void *vd__table_remove(struct table *table, uint64_t key);

/* The entry after `previous` in no particular order, the first after NULL, and NULL at the end. */
struct table_entry *vd__table_next(const struct table *table, const struct table_entry *previous);

void vd__table_free(struct table *table);

#endif
