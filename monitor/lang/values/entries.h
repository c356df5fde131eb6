/* Finds, adds and removes the entries of a collection, inline, for those who do so at most events.
 * collection.h has the same as functions. A `form` is a constant once they are inlined. */
#ifndef MONITOR_LANG_VALUES_ENTRIES_H
#define MONITOR_LANG_VALUES_ENTRIES_H

#include "monitor/lang/values/collection.h"

/* As vd__collection_find and vd__collection_add, for all but one or two plain words. */
uint32_t vd__collection_search(struct collection *collection, const union word *member);
uint32_t vd__collection_insert(struct value_heap *heap, struct collection **collection,
                               const union word *member);

uint32_t vd__collection_grow_and_add(struct value_heap *heap, struct collection **collection,
                                     const union word *member);

/* The bucket or the link that leads to `position`. */
static inline uint32_t *chained_from(struct collection *collection, uint32_t position) {
  uint32_t *from = bucket_for(collection, link_at(collection, position)->hash);
  while (*from != position)
    from = &link_at(collection, *from)->next;
  return from;
}

static inline void release_entry(struct value_heap *heap, const struct collection *collection,
                                 const union word *entry) {
  value_release(heap, member_type(collection->type), entry);
  if (collection->type->key)
    value_release(heap, collection->type->element, entry + collection->member_width);
}

static ALWAYS_INLINE uint32_t hash_member(const struct collection *collection,
                                          const union word *member, enum member_form form) {
  if (form == MEMBER_ANY)
    return (uint32_t)vd__value_hash(member_type(collection->type), member);
  if (form == MEMBER_STRING)
    return member->string ? member->string->hash : 0;
  const uint64_t hash = mix_hash(0, member[0].bits);
  return (uint32_t)(form == MEMBER_ONE_WORD ? hash : mix_hash(hash, member[1].bits));
}

static ALWAYS_INLINE bool same_member(const struct collection *collection, const union word *a,
                                      const union word *b, enum member_form form) {
  if (form == MEMBER_ANY)
    return vd__value_equal(member_type(collection->type), a, b);
  if (form == MEMBER_STRING)
    return strings_equal(a->string, b->string);
  return a[0].bits == b[0].bits && (form == MEMBER_ONE_WORD || a[1].bits == b[1].bits);
}

static ALWAYS_INLINE uint32_t find_hashed(struct collection *collection, const union word *member,
                                          uint32_t hash, enum member_form form) {
  const bool is_plain = form == MEMBER_ONE_WORD || form == MEMBER_TWO_WORDS;
  uint32_t position = *bucket_for(collection, hash);
  for (; position != ABSENT; position = link_at(collection, position)->next)
    if ((is_plain || link_at(collection, position)->hash == hash) &&
        same_member(collection, slot_at(collection, position), member, form))
      break;
  return position;
}

static ALWAYS_INLINE uint32_t find_in_order(struct collection *collection, const union word *member,
                                            enum member_form form) {
  for (uint32_t i = 0; i < collection->count; i++)
    if (same_member(collection,
                    form == MEMBER_ANY ? entry_at(collection, i) : slot_at(collection, i), member,
                    form))
      return i;
  return ABSENT;
}

static ALWAYS_INLINE uint32_t find_as(struct collection *collection, const union word *member,
                                      enum member_form form) {
  if (!collection->buckets)
    return find_in_order(collection, member, form);
  return find_hashed(collection, member, hash_member(collection, member, form), form);
}

static ALWAYS_INLINE uint32_t collection_find(struct collection *collection,
                                              const union word *member) {
  if (!collection)
    return ABSENT;
  if (collection->form == MEMBER_ONE_WORD)
    return find_as(collection, member, MEMBER_ONE_WORD);
  if (collection->form == MEMBER_TWO_WORDS)
    return find_as(collection, member, MEMBER_TWO_WORDS);
  return vd__collection_search(collection, member);
}

