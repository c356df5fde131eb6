/* Lists, queues, sets, bags and maps. */
#include "monitor/lang/collection.h"

#include <string.h>

enum { FIRST_CAPACITY = 4, LARGEST_CAPACITY = 1 << 30 };

static size_t byte_size(const struct collection *shape, size_t capacity) {
  const size_t bucket_size = shape->has_buckets ? sizeof(uint32_t) : 0;
  return sizeof *shape + capacity * (shape->stride * sizeof(union word) + bucket_size);
}

static uint32_t *bucket_for(struct collection *collection, uint32_t hash) {
  union word *end = collection->entries + (size_t)collection->capacity * collection->stride;
  return (uint32_t *)end + (hash & (collection->capacity - 1));
}

/* A collection with buckets has no head, so its positions are its slots. */
static union word *hashed_entry(struct collection *collection, uint32_t position) {
  return collection->entries + (size_t)position * collection->stride;
}

static struct link *link_at(struct collection *collection, uint32_t position) {
  return &hashed_entry(collection, position)[collection->stride - 1].link;
}

static void chain(struct collection *collection, uint32_t position, uint32_t hash) {
  uint32_t *bucket = bucket_for(collection, hash);
  *link_at(collection, position) = (struct link){hash, *bucket};
  *bucket = position;
}

/* The bucket or the link that leads to `position`. */
static uint32_t *chained_from(struct collection *collection, uint32_t position) {
  uint32_t *from = bucket_for(collection, link_at(collection, position)->hash);
  while (*from != position)
    from = &link_at(collection, *from)->next;
  return from;
}

/* A collection with the header of `shape`, and empty buckets. */
static struct collection *allocate(struct heap *heap, const struct collection *shape,
                                   size_t capacity) {
  struct collection *collection =
      capacity <= LARGEST_CAPACITY ? vd__heap_take(heap, byte_size(shape, capacity)) : NULL;
  if (!collection)
    return NULL;
  *collection = *shape;
  collection->references = first_references(heap);
  collection->capacity = (uint32_t)capacity;
  collection->head = 0;
  if (shape->has_buckets)
    memset(bucket_for(collection, 0), 0xFF, capacity * sizeof(uint32_t));
  return collection;
}

static struct collection *create(struct heap *heap, const struct type *type, bool is_tracked,
                                 size_t capacity) {
  const struct type *member = member_type(type);
  const uint32_t width =
      member->width + (type->key ? type->element->width : type->kind == TYPE_BAG);
  const struct collection shape = {
      .type = type,
      .stride = (uint16_t)(width + is_tracked + !is_sequence(type)),
      .member_width = (uint16_t)member->width,
      .ring_offset = is_tracked ? (uint16_t)width : 0,
      .has_plain_members = member->is_plain,
      .has_plain_entries = member->is_plain && type->element->is_plain,
      .has_buckets = !is_sequence(type),
  };
  return allocate(heap, &shape, capacity);
}

struct collection *vd__collection_create(struct heap *heap, const struct type *type,
                                         bool is_tracked) {
  return create(heap, type, is_tracked, FIRST_CAPACITY);
}

struct collection *vd__list_create(struct heap *heap, const struct type *type, size_t count) {
  size_t capacity = FIRST_CAPACITY;
  while (capacity < count && capacity <= LARGEST_CAPACITY)
    capacity *= 2;
  struct collection *list = create(heap, type, false, capacity);
  if (list)
    list->size = list->count = (uint32_t)count;
  return list;
}

/* A copy of the words alone: the caller sees to what they point to. */
static struct collection *copy_entries(struct heap *heap, struct collection *original,
                                       size_t capacity) {
  struct collection *copy = allocate(heap, original, capacity);
  for (uint32_t i = 0; copy && i < original->count; i++) {
    copy_words(entry_at(copy, i), entry_at(original, i), original->stride);
    if (copy->has_buckets)
      chain(copy, i, link_at(copy, i)->hash);
  }
  return copy;
}

