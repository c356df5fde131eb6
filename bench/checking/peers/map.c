/* The hand-written checker's keys, and a chained hash table of them. */
#include "map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static void *present(void *memory) {
  if (!memory) {
    perror("checker");
    exit(2);
  }
  return memory;
}

struct key read_key(const char *field) {
  if (!HAS_STRING_KEYS)
    return (struct key){.code = strtoull(field, NULL, 10)};
  const size_t length = strlen(field);
  return (struct key){XXH3_64bits(field, length), field, length};
}

bool keys_are_equal(const struct key *a, const struct key *b) {
  return a->code == b->code &&
         (!HAS_STRING_KEYS || (a->length == b->length && memcmp(a->text, b->text, a->length) == 0));
}

static struct entry **bucket_of(const struct map *map, const struct key *key) {
  return &map->buckets[key->code * UINT64_C(0x9E3779B97F4A7C15) >> 32 & (map->capacity - 1)];
}

static void grow(struct map *map) {
  const struct map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 64;
  map->buckets = present(calloc(map->capacity, sizeof(struct entry *)));
  for (size_t i = 0; i < old.capacity; i++)
    for (struct entry *entry = old.buckets[i], *next; entry; entry = next) {
      struct entry **bucket = bucket_of(map, &entry->key);
      next = entry->next;
      entry->next = *bucket;
      *bucket = entry;
    }
  free(old.buckets);
}

struct entry **map_find(struct map *map, const struct key *key) {
  if (2 * map->count >= map->capacity)
    grow(map);
  struct entry **link = bucket_of(map, key);
  while (*link && !keys_are_equal(&(*link)->key, key))
    link = &(*link)->next;
  return link;
}

static struct key copy_key(const struct key *key, char *room) {
  return (struct key){key->code, key->text ? memcpy(room, key->text, key->length) : NULL,
                      key->length};
}

struct entry *map_add(struct map *map, struct entry **link, const struct key *key,
                      const struct key *holder) {
  struct entry *entry =
      present(malloc(sizeof *entry + key->length + (holder ? holder->length : 0)));
  *entry = (struct entry){0};
  entry->key = copy_key(key, entry->texts);
  if (holder)
    entry->holder = copy_key(holder, entry->texts + key->length);
  map->count++;
  *link = entry;
  return entry;
}

void map_remove(struct map *map, struct entry **link) {
  struct entry *entry = *link;
  *link = entry->next;
  map->count--;
  free(entry);
}