/* Adds an entry, with one copy. */
static ALWAYS_INLINE bool append(struct value_heap *heap, struct collection *collection,
                                 const union word *member, uint32_t hash, enum member_form form,
                                 bool has_buckets) {
  const uint32_t position = collection->count;
  const uint32_t stride = collection->stride;
  const bool is_bag = collection->is_bag;
  union word *entry =
      form == MEMBER_ANY ? entry_at(collection, position) : slot_at(collection, position);
  const uint32_t width =
      form == MEMBER_ANY ? collection->member_width : 1 + (form == MEMBER_TWO_WORDS);
  uint32_t *bucket = has_buckets ? bucket_for(collection, hash) : NULL;
  collection->count++;
  collection->size++;
  copy_words(entry, member, width);
  clear_words(entry + width, stride - width - has_buckets);
  if (is_bag)
    entry[width].integer = 1;
  if (has_buckets) {
    entry[stride - 1].link = (struct bucket_link){hash, *bucket};
    *bucket = position;
  }
  if (form == MEMBER_STRING)
    return string_keep(heap, entry);
  return form != MEMBER_ANY || value_keep(heap, member_type(collection->type), entry);
}

static ALWAYS_INLINE uint32_t add_to(struct value_heap *heap, struct collection **collection,
                                     const union word *member, enum member_form form,
                                     bool has_buckets) {
  struct collection *target = *collection;
  const uint32_t hash = has_buckets ? hash_member(target, member, form) : 0;
  const uint32_t position = has_buckets ? find_hashed(target, member, hash, form)
                            : form == MEMBER_ANY && target->is_sequence
                                ? ABSENT
                                : find_in_order(target, member, form);
  if (position == ABSENT) {
    const uint32_t end = target->count;
    if (UNLIKELY(end == target->capacity))
      return vd__collection_grow_and_add(heap, collection, member);
    return append(heap, target, member, hash, form, has_buckets) ? end : ABSENT;
  }
  if (target->is_bag) {
    target->size++;
    slot_at(target, position)[target->member_width].integer++;
  }
  return position;
}

static ALWAYS_INLINE uint32_t add_as(struct value_heap *heap, struct collection **collection,
                                     const union word *member, enum member_form form) {
  return (*collection)->buckets ? add_to(heap, collection, member, form, true)
                                : add_to(heap, collection, member, form, false);
}

static ALWAYS_INLINE uint32_t collection_add(struct value_heap *heap,
                                             struct collection **collection,
                                             const union word *member) {
  if ((*collection)->form == MEMBER_ONE_WORD)
    return add_as(heap, collection, member, MEMBER_ONE_WORD);
  if ((*collection)->form == MEMBER_TWO_WORDS)
    return add_as(heap, collection, member, MEMBER_TWO_WORDS);
  return vd__collection_insert(heap, collection, member);
}

static ALWAYS_INLINE void close_gap_with_last(struct collection *collection, uint32_t gap) {
  const uint32_t last = collection->count - 1;
  if (collection->buckets)
    *chained_from(collection, gap) = link_at(collection, gap)->next;
  if (gap == last)
    return;
  if (collection->buckets)
    *chained_from(collection, last) = gap;
  copy_words(slot_at(collection, gap), slot_at(collection, last), collection->stride);
}

/* Moves the entries before the gap, which are no more than the search for it passed. */
static inline void close_gap_in_order(struct collection *collection, uint32_t gap) {
  if (gap == collection->count - 1)
    return;
  for (; gap > 0; gap--)
    copy_words(entry_at(collection, gap), entry_at(collection, gap - 1), collection->stride);
  collection->head++;
}

static ALWAYS_INLINE void collection_remove(struct value_heap *heap, struct collection *collection,
                                            uint32_t position) {
  collection->size--;
  if (collection->is_bag && --slot_at(collection, position)[collection->member_width].integer > 0)
    return;
  if (!collection->has_plain_entries)
    release_entry(heap, collection, entry_at(collection, position));
  if (collection->is_sequence)
    close_gap_in_order(collection, position);
  else
    close_gap_with_last(collection, position);
  collection->count--;
}

#endif
