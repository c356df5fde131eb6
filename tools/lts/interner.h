/* Numbers records of one size, from 0 in the order that they come, so that a part of a state can
 * stand for one. Any thread may use it. */
#ifndef TOOLS_LTS_INTERNER_H
#define TOOLS_LTS_INTERNER_H

#include <stddef.h>
#include <stdint.h>

#include "base/spinlock.h"

#define NO_RECORD UINT32_MAX

enum { FIRST_BLOCK_BITS = 4, BLOCK_COUNT = 32 - FIRST_BLOCK_BITS };

struct interner_slot {
  uint32_t hash;
  uint32_t number; /* plus 1, or 0 if it is free */
};

/* All zeroes but for the sizes is empty. */
struct interner {
  size_t key_size;    /* records are the same if so many of their first bytes are */
  size_t record_size; /* at least 1, and a multiple of their alignment */
  struct spinlock lock;
  uint32_t count;
  uint32_t capacity;
  struct interner_slot *slots;
  char *blocks[BLOCK_COUNT]; /* each twice the size of the last, so that no record moves */
};

/* The number of the record, which is copied if it is new. NO_RECORD if memory ran out. */
uint32_t interner_put(struct interner *interner, const void *record);

/* NO_RECORD if none has that key. */
uint32_t interner_find(struct interner *interner, const void *key);

/* The number must have come from interner_put, or from a thread that has been synchronised with. */
static inline void *interner_get(const struct interner *interner, uint32_t number) {
  const uint32_t place = number + (1U << FIRST_BLOCK_BITS);
  const unsigned top = 31 - (unsigned)__builtin_clz(place);
  return interner->blocks[top - FIRST_BLOCK_BITS] + (place - (1U << top)) * interner->record_size;
}

/* What the next interner_put would take for a larger table, or 0. For one thread alone. */
static inline size_t interner_growth_cost(const struct interner *interner) {
  return interner->count < interner->capacity / 2
             ? 0
             : 2 * sizeof *interner->slots * interner->capacity;
}

void interner_free(struct interner *interner);

#endif
