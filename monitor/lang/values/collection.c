/* Lists, queues, sets, bags and maps. */
#include <string.h>

#include "monitor/lang/values/entries.h"

enum { FIRST_CAPACITY = 4, LARGEST_CAPACITY = 1 << 30 };

static size_t byte_size(size_t capacity, size_t stride, bool has_buckets) {
  const size_t bucket_size = has_buckets ? BUCKETS_PER_ENTRY * sizeof(uint32_t) : 0;
  return sizeof(struct collection) + capacity * (stride * sizeof(union word) + bucket_size);
}

static inline void link_in(struct collection *collection, uint32_t position, uint32_t hash) {
  uint32_t *bucket = bucket_for(collection, hash);
  *link_at(collection, position) = (struct bucket_link){hash, *bucket};
  *bucket = position;
}

/* A collection with the header of `shape`, and empty buckets if it needs any. */
static struct collection *allocate(struct value_heap *heap, const struct collection *shape,
                                   size_t capacity) {
  const bool has_buckets = !shape->is_sequence && capacity > FIRST_CAPACITY;
  const size_t stride = (size_t)shape->stride - (shape->buckets != NULL) + has_buckets;
  struct collection *collection = capacity <= LARGEST_CAPACITY
                                      ? heap_take(heap, byte_size(capacity, stride, has_buckets))
                                      : NULL;
  if (!collection)
    return NULL;
  *collection = *shape;
  collection->references = first_references(heap);
  collection->buckets = has_buckets ? (uint32_t *)(collection->entries + capacity * stride) : NULL;
  collection->capacity = (uint32_t)capacity;
  collection->head = 0;
  collection->stride = (uint16_t)stride;
  if (has_buckets)
    memset(collection->buckets, 0xFF, capacity * BUCKETS_PER_ENTRY * sizeof(uint32_t));
  return collection;
}

static void give_back(struct value_heap *heap, struct collection *collection) {
  heap_give(heap, collection,
            byte_size(collection->capacity, collection->stride, collection->buckets != NULL));
}

static enum member_form form_of(const struct type *member) {
  if (member->is_plain && member->width <= 2)
    return member->width == 1 ? MEMBER_ONE_WORD : MEMBER_TWO_WORDS;
  return is_text(member) ? MEMBER_STRING : MEMBER_ANY;
}

static struct collection *create(struct value_heap *heap, const struct type *type, bool is_tracked,
                                 size_t capacity) {
  const struct type *member = member_type(type);
  const uint32_t width =
      member->width + (type->key ? type->element->width : type->kind == TYPE_BAG);
  const struct collection shape = {
      .type = type,
      .stride = (uint16_t)(width + is_tracked),
      .member_width = (uint16_t)member->width,
      .ring_offset = is_tracked ? (uint16_t)width : 0,
      .form = (uint8_t)(is_sequence(type) ? MEMBER_ANY : form_of(member)),
      .is_bag = type->kind == TYPE_BAG,
      .has_plain_entries = member->is_plain && type->element->is_plain,
      .is_sequence = is_sequence(type),
  };
  return allocate(heap, &shape, capacity);
}

struct collection *vd__collection_create(struct value_heap *heap, const struct type *type,
                                         bool is_tracked) {
  return create(heap, type, is_tracked, FIRST_CAPACITY);
}

static size_t capacity_for(size_t count) {
  size_t capacity = FIRST_CAPACITY;
  while (capacity < count && capacity <= LARGEST_CAPACITY)
    capacity *= 2;
  return capacity;
}

struct collection *vd__list_create(struct value_heap *heap, const struct type *type, size_t count) {
  struct collection *list = create(heap, type, false, capacity_for(count));
  if (list)
    list->size = list->count = (uint32_t)count;
  return list;
}

/* A copy of the words alone: the caller sees to what they point to. */
static struct collection *copy_entries(struct value_heap *heap, struct collection *original,
                                       size_t capacity) {
  struct collection *copy = allocate(heap, original, capacity);
  for (uint32_t i = 0; copy && i < original->count; i++) {
    copy_words(entry_at(copy, i), entry_at(original, i), MIN(original->stride, copy->stride));
    if (copy->buckets)
      link_in(copy, i,
              original->buckets ? link_at(original, i)->hash
                                : vd__collection_hash_member(copy, entry_at(copy, i)));
  }
  return copy;
}

