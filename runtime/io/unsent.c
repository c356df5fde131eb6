/* A queue of bytes in one block, so that one send takes them all. */
#include "runtime/io/unsent.h"

#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

/* Small enough for malloc's per-thread cache. */
enum { LEAST_CAPACITY = 1024 };

/* The room left over is as large as what was moved, so each byte moves a bounded number of times.
 */
static bool make_room(struct unsent *unsent, size_t extra) {
  const size_t capacity = MAX(2 * unsent->size + extra, LEAST_CAPACITY);
  char *block = malloc(capacity);
  if (!block)
    return false;
  if (unsent->size > 0)
    memcpy(block, unsent->block + unsent->start, unsent->size);
  free(unsent->block);
  *unsent = (struct unsent){.block = block, .capacity = capacity, .size = unsent->size};
  return true;
}

bool vd__unsent_append(struct unsent *unsent, vd_bytes data) {
  if (data.size == 0)
    return true;
  if (unsent->capacity - unsent->start - unsent->size < data.size && !make_room(unsent, data.size))
    return false;
  memcpy(unsent->block + unsent->start + unsent->size, data.data, data.size);
  unsent->size += data.size;
  return true;
}

void vd__unsent_drop(struct unsent *unsent, size_t size) {
  unsent->start += size;
  unsent->size -= size;
  if (unsent->size == 0) {
    free(unsent->block);
    *unsent = (struct unsent){0};
  }
}
