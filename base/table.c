/* A hash table from non-zero 64-bit keys to pointers or numbers. */
#include "base/table.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 8 };

static void insert(struct table *table, struct table_entry entry) {
  size_t i = table_home(table, entry.key);
  while (table->entries[i].key != 0 && table->entries[i].key != entry.key)
    i = (i + 1) & (table->capacity - 1);
  table->count += table->entries[i].key == 0;
  table->entries[i] = entry;
}

static bool reserve(struct table *table) {
  if (table->count < table->capacity / 2)
    return true;
  struct table grown = {.capacity = table->capacity ? table->capacity * 2 : FIRST_CAPACITY};
  grown.entries = calloc(grown.capacity, sizeof *grown.entries);
  if (!grown.entries)
    return false;
  TABLE_FOR_EACH (entry, table)
    insert(&grown, *entry);
  free(table->entries);
  *table = grown;
  return true;
}

static bool put(struct table *table, struct table_entry entry) {
  if (!reserve(table))
    return false;
  insert(table, entry);
  return true;
}

bool vd__table_put(struct table *table, uint64_t key, void *value) {
  return put(table, (struct table_entry){.key = key, .value = value});
}

bool vd__table_put_number(struct table *table, uint64_t key, size_t number) {
  return put(table, (struct table_entry){.key = key, .number = number});
}

void *vd__table_remove(struct table *table, uint64_t key) {
  const struct table_entry *found = table_find(table, key);
  if (!found)
    return NULL;
  void *value = found->value;

  /* Later entries of the run move back over the gap, so that no tombstone is needed. */
  const size_t mask = table->capacity - 1;
  size_t gap = (size_t)(found - table->entries);
  for (size_t i = (gap + 1) & mask; table->entries[i].key != 0; i = (i + 1) & mask) {
    const size_t displacement = (i - table_home(table, table->entries[i].key)) & mask;
    if (displacement >= ((i - gap) & mask)) {
      table->entries[gap] = table->entries[i];
      gap = i;
    }
  }
  table->entries[gap] = (struct table_entry){0};
  table->count--;
  return value;
}

struct table_entry *vd__table_next(const struct table *table, const struct table_entry *previous) {
  for (size_t i = previous ? (size_t)(previous - table->entries) + 1 : 0; i < table->capacity; i++)
    if (table->entries[i].key != 0)
      return &table->entries[i];
  return NULL;
}

void vd__table_free(struct table *table) {
  free(table->entries);
  *table = (struct table){0};
}
