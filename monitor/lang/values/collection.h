/* Lists, queues, sets, bags and maps, which share one layout.
 *
 * The entries are a dense array, which for a list or a queue is a ring. The others fill the gap
 * that a removal leaves with their last entry, and once they outgrow a few they add chained buckets
 * after it. The order of entries so depends only on the operations, and never on hashes or
 * addresses.
 *
 * An entry is the member; then a map's value or a bag's number of copies; then a word for its ring
 * of openings, if the collection is tracked; then its link, if there are buckets. That word starts
 * as zero, and is copied as it is: only the variable that has the obligation looks at it.
 *
 * NULL is an empty collection to all that only read. What changes one needs the only reference. */
#ifndef MONITOR_LANG_VALUES_COLLECTION_H
#define MONITOR_LANG_VALUES_COLLECTION_H

#include "monitor/lang/values/value.h"

#define ABSENT UINT32_MAX

/* A chain of more than one entry costs a mispredicted branch, or in a large table a miss. */
enum { BUCKETS_PER_ENTRY = 4 };

/* The usual members of a set, a bag or a map have code of their own. */
enum member_form { MEMBER_ANY, MEMBER_ONE_WORD, MEMBER_TWO_WORDS, MEMBER_STRING };

struct collection {
  size_t references;
  const struct type *type;
  uint32_t *buckets; /* or NULL */
  int64_t size;      /* counting each copy in a bag */
  uint32_t count;
  uint32_t capacity; /* a power of two */
  uint32_t head;
  uint16_t stride; /* these three are in words */
  uint16_t member_width;
  uint16_t ring_offset; /* 0 unless it is tracked: its entries are obligations */
  uint8_t form;         /* enum member_form */
  bool is_bag;
  bool has_plain_entries;
  bool is_sequence;
  union word entries[];
};

static inline uint32_t entry_count(const struct collection *collection) {
  return collection ? collection->count : 0;
}

static inline union word *entry_at(struct collection *collection, uint32_t position) {
  const size_t slot = (collection->head + position) & (collection->capacity - 1);
  return collection->entries + slot * collection->stride;
}

static inline union word *value_at(struct collection *collection, uint32_t position) {
  return entry_at(collection, position) + collection->member_width;
}

static inline struct opening **ring_at(struct collection *collection, uint32_t position) {
  return &entry_at(collection, position)[collection->ring_offset].ring;
}

static inline int64_t copies_at(struct collection *collection, uint32_t position) {
  return collection->is_bag ? value_at(collection, position)->integer : 1;
}

static inline uint32_t *bucket_for(struct collection *collection, uint32_t hash) {
  return collection->buckets + (hash & (collection->capacity * BUCKETS_PER_ENTRY - 1));
}

/* Only a sequence has a head, so elsewhere positions are slots. */
static inline union word *slot_at(struct collection *collection, uint32_t position) {
  return collection->entries + (size_t)position * collection->stride;
}

static inline struct bucket_link *link_at(struct collection *collection, uint32_t position) {
  return &slot_at(collection, position)[collection->stride - 1].link;
}

/* Visits each member, and each copy of it in a bag. Start with only `collection` set. */
struct member_walk {
  struct collection *collection;
  uint32_t position;
  int64_t copy;
};

/* NULL at the end. */
static inline const union word *next_member(struct member_walk *walk) {
  if (walk->position == entry_count(walk->collection))
    return NULL;
  const union word *member = entry_at(walk->collection, walk->position);
  if (++walk->copy == copies_at(walk->collection, walk->position)) {
    walk->copy = 0;
    walk->position++;
  }
  return member;
}

/* Those that return NULL, false or ABSENT ran out of memory, unless they only read. */

struct collection *vd__collection_create(struct value_heap *heap, const struct type *type,
                                         bool is_tracked);

/* A list whose `count` entries the caller must fill. */
struct collection *vd__list_create(struct value_heap *heap, const struct type *type, size_t count);

void vd__collection_destroy(struct value_heap *heap, struct collection *collection);

/* Trades a reference to a shared collection for a copy, with the entries in the same positions. */
bool vd__collection_unshare(struct value_heap *heap, struct collection **collection);

/* As vd__value_detach. */
bool vd__collection_detach(struct value_heap *heap, struct collection **collection);

/* The first position of `member`, or ABSENT. */
uint32_t vd__collection_find(struct collection *collection, const union word *member);

/* Which bucket a member would be in, of a collection that has them. */
uint32_t vd__collection_hash_member(const struct collection *collection, const union word *member);

/* How many copies of `member` a set, a bag or a map holds. */
int64_t vd__collection_copies(struct collection *collection, const union word *member);

/* Adds a copy of `member`, unless a set or a map has it, and returns its position. A new key's
 * value is all zeroes. */
uint32_t vd__collection_add(struct value_heap *heap, struct collection **collection,
                            const union word *member);

/* Removes an entry, or one of its copies. */
void vd__collection_remove(struct value_heap *heap, struct collection *collection,
                           uint32_t position);

bool vd__collection_equal(struct collection *a, struct collection *b);
uint64_t vd__collection_hash(struct collection *collection);

#endif
