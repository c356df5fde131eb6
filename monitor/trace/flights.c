/* The messages in flight while a trace is read. */
#include "monitor/trace/flights.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { FIRST_CAPACITY = 512, GROWTH = 4, CAPACITY_LIMIT = 1 << 29 };

static inline void link_flight(struct flights *flights, uint32_t number) {
  uint32_t *bucket = flights_bucket(flights, flights->items[number].stamp);
  flights->items[number].next = *bucket;
  *bucket = number;
}

static NOINLINE bool size_pouches(struct flights *flights, uint32_t capacity) {
  void *pouches = realloc(flights->pouches, capacity * sizeof *flights->pouches);
  if (pouches)
    flights->pouches = pouches;
  return pouches != NULL;
}

NOINLINE static bool grow(struct flights *flights) {
  if (flights->capacity >= CAPACITY_LIMIT)
    return false;
  const uint32_t capacity = MAX(flights->capacity * GROWTH, FIRST_CAPACITY);
  if (flights->pouches && !size_pouches(flights, capacity))
    return false;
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
    if (items[number].is_aloft)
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

NOINLINE static bool add_place(struct flights *flights) {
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
  flights->highest = number;
  return true;
}

/* It goes round twice as many places as are taken, so it seldom passes one that is. */
static inline uint32_t next_free_number(const struct flights *flights) {
  enum { SHORTEST_ROUND = 64 };
  uint32_t number = flights->latest;
  do
    number = number >= 2 * flights->count + SHORTEST_ROUND ? 1 : number + 1;
  while (number <= flights->highest && flights->items[number].is_aloft);
  return number;
}

uint32_t vd__flights_add(struct flights *flights, uint64_t stamp, const void *arguments,
                         size_t size) {
  const uint32_t number = next_free_number(flights);
  if (UNLIKELY(number > flights->highest) && !add_place(flights))
    return 0;
  struct flight *flight = &flights->items[number];
  if (size > POUCH_SIZE
          ? !(flight->far = malloc(align_up(size, sizeof(uint64_t))))
          : size > NEAR_SIZE && !flights->pouches && !size_pouches(flights, flights->capacity))
    return 0;
  flight->stamp = stamp;
  flight->size = (uint32_t)size;
  flight->is_aloft = true;
  copy_by_words(flight_arguments(flights, flight), arguments, size);
  link_flight(flights, number);
  flights->latest = number;
  flights->count++;
  return number;
}

void vd__flights_free(struct flights *flights) {
  for (uint32_t number = 1; flights->count > 0 && number <= flights->highest; number++)
    if (flights->items[number].is_aloft && flights->items[number].size > POUCH_SIZE)
      free(flights->items[number].far);
  free(flights->pouches);
  for (size_t i = 0; i < flights->rows.count; i++)
    free(flights->rows.items[i]);
  free(flights->rows.items);
  free(flights->items);
  free(flights->buckets);
}
