/* Memory that is allocated piece by piece and freed all at once. */
#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

enum { BLOCK_SIZE = 16 * 1024 };

struct arena_block {
  struct arena_block *next;
  alignas(max_align_t) char bytes[];
};

void *vd__arena_allocate(struct arena *arena, size_t size) {
  if (size > PTRDIFF_MAX / 2)
    return NULL;
  size = align_up(MAX(size, 1), alignof(max_align_t));
  if (size > arena->left) {
    const size_t room = MAX(size, BLOCK_SIZE);
    struct arena_block *block = malloc(sizeof *block + room);
    if (!block)
      return NULL;
    block->next = arena->blocks;
    *arena = (struct arena){.blocks = block, .next = block->bytes, .left = room};
  }
  char *memory = arena->next;
  arena->next += size;
  arena->left -= size;
  return memset(memory, 0, size);
}

char *vd__arena_string(struct arena *arena, const char *bytes, size_t length) {
  char *copy = vd__arena_allocate(arena, length + 1);
  if (copy && length > 0)
    memcpy(copy, bytes, length);
  return copy;
}

void vd__arena_free(struct arena *arena) {
  for (struct arena_block *block = arena->blocks, *next; block; block = next) {
    next = block->next;
    free(block);
  }
  *arena = (struct arena){0};
}
