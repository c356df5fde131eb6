/* The slices of a spec with `each`: their memory, and their indexes. */
#include <alloca.h>

#include "monitor/lang/instance/state.h"
#include "monitor/lang/values/entries.h"

void vd__lay_out_slices(struct automaton *automaton) {
  automaton->key_type = automaton->indexes.items[0]->type->key;
  automaton->key_offset = automaton->keys.items[0]->address.offset;
  automaton->lead_size =
      (automaton->indexes.count - 1) * sizeof(struct neighbours) + sizeof(struct keyed_part);
  automaton->slice_size = automaton->lead_size + sizeof(struct slice) +
                          automaton->widths[AREA_SLICE] * sizeof(union word);
}

/* The position of `key` in an index, where it leads to no slice if it is new; or ABSENT. */
static ALWAYS_INLINE uint32_t enter_key(struct instance *instance, uint32_t index,
                                        const union word *key) {
  struct collection **map = &instance->indexes[index].collection;
  if (UNLIKELY(!*map) &&
      !(*map = vd__collection_create(&instance->heap,
                                     instance->automaton->indexes.items[index]->type, false)))
    return ABSENT;
  return collection_add(&instance->heap, map, key);
}

/* `key` is that of an entry, which is never lent. */
static struct slice *create_slice(struct instance *instance, const union word *key) {
  const struct automaton *automaton = instance->automaton;
  char *memory = heap_take(&instance->heap, automaton->slice_size);
  if (!memory)
    return NULL;
  struct slice *slice = (void *)(memory + automaton->lead_size);
  *slice = (struct slice){.state = &automaton->states.items[0]};
  clear_words(slice->words, automaton->widths[AREA_SLICE]);
  (void)value_initialise(&instance->heap, automaton->key_type, key_of(automaton, slice), key);
  struct keyed_part *part = keyed_part(slice);
  part->routes = 0;
  part->noted = 0;
  return slice;
}

/* With many keys these are out of the cache, and are better missed together than one by one. */
static ALWAYS_INLINE void prefetch_parts(struct slice *slice) {
  __builtin_prefetch(slice->pending);
  __builtin_prefetch(slice->words[0].string);
  __builtin_prefetch(keyed_part(slice)->history[history_at(0)]);
}

struct slice *vd__slice_for(struct instance *instance, const union word *key) {
  const uint32_t position = enter_key(instance, 0, key);
  if (position == ABSENT)
    return NULL;
  struct collection *map = instance->indexes[0].collection;
  union word *entry = slot_at(map, position);
  struct slice **slice = &entry[map->member_width].slice;
  if (*slice)
    prefetch_parts(*slice);
  else if (!(*slice = create_slice(instance, entry)))
    return NULL;
  keyed_part(*slice)->position = position;
  return *slice;
}

/* Puts end to end the parts of a slice's key that an index goes by. They are only borrowed. */
static const union word *gather_parts(const struct index *index, const struct slice *slice,
                                      union word *parts) {
  union word *next = parts;
  for (size_t i = 0; i < index->parts.count; i++) {
    const struct variable *part = index->parts.items[i];
    copy_words(next, slice->words + part->address.offset, part->type->width);
    next += part->type->width;
  }
  return parts;
}

static bool enlist_in(struct instance *instance, const struct index *index, struct slice *slice) {
  union word *parts = alloca(index->type->key->width * sizeof *parts);
  const uint32_t position = enter_key(instance, index->number, gather_parts(index, slice, parts));
  if (position == ABSENT)
    return false;
  union word *newest = value_at(instance->indexes[index->number].collection, position);
  *neighbours_in(index, slice) = (struct neighbours){.older = newest->slice};
  if (newest->slice)
    neighbours_in(index, newest->slice)->newer = slice;
  newest->slice = slice;
  return true;
}

bool vd__slice_enlist(struct instance *instance, struct slice *slice) {
  for (size_t i = 1; i < instance->automaton->indexes.count; i++)
    if (!enlist_in(instance, instance->automaton->indexes.items[i], slice))
      return false;
  return true;
}

static NOINLINE void delist_from(struct instance *instance, const struct index *index,
                                 struct slice *slice) {
  const struct neighbours neighbours = *neighbours_in(index, slice);
  if (neighbours.older)
    neighbours_in(index, neighbours.older)->newer = neighbours.newer;
  if (neighbours.newer) {
    neighbours_in(index, neighbours.newer)->older = neighbours.older;
    return;
  }
  struct collection *map = instance->indexes[index->number].collection;
  union word *parts = alloca(index->type->key->width * sizeof *parts);
  const uint32_t position = vd__collection_find(map, gather_parts(index, slice, parts));
  if (neighbours.older)
    value_at(map, position)->slice = neighbours.older;
  else
    vd__collection_remove(&instance->heap, map, position);
}

void vd__slice_end(struct instance *instance, struct slice *slice) {
  const struct automaton *automaton = instance->automaton;
  struct value_heap *heap = &instance->heap;
  struct keyed_part *part = keyed_part(slice);
  if (slice->pending || (has_variables(automaton) && automaton->obligations.count > 0))
    vd__close_all(instance, slice);
  for (size_t i = 1; part->noted > 0 && i < automaton->indexes.count; i++)
    delist_from(instance, automaton->indexes.items[i], slice);
  struct collection *map = instance->indexes[0].collection;
  if (part->position >= map->count ||
      slot_at(map, part->position)[map->member_width].slice != slice)
    part->position = vd__collection_find(map, key_of(automaton, slice));
  collection_remove(heap, map, part->position);

  if (slice->state->parameters)
    value_release(heap, slice->state->parameters, slice->words);
  for (size_t i = automaton->keys.count; i < automaton->variables.count; i++) {
    const struct variable *variable = automaton->variables.items[i];
    value_release(heap, variable->type, slice->words + variable->address.offset);
  }
}