static void release_entry(struct heap *heap, const struct collection *collection,
                          const union word *entry) {
  vd__value_release(heap, member_type(collection->type), entry);
  if (collection->type->key)
    vd__value_release(heap, collection->type->element, entry + collection->member_width);
}

void vd__collection_destroy(struct heap *heap, struct collection *collection) {
  for (uint32_t i = 0; !collection->has_plain_entries && i < collection->count; i++)
    release_entry(heap, collection, entry_at(collection, i));
  for (uint32_t i = 0; collection->ring_offset && i < collection->count; i++)
    vd__ring_close_all(heap, &entry_at(collection, i)[collection->ring_offset].ring);
  vd__heap_give(heap, collection, byte_size(collection, collection->capacity));
}

static bool detach_rings(struct heap *heap, struct collection *collection) {
  bool is_whole = true;
  for (uint32_t i = 0; collection->ring_offset && i < collection->count; i++)
    is_whole &= vd__ring_detach(heap, &entry_at(collection, i)[collection->ring_offset].ring);
  return is_whole;
}

bool vd__collection_unshare(struct heap *heap, struct collection **collection) {
  struct collection *copy = copy_entries(heap, *collection, (*collection)->capacity);
  if (!copy)
    return false;
  for (uint32_t i = 0; !copy->has_plain_entries && i < copy->count; i++) {
    vd__value_retain(member_type(copy->type), entry_at(copy, i));
    if (copy->type->key)
      vd__value_retain(copy->type->element, value_at(copy, i));
  }
  vd__value_release(heap, copy->type, &(union word){.collection = *collection});
  *collection = copy;
  return detach_rings(heap, copy);
}

bool vd__collection_detach(struct heap *heap, struct collection **collection) {
  const bool is_empty = entry_count(*collection) == 0;
  struct collection *copy =
      is_empty ? NULL : copy_entries(heap, *collection, (*collection)->capacity);
  *collection = copy;
  if (!copy)
    return is_empty;
  bool is_whole = detach_rings(heap, copy);
  for (uint32_t i = 0; !copy->has_plain_entries && i < copy->count; i++) {
    is_whole &= vd__value_detach(heap, member_type(copy->type), entry_at(copy, i));
    if (copy->type->key)
      is_whole &= vd__value_detach(heap, copy->type->element, value_at(copy, i));
  }
  return is_whole;
}

static inline uint32_t hash_member(const struct collection *collection, const union word *member) {
  if (!collection->has_plain_members)
    return (uint32_t)vd__value_hash(member_type(collection->type), member);
  uint64_t hash = mix_hash(0, member[0].bits);
  for (uint32_t i = 1; i < collection->member_width; i++)
    hash = mix_hash(hash, member[i].bits);
  return (uint32_t)hash;
}

static inline bool same_member(const struct collection *collection, const union word *a,
                               const union word *b) {
  if (!collection->has_plain_members)
    return vd__value_equal(member_type(collection->type), a, b);
  uint64_t difference = a[0].bits ^ b[0].bits;
  for (uint32_t i = 1; i < collection->member_width; i++)
    difference |= a[i].bits ^ b[i].bits;
  return difference == 0;
}

static inline uint32_t find_hashed(struct collection *collection, const union word *member,
                                   uint32_t hash) {
  uint32_t position = *bucket_for(collection, hash);
  while (position != ABSENT &&
         (link_at(collection, position)->hash != hash ||
          !same_member(collection, hashed_entry(collection, position), member)))
    position = link_at(collection, position)->next;
  return position;
}

uint32_t vd__collection_find(struct collection *collection, const union word *member) {
  if (entry_count(collection) == 0)
    return ABSENT;
  if (collection->has_buckets)
    return find_hashed(collection, member, hash_member(collection, member));
  for (uint32_t i = 0; i < collection->count; i++)
    if (same_member(collection, entry_at(collection, i), member))
      return i;
  return ABSENT;
}

