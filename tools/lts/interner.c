/* A hash table of numbers, over records that stay where they are. */
#include "tools/lts/interner.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FIRST_CAPACITY = 32, MOST_CAPACITY = 1 << 30 };

static uint32_t hash_of(const struct interner *interner, const void *key) {
  return (uint32_t)XXH3_64bits(key, interner->key_size);
}

/* The slot that has it, or else the free one for it. */
static struct interner_slot *find(const struct interner *interner, const void *key, uint32_t hash) {
  for (uint32_t place = hash;; place++) {
    struct interner_slot *slot = &interner->slots[place & (interner->capacity - 1)];
    if (slot->number == 0 || (slot->hash == hash && memcmp(interner_get(interner, slot->number - 1),
                                                           key, interner->key_size) == 0))
      return slot;
  }
}

static bool grow_slots(struct interner *interner) {
  const uint32_t capacity = MAX(2 * interner->capacity, FIRST_CAPACITY);
  struct interner_slot *slots = capacity <= MOST_CAPACITY ? calloc(capacity, sizeof *slots) : NULL;
  if (!slots)
    return false;
  for (uint32_t i = 0; i < interner->capacity; i++) {
    const struct interner_slot slot = interner->slots[i];
    if (slot.number == 0)
      continue;
    uint32_t place = slot.hash;
    while (slots[place & (capacity - 1)].number != 0)
      place++;
    slots[place & (capacity - 1)] = slot;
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
  const uint32_t hash = hash_of(interner, record);
  uint32_t number = NO_RECORD;
  spin_lock(&interner->lock);
  if (interner->count < interner->capacity / 2 || grow_slots(interner)) {
    struct interner_slot *slot = find(interner, record, hash);
    if (slot->number == 0 && append(interner, record))
      *slot = (struct interner_slot){hash, interner->count};
    number = slot->number - 1;
  }
  spin_unlock(&interner->lock);
  return number;
}

uint32_t interner_find(struct interner *interner, const void *key) {
  const uint32_t hash = hash_of(interner, key);
  spin_lock(&interner->lock);
  const uint32_t number = interner->slots ? find(interner, key, hash)->number - 1 : NO_RECORD;
  spin_unlock(&interner->lock);
  return number;
}

void interner_free(struct interner *interner) {
  free(interner->slots);
  for (size_t i = 0; i < BLOCK_COUNT; i++)
    free(interner->blocks[i]);
}
