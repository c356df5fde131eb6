/* The machine's monotonic clock. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <uv.h>

#include "base/deadlines.h"

static inline instant real_time(void) {
  return (instant)uv_hrtime();
}

#endif
