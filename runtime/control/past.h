/* What an actor or a message comes after: the sends that caused it, as a sparse vector clock, and
 * the time. Each actor has its own time, so that a timer can go ahead of unrelated mail without
 * moving anything else. */
#ifndef RUNTIME_CONTROL_PAST_H
#define RUNTIME_CONTROL_PAST_H

#include "base/deadlines.h"

struct agent;
struct driver;

/* The first `count` things that an agent sent. */
struct mark {
  const struct agent *sender;
  uint64_t count;
};

/* Never changed, and in the order of the senders' indexes. */
struct marks {
  size_t count;
  struct mark items[];
};

/* All zeroes is the start of the run. It is copied by assignment. */
struct past {
  const struct marks *others; /* or NULL */
  struct mark own;            /* apart from them, so that a send allocates nothing */
  instant time;
};

static inline size_t past_size(const struct past *past) {
  return (past->others ? past->others->count : 0) + (past->own.sender != NULL);
}

static inline struct mark past_mark(const struct past *past, size_t index) {
  return past->others && index < past->others->count ? past->others->items[index] : past->own;
}

bool vd__past_covers(const struct past *past, struct mark mark);

/* Makes `past` follow the others too. Unless the plan asks for races, it forgets the senders that
 * have nothing so old on its way. */
void vd__past_absorb(struct driver *driver, struct past *past, const struct past *others,
                     size_t count);

#endif