void vd__collection_destroy(struct value_heap *heap, struct collection *collection) {
  for (uint32_t i = 0; !collection->has_plain_entries && i < collection->count; i++)
    release_entry(heap, collection, entry_at(collection, i));
  give_back(heap, collection);
}

bool vd__collection_unshare(struct value_heap *heap, struct collection **collection) {
  struct collection *copy = copy_entries(heap, *collection, capacity_for((*collection)->count));
  if (!copy)
    return false;
  /* No entry is lent, so keeping one cannot fail. */
  for (uint32_t i = 0; !copy->has_plain_entries && i < copy->count; i++) {
    (void)value_keep(heap, member_type(copy->type), entry_at(copy, i));
    if (copy->type->key)
      (void)value_keep(heap, copy->type->element, value_at(copy, i));
  }
  vd__value_release(heap, copy->type, &(union word){.collection = *collection});
  *collection = copy;
  return true;
}

bool vd__collection_detach(struct value_heap *heap, struct collection **collection) {
  const bool is_empty = entry_count(*collection) == 0;
  struct collection *copy =
      is_empty ? NULL : copy_entries(heap, *collection, capacity_for((*collection)->count));
  *collection = copy;
  if (!copy)
    return is_empty;
  bool is_whole = true;
  for (uint32_t i = 0; !copy->has_plain_entries && i < copy->count; i++) {
    is_whole &= vd__value_detach(heap, member_type(copy->type), entry_at(copy, i));
    if (copy->type->key)
      is_whole &= vd__value_detach(heap, copy->type->element, value_at(copy, i));
  }
  return is_whole;
}

uint32_t vd__collection_search(struct collection *collection, const union word *member) {
  if (collection->form == MEMBER_STRING)
    return find_as(collection, member, MEMBER_STRING);
  return find_as(collection, member, MEMBER_ANY);
}

uint32_t vd__collection_find(struct collection *collection, const union word *member) {
  return collection_find(collection, member);
}

uint32_t vd__collection_hash_member(const struct collection *collection, const union word *member) {
  return hash_member(collection, member, collection->form);
}

int64_t vd__collection_copies(struct collection *collection, const union word *member) {
  const uint32_t position = vd__collection_find(collection, member);
  return position == ABSENT ? 0 : copies_at(collection, position);
}

uint32_t vd__collection_grow_and_add(struct value_heap *heap, struct collection **collection,
                                     const union word *member) {
  struct collection *full = *collection;
  struct collection *grown = copy_entries(heap, full, (size_t)full->capacity * 2);
  if (!grown)
    return ABSENT;
  give_back(heap, full);
  *collection = grown;
  return vd__collection_add(heap, collection, member);
}

uint32_t vd__collection_insert(struct value_heap *heap, struct collection **collection,
                               const union word *member) {
  if ((*collection)->form == MEMBER_STRING)
    return add_as(heap, collection, member, MEMBER_STRING);
  return add_as(heap, collection, member, MEMBER_ANY);
}

uint32_t vd__collection_add(struct value_heap *heap, struct collection **collection,
                            const union word *member) {
  return collection_add(heap, collection, member);
}

void vd__collection_remove(struct value_heap *heap, struct collection *collection,
                           uint32_t position) {
  collection_remove(heap, collection, position);
}

static bool has_same_entry(struct collection *a, uint32_t position, struct collection *b) {
  if (a->is_sequence)
    return same_member(a, entry_at(a, position), entry_at(b, position), MEMBER_ANY);
  const uint32_t match = vd__collection_find(b, entry_at(a, position));
  if (match == ABSENT)
    return false;
  if (a->type->key)
    return vd__value_equal(a->type->element, value_at(a, position), value_at(b, match));
  return copies_at(a, position) == copies_at(b, match);
}

bool vd__collection_equal(struct collection *a, struct collection *b) {
  if (entry_count(a) != entry_count(b))
    return false;
  for (uint32_t i = 0; i < entry_count(a); i++)
    if (!has_same_entry(a, i, b))
      return false;
  return true;
}

uint64_t vd__collection_hash(struct collection *collection) {
  uint64_t total = 0;
  for (uint32_t i = 0; i < entry_count(collection); i++) {
    const struct type *type = collection->type;
    const uint64_t hash = hash_member(collection, entry_at(collection, i), MEMBER_ANY);
    const uint64_t rest = type->key ? vd__value_hash(type->element, value_at(collection, i))
                                    : (uint64_t)copies_at(collection, i);
    total += mix_hash(mix_hash(hash, collection->is_sequence ? i : 0), rest);
  }
  return total;
}
