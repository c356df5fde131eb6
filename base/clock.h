/* The machine's monotonic clock. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <uv.h>

#include "base/deadlines.h"

/* A longer wait could overflow the clock that libuv adds it to. */
#define LONGEST_SLEEP INT64_C(3600000000000)

static inline instant real_time(void) {
  return (instant)uv_hrtime();
}

#endif
