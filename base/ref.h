/* The two halves of a reference: a slot, and which of that slot's occupants is meant. */
#ifndef BASE_REF_H
#define BASE_REF_H

#include "vedette/types.h"

/* Slots are dense from 0, and a slot's generations rise from 1. */
enum { REF_SLOT_LIMIT = 1 << 28 };

/* The host, which is the parent of the top-level actors and has the path "/". */
#define REF_HOST ref_make(0, 1)

static inline vd_ref ref_make(uint32_t slot, uint32_t generation) {
  return (vd_ref){(uint64_t)generation << 32 | slot};
}

static inline uint32_t ref_slot(vd_ref ref) {
  return (uint32_t)ref.id;
}

static inline uint32_t ref_generation(vd_ref ref) {
  return (uint32_t)(ref.id >> 32);
}

#endif
