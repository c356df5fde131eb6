/* The bytes that a socket has yet to send. */
#ifndef RUNTIME_IO_UNSENT_H
#define RUNTIME_IO_UNSENT_H

#include "vedette/types.h"

/* All zeroes is empty, and an empty one holds no memory. */
struct unsent {
  char *block;
  size_t capacity;
  size_t start;
  size_t size;
};

/* False, with nothing changed, if memory ran out. */
bool vd__unsent_append(struct unsent *unsent, vd_bytes data);

/* Forgets the oldest `size` bytes. */
void vd__unsent_drop(struct unsent *unsent, size_t size);

static inline vd_bytes unsent_bytes(const struct unsent *unsent) {
  return (vd_bytes){unsent->block + unsent->start, unsent->size};
}

#endif
