/* The messages in flight while a trace is read. */
#include "monitor/trace/flights.h"

#include <stdlib.h>

enum {
  FIRST_BUCKET_COUNT = 1024,
  SMALLEST_SIZE = 32,  /* of arguments; flights with no more than this are reused */
  NEIGHBOURHOOD = 256, /* so many clocks in a row, of one lane, have buckets in a row */
};

static struct flight **bucket_of(const struct flights *flights, uint64_t stamp) {
  const uint64_t clock = stamp_clock(stamp);
  const uint64_t neighbourhood = stamp_make(clock / NEIGHBOURHOOD, stamp_lane(stamp));
  const uint64_t start = neighbourhood * UINT64_C(0x9E3779B97F4A7C15) >> 32;
  return &flights->buckets[(start + clock) & (flights->bucket_count - 1)];
}

static void push(struct flight **list, struct flight *flight) {
  flight->next = *list;
  *list = flight;
}

static struct flight *pop(struct flight **list) {
  struct flight *flight = *list;
  *list = flight->next;
  return flight;
}

NOINLINE static bool grow(struct flights *flights) {
  struct flights grown = *flights;
  grown.bucket_count = MAX(flights->bucket_count * 4, FIRST_BUCKET_COUNT);
  grown.buckets = calloc(grown.bucket_count, sizeof(struct flight *));
  if (!grown.buckets)
    return false;
  for (size_t i = 0; i < flights->bucket_count; i++) {
    while (flights->buckets[i]) {
      struct flight *flight = pop(&flights->buckets[i]);
      push(bucket_of(&grown, flight->passage.stamp), flight);
    }
  }
  free(flights->buckets);
  *flights = grown;
  return true;
}

struct flight *vd__flights_add(struct flights *flights, uint64_t stamp, uint32_t size) {
  if (flights->count >= flights->bucket_count / 2 && !grow(flights))
    return NULL;
  struct flight *flight = size <= SMALLEST_SIZE && flights->spares
                              ? pop(&flights->spares)
                              : malloc(sizeof *flight + MAX(size, SMALLEST_SIZE));
  if (!flight)
    return NULL;
  flight->passage = (struct passage){.stamp = stamp};
  flight->size = size;
  push(bucket_of(flights, stamp), flight);
  flights->count++;
  return flight;
}

struct flight **vd__flights_find(const struct flights *flights, uint64_t stamp) {
  if (flights->count == 0)
    return NULL;
  for (struct flight **link = bucket_of(flights, stamp); *link; link = &(*link)->next)
    if ((*link)->passage.stamp == stamp)
      return link;
  return NULL;
}

void vd__flights_remove(struct flights *flights, struct flight **link) {
  struct flight *previous = flights->landed;
  flights->landed = pop(link);
  flights->count--;
  if (previous && previous->size <= SMALLEST_SIZE)
    push(&flights->spares, previous);
  else
    free(previous);
}

static void free_list(struct flight **list) {
  while (*list)
    free(pop(list));
}

void vd__flights_free(struct flights *flights) {
  for (size_t i = 0; i < flights->bucket_count; i++)
    free_list(&flights->buckets[i]);
  free_list(&flights->spares);
  free(flights->landed);
  free(flights->buckets);
}
