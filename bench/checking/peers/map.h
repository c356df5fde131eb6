/* The hand-written checker's keys, and a chained hash table of them. Running out of memory ends the
 * process. */
#ifndef BENCH_MAP_H
#define BENCH_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A key as it is read from a line, whose text it borrows. */
struct key {
  uint64_t code;    /* the integer itself, or a string's hash */
  const char *text; /* NULL for an integer */
  size_t length;
};

struct entry {
  struct entry *next;
  struct key key;
  struct key holder; /* only if the entry was added with one */
  int64_t number;
  char texts[];
};

/* All zeroes is an empty map. */
struct map {
  struct entry **buckets;
  size_t capacity; /* a power of two, or 0 */
  size_t count;
};

struct key read_key(const char *field);
bool keys_are_equal(const struct key *a, const struct key *b);

/* The link that points at the key's entry, or at NULL. It is valid until the map's next use. */
struct entry **map_find(struct map *map, const struct key *key);

/* Adds an entry at a link that points at NULL, with copies of the keys. `holder` may be NULL. */
struct entry *map_add(struct map *map, struct entry **link, const struct key *key,
                      const struct key *holder);
void map_remove(struct map *map, struct entry **link);

#endif
