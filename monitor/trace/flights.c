/* The messages in flight while a trace is read. */
#include "monitor/trace/flights.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { FIRST_CAPACITY = 512, GROWTH = 4, CAPACITY_LIMIT = 1 << 29 };

/* Memory for arguments of up to this size is reused. */
enum { POUCH_SIZE = 72 };

struct pouch {
  struct pouch *next;
};

static inline void link_flight(struct flights *flights, uint32_t number) {
  uint32_t *bucket = flights_bucket(flights, flights->items[number].stamp);
  flights->items[number].next = *bucket;
  *bucket = number;
}

/* There is no spare, so every flight is in the air. */
NOINLINE static bool grow(struct flights *flights) {
  if (flights->capacity >= CAPACITY_LIMIT)
    return false;
  const uint32_t capacity = MAX(flights->capacity * GROWTH, FIRST_CAPACITY);
  uint32_t *buckets = calloc(2 * (size_t)capacity + BUCKETS_AHEAD, sizeof *buckets);
  struct flight *items = buckets ? realloc(flights->items, capacity * sizeof *items) : NULL;
  if (!items) {
    free(buckets);
    return false;
  }
  free(flights->buckets);
  flights->items = items;
  flights->buckets = buckets;
  flights->capacity = capacity;
  for (uint32_t number = 1; number <= flights->highest; number++)
    link_flight(flights, number);
  return true;
}

/* Has the pages of the next flights mapped in one call, which is quicker than a fault for each. */
static void populate(const struct flights *flights, uint32_t number) {
  enum { STEP = 4096, ALIGNMENT = 64 << 10 };
  if (number % STEP != 0 || flights->capacity - number < 2 * STEP)
    return;
  char *start = (char *)&flights->items[number];
  (void)madvise(start + -(uintptr_t)start % ALIGNMENT, STEP * sizeof *flights->items,
                MADV_POPULATE_WRITE);
}

NOINLINE static bool add_spare(struct flights *flights) {
  const uint32_t number = flights->highest + 1;
  if (number >= flights->capacity && !grow(flights))
    return false;
  if (number / PASSAGES_PER_ROW == flights->rows.count) {
    struct passage *row = malloc(PASSAGES_PER_ROW * sizeof *row);
    if (!row || !ARRAY_PUSH(&flights->rows, row)) {
      free(row);
      return false;
    }
  }
  populate(flights, number);
  flights->items[number] = (struct flight){0};
  flights->spare = flights->highest = number;
  return true;
}

static uint8_t *allocate_far(struct flights *flights, size_t size) {
  struct pouch *pouch = flights->pouches;
  if (size > POUCH_SIZE || !pouch)
    return malloc(align_up(MAX(size, POUCH_SIZE), sizeof(uint64_t)));
  flights->pouches = pouch->next;
  return (uint8_t *)pouch;
}

void vd__flights_release_far(struct flights *flights, const struct flight *flight) {
  if (flight->size > POUCH_SIZE) {
    free(flight->far);
    return;
  }
  struct pouch *pouch = (void *)flight->far;
  pouch->next = flights->pouches;
  flights->pouches = pouch;
}

uint32_t vd__flights_add(struct flights *flights, uint64_t stamp, const void *arguments,
                         size_t size) {
  if (UNLIKELY(!flights->spare) && !add_spare(flights))
    return 0;
  const uint32_t number = flights->spare;
  struct flight *flight = &flights->items[number];
  if (size > NEAR_SIZE && !(flight->far = allocate_far(flights, size)))
    return 0;
  copy_by_words(size > NEAR_SIZE ? flight->far : flight->near, arguments, size);
  flights->spare = flight->next;
  flight->stamp = stamp;
  flight->size = (uint32_t)size;
  link_flight(flights, number);
  return number;
}

void vd__flights_free(struct flights *flights) {
  for (uint32_t number = 1; number <= flights->highest; number++)
    if (flights->items[number].size > NEAR_SIZE)
      free(flights->items[number].far);
  for (struct pouch *pouch = flights->pouches, *next; pouch; pouch = next) {
    next = pouch->next;
    free(pouch);
  }
  for (size_t i = 0; i < flights->rows.count; i++)
    free(flights->rows.items[i]);
  free(flights->rows.items);
  free(flights->items);
  free(flights->buckets);
}
