/* Memory that is allocated piece by piece and freed all at once. Not thread-safe. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

/* All zeroes is an empty arena. */
struct arena {
  struct arena_block *blocks;
  char *next;
  size_t left;
};

/* Zeroed memory, aligned for any type, or NULL. */
void *vd__arena_allocate(struct arena *arena, size_t size);

/* A terminated copy of `length` bytes, or NULL. */
char *vd__arena_string(struct arena *arena, const char *bytes, size_t length);

/* Frees everything, and leaves the arena empty. */
void vd__arena_free(struct arena *arena);

#endif
