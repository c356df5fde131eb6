/* What the steps of a driven run use, and so which of them may not change places. */
#ifndef RUNTIME_CONTROL_ACCESS_H
#define RUNTIME_CONTROL_ACCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How a step uses something that steps of other actors use too. */
enum access_mode {
  ACCESS_READ,
  ACCESS_SHARE, /* changes it, in a way that commutes with others of this mode */
  ACCESS_WRITE,
  ACCESS_FOLLOW, /* the same, in a step that could not have come before the uses so far */
};

struct access {
  uint64_t resource;
  enum access_mode mode;
};

struct footprint {
  const struct access *accesses;
  size_t count;
};

static inline bool modes_conflict(enum access_mode a, enum access_mode b) {
  return a != b || a >= ACCESS_WRITE;
}

/* Whether the order of two steps may matter. */
static inline bool footprints_conflict(struct footprint a, struct footprint b) {
  for (const struct access *one = a.accesses; one < a.accesses + a.count; one++)
    for (const struct access *other = b.accesses; other < b.accesses + b.count; other++)
      if (one->resource == other->resource && modes_conflict(one->mode, other->mode))
        return true;
  return false;
}

#endif
