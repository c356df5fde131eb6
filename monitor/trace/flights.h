/* The messages in flight while a trace is read, by the stamps of their emits. Not thread-safe.
 *
 * A mailbox may hold millions, and they leave much as they came. So unlike a general hash table,
 * this one keeps neighbouring clocks in neighbouring buckets, and stays in the cache. */
#ifndef MONITOR_TRACE_FLIGHTS_H
#define MONITOR_TRACE_FLIGHTS_H

#include "monitor/trace/format.h"

struct flight {
  struct flight *next; /* in its bucket, or among the spares */
  struct passage passage;
  vd_ref from;
  vd_ref to;
  const struct message *message;
  uint32_t size; /* of `arguments` */
  uint8_t mode;  /* enum send_mode */
  bool is_taken; /* it has had its react, and awaits a reply or a break */
  _Alignas(uint64_t) uint8_t arguments[];
};

/* All zeroes is empty. */
struct flights {
  struct flight **buckets;
  size_t bucket_count; /* a power of two, or 0 */
  size_t count;
  struct flight *spares; /* of the smallest size */
  struct flight *landed; /* the last to be removed */
};

/* A new flight, of which only the passage and the size are set, or NULL if memory ran out. */
struct flight *vd__flights_add(struct flights *flights, uint64_t stamp, uint32_t size);

/* The link that points to the flight with that stamp, valid until the next change, or NULL. */
struct flight **vd__flights_find(const struct flights *flights, uint64_t stamp);

/* The flight's memory lasts until the next removal. */
void vd__flights_remove(struct flights *flights, struct flight **link);

void vd__flights_free(struct flights *flights);

#endif
