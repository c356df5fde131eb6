/* Ends the runs that take too much memory or time while they still take steps. */
#ifndef TOOLS_MUTATE_WARDEN_H
#define TOOLS_MUTATE_WARDEN_H

#include "tools/explore/pool.h"

struct allowance {
  uint64_t memory; /* resident, in bytes */
  vd_duration time;
};

enum excess { EXCESS_NONE, EXCESS_MEMORY, EXCESS_TIME };

struct warden;

/* For a pool of that size. NULL if it has no memory or no thread. */
struct warden *warden_open(size_t pool_size, struct allowance allowance);
void warden_close(struct warden *warden);

/* For a run that has just been started. */
void warden_admit(struct warden *warden, const struct run *run);

/* For one that has just been awaited: why the warden killed it, if it did. */
enum excess warden_release(struct warden *warden, const struct run *run);

#endif
