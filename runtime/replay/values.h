/* Payloads as a replay compares them, by their declared fields. */
#ifndef RUNTIME_REPLAY_VALUES_H
#define RUNTIME_REPLAY_VALUES_H

#include "monitor/schema.h"

/* Equal but for their secrets, and for where their pointers lead. */
bool vd__values_agree(const struct fields *fields, const void *recorded, const void *actual);

/* A secret or a non-null pointer, for which a recorded payload cannot stand in; or NULL. */
const struct field *vd__values_find_lost(const struct fields *fields, const void *recorded);

/* Whether a receiver could tell a recorded payload from the one that was sent. */
static inline bool values_need_original(const struct fields *fields) {
  return fields->has_secret || fields->has_opaque || fields->has_buffer;
}

#endif