int64_t vd__collection_copies(struct collection *collection, const union word *member) {
  const uint32_t position = vd__collection_find(collection, member);
  return position == ABSENT ? 0 : copies_at(collection, position);
}

static NOINLINE bool grow(struct heap *heap, struct collection **collection) {
  struct collection *full = *collection;
  struct collection *grown = copy_entries(heap, full, (size_t)full->capacity * 2);
  if (!grown)
    return false;
  vd__heap_give(heap, full, byte_size(full, full->capacity));
  *collection = grown;
  return true;
}

/* Adds an entry of which there are no copies yet. */
static uint32_t append(struct collection *collection, const union word *member, uint32_t hash) {
  const uint32_t position = collection->count++;
  union word *entry = entry_at(collection, position);
  const uint32_t member_width = collection->member_width;
  for (uint32_t i = 0, stride = collection->stride; i < stride; i++)
    entry[i].bits = i < member_width ? member[i].bits : 0;
  if (!collection->has_plain_members)
    vd__value_retain(member_type(collection->type), member);
  if (collection->has_buckets)
    chain(collection, position, hash);
  return position;
}

uint32_t vd__collection_add(struct heap *heap, struct collection **collection,
                            const union word *member, const struct event *event) {
  struct collection *target = *collection;
  const bool is_bag = target->type->kind == TYPE_BAG;
  const uint32_t hash = target->has_buckets ? hash_member(target, member) : 0;
  uint32_t position = target->has_buckets ? find_hashed(target, member, hash) : ABSENT;
  if (position == ABSENT) {
    if (UNLIKELY(target->count == target->capacity) && !grow(heap, collection))
      return ABSENT;
    target = *collection;
    position = append(target, member, hash);
  } else if (!is_bag) {
    return position;
  }
  target->size++;
  union word *entry = entry_at(target, position);
  if (is_bag)
    entry[target->member_width].integer++;
  if (target->ring_offset && !vd__ring_open(heap, &entry[target->ring_offset].ring, event))
    return ABSENT;
  return position;
}

static void close_gap_with_last(struct collection *collection, uint32_t gap) {
  const uint32_t last = collection->count - 1;
  *chained_from(collection, gap) = link_at(collection, gap)->next;
  if (gap == last)
    return;
  *chained_from(collection, last) = gap;
  copy_words(hashed_entry(collection, gap), hashed_entry(collection, last), collection->stride);
}

/* Moves the entries before the gap, which are no more than the search for it passed. */
static void close_gap_in_order(struct collection *collection, uint32_t gap) {
  if (gap == collection->count - 1)
    return;
  for (; gap > 0; gap--)
    copy_words(entry_at(collection, gap), entry_at(collection, gap - 1), collection->stride);
  collection->head++;
}

void vd__collection_remove(struct heap *heap, struct collection *collection, uint32_t position) {
  union word *entry = entry_at(collection, position);
  collection->size--;
  if (collection->ring_offset)
    vd__ring_close_oldest(heap, &entry[collection->ring_offset].ring);
  if (collection->type->kind == TYPE_BAG && --entry[collection->member_width].integer > 0)
    return;
  if (!collection->has_plain_entries)
    release_entry(heap, collection, entry);
  if (collection->has_buckets)
    close_gap_with_last(collection, position);
  else
    close_gap_in_order(collection, position);
  collection->count--;
}

static bool has_same_entry(struct collection *a, uint32_t position, struct collection *b) {
  if (!a->has_buckets)
    return same_member(a, entry_at(a, position), entry_at(b, position));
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
    const uint64_t hash = hash_member(collection, entry_at(collection, i));
    const uint64_t rest = type->key ? vd__value_hash(type->element, value_at(collection, i))
                                    : (uint64_t)copies_at(collection, i);
    total += mix_hash(mix_hash(hash, collection->has_buckets ? 0 : i), rest);
  }
  return total;
}
