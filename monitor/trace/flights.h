/* The messages in flight while a trace is read, by the stamps of their emits. Not thread-safe.
 *
 * A mailbox may hold millions, and they leave much as they came. So unlike a general hash table,
 * this one keeps neighbouring clocks in neighbouring buckets, and hands out its places in rotation.
 * Both are then read in order, which the processor foresees. */
#ifndef MONITOR_TRACE_FLIGHTS_H
#define MONITOR_TRACE_FLIGHTS_H

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/macros.h"
#include "base/words.h"
#include "monitor/trace/format.h"

enum {
  NEAR_SIZE = 24,    /* arguments up to this size are kept in the flight itself */
  POUCH_SIZE = 72,   /* and up to this size in the pouch of its number */
  BUCKETS_AHEAD = 6, /* in buckets; so many more than are used lie at the end */
  PASSAGES_PER_ROW = 1024,
  NEIGHBOURHOOD = 256, /* so many clocks in a row, of one lane, have buckets in a row */
};

/* What a message in flight needs next. */
enum flight_stage {
  AWAITS_TAKING = 0, /* a react or a drop */
  AWAITS_ANSWER = 1, /* a reply or a break */
  AWAITS_ARRIVAL = 2,
  AWAITS_NOTHING = 3, /* so it is in flight no more */
};

/* For an event that has a passage. */
static inline enum flight_stage stage_after(const struct event *event) {
  if (event->verb == VERB_REACT)
    return expects_reply(event->message, event->mode) ? AWAITS_ANSWER : AWAITS_NOTHING;
  if (event->verb == VERB_EMIT || event->verb == VERB_ARRIVE)
    return event->is_held ? AWAITS_ARRIVAL : AWAITS_TAKING;
  return AWAITS_NOTHING;
}

/* For the verb of such an event, other than an emit. */
static inline enum flight_stage stage_awaiting(enum verb verb) {
  if (verb == VERB_ARRIVE)
    return AWAITS_ARRIVAL;
  return verb == VERB_REPLY || verb == VERB_BREAK ? AWAITS_ANSWER : AWAITS_TAKING;
}

struct flight {
  uint64_t stamp;
  vd_ref from;
  vd_ref to;
  uint32_t next; /* in its bucket, or 0 */
  uint32_t message_id;
  uint32_t size; /* of its arguments */
  uint8_t mode;  /* enum send_mode */
  bool is_aloft; /* or else its place is free */
  uint8_t stage; /* enum flight_stage */
  union {
    uint8_t near[NEAR_SIZE];
    uint8_t *far;
  };
};

/* All zeroes is empty. Flights are numbered from 1, and numbers are reused. */
struct flights {
  struct flight *items;
  ARRAY(struct passage *) rows;   /* of passages, which never move, and are not touched here */
  uint8_t (*pouches)[POUCH_SIZE]; /* as many as the capacity, or NULL until one is needed */
  uint32_t *buckets;              /* twice as many as the capacity */
  uint32_t capacity;              /* a power of two, or 0 */
  uint32_t highest;               /* of the numbers so far */
  uint32_t latest;                /* the number that was last handed out */
  uint32_t count;                 /* of those aloft */
};

/* Copies the arguments with copy_by_words. Returns the number of a flight that has only those and
 * its stamp, or 0 if memory ran out. The items may move. */
uint32_t vd__flights_add(struct flights *flights, uint64_t stamp, const void *arguments,
                         size_t size);

void vd__flights_free(struct flights *flights);

static inline uint8_t *flight_arguments(const struct flights *flights, struct flight *flight) {
  if (flight->size <= NEAR_SIZE)
    return flight->near;
  return flight->size <= POUCH_SIZE ? flights->pouches[flight - flights->items] : flight->far;
}

static inline struct passage *flights_passage(const struct flights *flights, uint32_t number) {
  return &flights->rows.items[number / PASSAGES_PER_ROW][number % PASSAGES_PER_ROW];
}

static inline uint32_t *flights_bucket(const struct flights *flights, uint64_t stamp) {
  const uint64_t clock = stamp_clock(stamp);
  const uint64_t neighbourhood = stamp_make(clock / NEIGHBOURHOOD, stamp_lane(stamp));
  const uint64_t start = neighbourhood * UINT64_C(0x9E3779B97F4A7C15) >> 32;
  return &flights->buckets[(start + clock) & (2 * flights->capacity - 1)];
}

/* The link that holds the number of the flight with that stamp, until the next change, or NULL. */
static inline uint32_t *flights_find(const struct flights *flights, uint64_t stamp) {
  if (flights->capacity == 0)
    return NULL;
  uint32_t *bucket = flights_bucket(flights, stamp);
  /* A later message of the same backlog is likely to be wanted soon. */
  __builtin_prefetch(&flights->items[bucket[BUCKETS_AHEAD]]);
  for (uint32_t *link = bucket; *link; link = &flights->items[*link].next)
    if (flights->items[*link].stamp == stamp)
      return link;
  return NULL;
}

static inline void flights_remove(struct flights *flights, uint32_t *link) {
  struct flight *flight = &flights->items[*link];
  if (UNLIKELY(flight->size > POUCH_SIZE))
    free(flight->far);
  *link = flight->next;
  flight->is_aloft = false;
  flights->count--;
}

#endif
