/* The names that an actor has learned. Stopped names are exempt from the laws, so any of those may
 * be forgotten. Not thread-safe. */
#ifndef MONITOR_CHECK_ACQUAINTANCE_H
#define MONITOR_CHECK_ACQUAINTANCE_H

#include "base/macros.h"
#include "vedette/types.h"

enum { FIRST_NAMES = 3 };

struct roster;

/* All zeroes is empty. A null name marks a free place. */
struct acquaintance {
  vd_ref first[FIRST_NAMES]; /* most learn no more */
  vd_ref *rest;              /* or NULL. It is at most half full, and probes linearly. */
  uint32_t count;            /* of the rest */
  uint32_t bits;             /* of a place among the rest */
};

/* Where `name` is among the rest, or would be. Slots are dense, and the top of this product spreads
 * a run of them with hardly a collision, each of which would cost a mispredicted branch. */
static inline vd_ref *acquaintance_place(const struct acquaintance *known, vd_ref name) {
  size_t place = name.id * UINT64_C(0x9E3779B97F4A7C15) >> (64 - known->bits);
  while (!vd_ref_equal(known->rest[place], name) && !vd_ref_is_null(known->rest[place]))
    place = (place + 1) & (((size_t)1 << known->bits) - 1);
  return &known->rest[place];
}

static ALWAYS_INLINE bool acquaintance_has(const struct acquaintance *known, vd_ref name) {
  for (size_t i = 0; i < FIRST_NAMES; i++)
    if (vd_ref_equal(known->first[i], name))
      return true;
  return known->rest && vd_ref_equal(*acquaintance_place(known, name), name);
}

/* Adds a name that it lacks. False if memory ran out. */
bool vd__acquaintance_add(struct acquaintance *known, vd_ref name, const struct roster *roster);

void vd__acquaintance_free(struct acquaintance *known);

#endif
