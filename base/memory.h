/* How much memory there is. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <uv.h>

#include "base/macros.h"

/* In bytes: the machine's, or the container's if that is less. */
static inline uint64_t usable_memory(void) {
  const uint64_t constraint = uv_get_constrained_memory();
  return MIN(uv_get_total_memory(), constraint > 0 ? constraint : UINT64_MAX);
}

#endif
