/* Asks for successors, and decides whether a reduced set of them will do. */
#include "tools/lts/expansion.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

static bool resize(struct successors *out, size_t capacity) {
  uint64_t *keys = reallocarray(out->keys, capacity, out->packing->width * sizeof *keys);
  out->keys = keys ? keys : out->keys;
  label_id *labels = keys ? reallocarray(out->labels, capacity, sizeof *labels) : NULL;
  out->labels = labels ? labels : out->labels;
  out->capacity = labels ? capacity : out->capacity;
  out->has_given_up |= !labels;
  return labels != NULL;
}

bool successors_grow(struct successors *out) {
  return resize(out, 2 * out->capacity);
}

bool expansion_open(struct expansion *expansion, struct space *space,
                    const struct state_store *store) {
  *expansion = (struct expansion){
      .store = store, .expander = space->open(space), .successors.packing = &store->packing};
  return expansion->expander && expansion_reset(expansion);
}

void expansion_close(struct expansion *expansion) {
  if (expansion->expander && expansion->expander->close)
    expansion->expander->close(expansion->expander);
  free(expansion->parts);
  free(expansion->zeroes);
  free(expansion->successors.keys);
  free(expansion->successors.labels);
  free(expansion->successors.failures.items);
  *expansion = (struct expansion){0};
}

bool expansion_reset(struct expansion *expansion) {
  const struct packing *packing = &expansion->store->packing;
  struct successors *out = &expansion->successors;
  free(expansion->parts);
  free(expansion->zeroes);
  expansion->parts = calloc(packing->part_count + 1, sizeof *expansion->parts);
  expansion->zeroes = calloc(packing->width, sizeof *expansion->zeroes);
  out->count = out->failures.count = 0;
  out->is_cramped = false;
  return expansion->parts && expansion->zeroes && resize(out, FIRST_CAPACITY);
}

/* Every cycle has an edge that leads no further from the start. */
static bool may_close_cycle(const struct expansion *expansion, size_t first,
                            state_index level_end) {
  const struct successors *out = &expansion->successors;
  for (size_t i = first; i < out->ample_count; i++)
    if (store_find(expansion->store, out->keys + i * out->packing->width) < level_end)
      return true;
  return false;
}

void expansion_add(struct expansion *expansion, state_index state, state_index level_end) {
  struct successors *out = &expansion->successors;
  const size_t first = out->count;
  out->ample_count = 0;
  out->source = state == NO_STATE ? expansion->zeroes : store_key(expansion->store, state);
  key_unpack(out->source, out->packing, expansion->parts);
  expansion->expander->expand(expansion->expander, state == NO_STATE ? NULL : expansion->parts,
                              out);
  const bool is_reduced = out->ample_count > first && out->ample_count < out->count;
  if (UNLIKELY(is_reduced) && state != NO_STATE && level_end != NO_STATE &&
      !may_close_cycle(expansion, first, level_end))
    out->count = out->ample_count;
}
