/* A hash table of numbers, over records that stay where they are. */
#include "tools/lts/interner.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FIRST_CAPACITY = 32, MOST_CAPACITY = 1 << 30 };

/* The slot that has it, or else the free one for it. */
static uint32_t *find(const struct interner *interner, const void *record, uint64_t hash) {
  for (uint64_t place = hash;; place++) {
    uint32_t *slot = &interner->slots[place & (interner->capacity - 1)];
    if (*slot == 0 || memcmp(interner_get(interner, *slot - 1), record, interner->key_size) == 0)
      return slot;
  }
}

static bool grow_slots(struct interner *interner) {
  const uint32_t capacity = MAX(2 * interner->capacity, FIRST_CAPACITY);
  uint32_t *slots = capacity <= MOST_CAPACITY ? calloc(capacity, sizeof *slots) : NULL;
  if (!slots)
    return false;
  for (uint32_t number = 0; number < interner->count; number++) {
    uint64_t place = XXH3_64bits(interner_get(interner, number), interner->key_size);
    while (slots[place & (capacity - 1)])
      place++;
    slots[place & (capacity - 1)] = number + 1;
  }
  free(interner->slots);
  interner->slots = slots;
  interner->capacity = capacity;
  return true;
}

static bool append(struct interner *interner, const void *record) {
  const uint32_t place = interner->count + (1U << FIRST_BLOCK_BITS);
  const bool begins_block = (place & (place - 1)) == 0;
  if (begins_block && !(interner->blocks[__builtin_ctz(place) - FIRST_BLOCK_BITS] =
                            reallocarray(NULL, place, interner->record_size)))
    return false;
  memcpy(interner_get(interner, interner->count++), record, interner->record_size);
  return true;
}

uint32_t interner_put(struct interner *interner, const void *record) {
  const uint64_t hash = XXH3_64bits(record, interner->key_size);
  uint32_t number = NO_RECORD;
  spin_lock(&interner->lock);
  if (interner->count < interner->capacity / 2 || grow_slots(interner)) {
    uint32_t *slot = find(interner, record, hash);
    if (*slot == 0 && append(interner, record))
      *slot = interner->count;
    number = *slot - 1;
  }
  spin_unlock(&interner->lock);
  return number;
}

void interner_free(struct interner *interner) {
  free(interner->slots);
  for (size_t i = 0; i < BLOCK_COUNT; i++)
    free(interner->blocks[i]);
}
