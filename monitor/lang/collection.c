/* Lists, queues, sets, bags and maps. */
#include "monitor/lang/collection.h"

#include <string.h>

enum { FIRST_CAPACITY = 4, LARGEST_CAPACITY = 1 << 30 };

static size_t byte_size(const struct collection *shape, size_t capacity) {
  const size_t bucket_size = shape->has_buckets ? BUCKETS_PER_ENTRY * sizeof(uint32_t) : 0;
  return sizeof *shape + capacity * (shape->stride * sizeof(union word) + bucket_size);
}

static inline void link_in(struct collection *collection, uint32_t position, uint32_t hash) {
  uint32_t *bucket = bucket_for(collection, hash);
  *link_at(collection, position) = (struct bucket_link){hash, *bucket};
  *bucket = position;
}

/* The bucket or the link that leads to `position`. */
static inline uint32_t *chained_from(struct collection *collection, uint32_t position) {
  uint32_t *from = bucket_for(collection, link_at(collection, position)->hash);
  while (*from != position)
    from = &link_at(collection, *from)->next;
  return from;
}

/* A collection with the header of `shape`, and empty buckets. */
static struct collection *allocate(struct value_heap *heap, const struct collection *shape,
                                   size_t capacity) {
  struct collection *collection =
      capacity <= LARGEST_CAPACITY ? heap_take(heap, byte_size(shape, capacity)) : NULL;
  if (!collection)
    return NULL;
  *collection = *shape;
  collection->references = first_references(heap);
  collection->capacity = (uint32_t)capacity;
  collection->head = 0;
  if (shape->has_buckets)
    memset(bucket_for(collection, 0), 0xFF, capacity * BUCKETS_PER_ENTRY * sizeof(uint32_t));
  return collection;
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
      .stride = (uint16_t)(width + is_tracked + !is_sequence(type)),
      .member_width = (uint16_t)member->width,
      .ring_offset = is_tracked ? (uint16_t)width : 0,
      .form = (uint8_t)(is_sequence(type) ? MEMBER_ANY : form_of(member)),
      .is_bag = type->kind == TYPE_BAG,
      .has_plain_entries = member->is_plain && type->element->is_plain,
      .has_buckets = !is_sequence(type),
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
    copy_words(entry_at(copy, i), entry_at(original, i), original->stride);
    if (copy->has_buckets)
      link_in(copy, i, link_at(copy, i)->hash);
  }
  return copy;
}

static inline void release_entry(struct value_heap *heap, const struct collection *collection,
                                 const union word *entry) {
  value_release(heap, member_type(collection->type), entry);
  if (collection->type->key)
    value_release(heap, collection->type->element, entry + collection->member_width);
}

void vd__collection_destroy(struct value_heap *heap, struct collection *collection) {
  for (uint32_t i = 0; !collection->has_plain_entries && i < collection->count; i++)
    release_entry(heap, collection, entry_at(collection, i));
  heap_give(heap, collection, byte_size(collection, collection->capacity));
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

/* The functions that take a `form` are inlined with it as a constant. */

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
        same_member(collection, hashed_entry(collection, position), member, form))
      break;
  return position;
}

static ALWAYS_INLINE uint32_t find(struct collection *collection, const union word *member,
                                   enum member_form form) {
  return find_hashed(collection, member, hash_member(collection, member, form), form);
}

static NOINLINE uint32_t find_string(struct collection *collection, const union word *member) {
  return find(collection, member, MEMBER_STRING);
}

static NOINLINE uint32_t find_any(struct collection *collection, const union word *member) {
  if (collection->has_buckets)
    return find(collection, member, MEMBER_ANY);
  for (uint32_t i = 0; i < collection->count; i++)
    if (same_member(collection, entry_at(collection, i), member, MEMBER_ANY))
      return i;
  return ABSENT;
}

