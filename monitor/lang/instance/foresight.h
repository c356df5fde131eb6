/* Fetches into the cache what events that are still to come will need.
 *
 * With a million keys, finding one is a chain of five misses: bucket, entry, slice, opening and
 * note. Whoever can look ahead shows each event here first. The chains of many are then followed
 * side by side, a link at a time, and each is in the cache when its turn comes. It changes
 * nothing, and holds on only to the words of indexes and `var`s, which last as long as their
 * instance. */
#ifndef MONITOR_LANG_INSTANCE_FORESIGHT_H
#define MONITOR_LANG_INSTANCE_FORESIGHT_H

#include "monitor/lang/instance/instance.h"

enum {
  FORESIGHT_LINKS = 5,
  FORESIGHT_PACE = 3, /* events between one link of a chain and the next */
  FORESIGHT_DISTANCE = FORESIGHT_LINKS * FORESIGHT_PACE, /* how far ahead to look */
  FORESIGHT_SLOTS = 16,
  FORESIGHT_WIDTH = 4, /* the most chains of one event */
};

/* All zeroes is ready, and is what it must be set to when an instance that it saw is freed. */
struct foresight {
  struct glimpse {
    uint32_t count;
    struct chain {
      const union word *table; /* where an instance keeps the collection */
      uint32_t hash;
      bool leads_to_slice;
    } chains[FORESIGHT_WIDTH];
  } glimpses[FORESIGHT_SLOTS]; /* a ring, one for each event */
  uint32_t newest;
};

/* Whether an instance has outgrown the cache, so that foresight repays its cost. */
bool vd__instance_is_large(const struct instance *instance);

/* If some of the instances have handlers for the event, which has a message, this adds the chains
 * that it would follow in them, and follows those of earlier events a link further. */
void vd__foresee(struct foresight *foresight, struct instance *const *instances, size_t count,
                 const struct event *event);

#endif
