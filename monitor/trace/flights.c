/* The messages in flight while a trace is read. */
#include "monitor/trace/flights.h"

#include <string.h>

enum { FIRST_CAPACITY = 512, GROWTH = 4, CAPACITY_LIMIT = 1 << 29 };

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
  uint32_t *buckets = calloc(2 * (size_t)capacity, sizeof *buckets);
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

uint32_t vd__flights_add(struct flights *flights, uint64_t stamp, const uint8_t *arguments,
                         size_t size, size_t readable) {
  if (!flights->spare && flights->highest + 1 >= flights->capacity && !grow(flights))
    return 0;
  const uint32_t number = flights->spare ? flights->spare : flights->highest + 1;
  struct flight *flight = &flights->items[number];
  if (LIKELY(size <= NEAR_SIZE && readable >= NEAR_SIZE))
    memcpy(flight->near, arguments, NEAR_SIZE); /* a constant size takes no call */
  else if (size <= NEAR_SIZE)
    memcpy(flight->near, arguments, size);
  else if ((flight->far = malloc(size)))
    memcpy(flight->far, arguments, size);
  else
    return 0;

  if (flights->spare)
    flights->spare = flight->next;
  else
    flights->highest = number;
  flight->stamp = stamp;
  flight->size = (uint32_t)size;
  link_flight(flights, number);
  return number;
}

void vd__flights_free(struct flights *flights) {
  for (uint32_t number = 1; number <= flights->highest; number++)
    if (flights->items[number].size > NEAR_SIZE)
      free(flights->items[number].far);
  free(flights->items);
  free(flights->buckets);
}