uint32_t vd__collection_find(struct collection *collection, const union word *member) {
  if (!collection)
    return ABSENT;
  if (collection->form == MEMBER_ONE_WORD)
    return find(collection, member, MEMBER_ONE_WORD);
  if (collection->form == MEMBER_TWO_WORDS)
    return find(collection, member, MEMBER_TWO_WORDS);
  return collection->form == MEMBER_STRING ? find_string(collection, member)
                                           : find_any(collection, member);
}

uint32_t vd__collection_hash_member(const struct collection *collection, const union word *member) {
  return hash_member(collection, member, collection->form);
}

int64_t vd__collection_copies(struct collection *collection, const union word *member) {
  const uint32_t position = vd__collection_find(collection, member);
  return position == ABSENT ? 0 : copies_at(collection, position);
}

static NOINLINE uint32_t grow_and_add(struct value_heap *heap, struct collection **collection,
                                      const union word *member) {
  struct collection *full = *collection;
  struct collection *grown = copy_entries(heap, full, (size_t)full->capacity * 2);
  if (!grown)
    return ABSENT;
  heap_give(heap, full, byte_size(full, full->capacity));
  *collection = grown;
  return vd__collection_add(heap, collection, member);
}

/* Adds an entry of which there are no copies yet. */
static ALWAYS_INLINE bool append(struct value_heap *heap, struct collection *collection,
                                 const union word *member, uint32_t hash, enum member_form form) {
  const uint32_t position = collection->count++;
  union word *entry =
      form == MEMBER_ANY ? entry_at(collection, position) : hashed_entry(collection, position);
  const uint32_t width =
      form == MEMBER_ANY ? collection->member_width : 1 + (form == MEMBER_TWO_WORDS);
  copy_words(entry, member, width);
  clear_words(entry + width, collection->stride - width - collection->has_buckets);
  if (form != MEMBER_ANY || collection->has_buckets)
    link_in(collection, position, hash);
  if (form == MEMBER_STRING)
    return string_keep(heap, entry);
  return form != MEMBER_ANY || value_keep(heap, member_type(collection->type), entry);
}

static ALWAYS_INLINE uint32_t add(struct value_heap *heap, struct collection **collection,
                                  const union word *member, enum member_form form) {
  struct collection *target = *collection;
  const bool has_buckets = form != MEMBER_ANY || target->has_buckets;
  const uint32_t hash = has_buckets ? hash_member(target, member, form) : 0;
  uint32_t position = has_buckets ? find_hashed(target, member, hash, form) : ABSENT;
  if (position == ABSENT) {
    if (UNLIKELY(target->count == target->capacity))
      return grow_and_add(heap, collection, member);
    position = target->count;
    if (!append(heap, target, member, hash, form))
      return ABSENT;
  } else if (!target->is_bag) {
    return position;
  }
  target->size++;
  if (target->is_bag)
    hashed_entry(target, position)[target->member_width].integer++;
  return position;
}

static NOINLINE uint32_t add_string(struct value_heap *heap, struct collection **collection,
                                    const union word *member) {
  return add(heap, collection, member, MEMBER_STRING);
}

static NOINLINE uint32_t add_any(struct value_heap *heap, struct collection **collection,
                                 const union word *member) {
  return add(heap, collection, member, MEMBER_ANY);
}

uint32_t vd__collection_add(struct value_heap *heap, struct collection **collection,
                            const union word *member) {
  const enum member_form form = (*collection)->form;
  if (form == MEMBER_ONE_WORD)
    return add(heap, collection, member, MEMBER_ONE_WORD);
  if (form == MEMBER_TWO_WORDS)
    return add(heap, collection, member, MEMBER_TWO_WORDS);
  return form == MEMBER_STRING ? add_string(heap, collection, member)
                               : add_any(heap, collection, member);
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

void vd__collection_remove(struct value_heap *heap, struct collection *collection,
                           uint32_t position) {
  union word *entry = entry_at(collection, position);
  collection->size--;
  if (collection->is_bag && --entry[collection->member_width].integer > 0)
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
    total += mix_hash(mix_hash(hash, collection->has_buckets ? 0 : i), rest);
  }
  return total;
}
