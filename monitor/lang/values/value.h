/* The values that specs compute with.
 *
 * A value is `type->width` words. A record or a tuple is its fields end to end, and anything else
 * is one word. Strings and collections are counted objects, so assignment shares them, and a shared
 * collection is copied before it changes. All zeroes is a value of every type: NULL is the empty
 * string and an empty collection. Two plain values are equal exactly when their words are. */
#ifndef MONITOR_LANG_VALUES_VALUE_H
#define MONITOR_LANG_VALUES_VALUE_H

#include <math.h>
#include <string.h>

#include "monitor/kinds.h"
#include "monitor/lang/values/heap.h"
#include "monitor/print.h"

/* Chains an entry of a collection to others in its bucket. */
struct bucket_link {
  uint32_t hash;
  uint32_t next;
};

union word {
  int64_t integer; /* bools and enumerators too */
  uint64_t bits;   /* references and opaque pointers */
  double real;
  struct string *string; /* bytes and buffers too */
  struct collection *collection;

  /* Only in the entries of collections. */
  struct opening *ring;
  struct slice *slice;
  struct bucket_link link;
};

/* The count of references of a constant, which threads share and so nobody writes. */
enum { PERMANENT = 0 };

/* And that of a string whose bytes are still the event's. Most are only looked at, so it is copied
 * when something keeps it. */
#define LENT UINT32_MAX

struct string {
  uint32_t references;
  uint32_t hash;
  size_t length;     /* never 0 */
  const char *bytes; /* which follow it, unless it is LENT */
};

static inline uint32_t first_references(const struct value_heap *heap) {
  return heap->arena ? PERMANENT : 1;
}

static inline size_t string_length(const struct string *string) {
  return string ? string->length : 0;
}

/* There is one zero and one NaN, so that floats can be keys. */
static inline union word real_word(double real) {
  return (union word){.real = isnan(real) ? NAN : real + 0.0};
}

static inline void copy_words(union word *to, const union word *from, uint32_t width) {
  to[0] = from[0];
  for (uint32_t i = 1; i < width; i++)
    to[i] = from[i];
}

/* A loop would become a call to memset, which costs more than the word or two that are usual. */
static inline void clear_words(union word *words, uint32_t width) {
  if (width > 2) {
    memset(words, 0, width * sizeof *words);
  } else if (width > 0) {
    words[0].bits = 0;
    words[width - 1].bits = 0;
  }
}

/* Those that return false ran out of memory, and leave a value that can be released. */

bool vd__string_create(struct value_heap *heap, const void *bytes, size_t length,
                       union word *value);

/* A payload's `string` as a LENT one, which lasts as long as the payload and `room` do. */
struct string *vd__string_lend(const void *payload, struct string *room);

/* The same for its `bytes` or `buffer`. */
struct string *vd__bytes_lend(const void *payload, struct string *room);

/* Replaces a LENT string with a copy. */
bool vd__string_adopt(struct value_heap *heap, union word *value);

/* Converts part of a payload. */
bool vd__value_load(struct value_heap *heap, const struct type *type, const void *payload,
                    union word *value);

/* Makes a value that is borrowed from another heap share nothing with it. */
bool vd__value_detach(struct value_heap *heap, const struct type *type, union word *value);

bool vd__value_keep(struct value_heap *heap, const struct type *type, union word *value);
void vd__value_release(struct value_heap *heap, const struct type *type, const union word *value);

bool vd__value_equal(const struct type *type, const union word *a, const union word *b);
uint64_t vd__value_hash(const struct type *type, const union word *value);

/* Like memcmp. */
int vd__string_compare(const struct string *a, const struct string *b);

/* Appends the value for a report, cut short if it is long. */
void vd__value_print(struct text *out, const struct type *type, const union word *value,
                     struct namer *namer);

/* Appends bytes that are equal exactly when values of the type are, and that delimit themselves. */
void vd__value_encode(struct text *out, const struct type *type, const union word *value);

/* Appends `count` items, each as `encode` gives it, in an order that does not depend on theirs. */
typedef void item_encoder(struct text *out, const void *items, uint32_t position);
void vd__encode_unordered(struct text *out, const void *items, uint32_t count,
                          item_encoder *encode);

static inline uint64_t mix_hash(uint64_t hash, uint64_t bits) {
  const __uint128_t product =
      (__uint128_t)(hash ^ bits ^ UINT64_C(0xD6E8FEB86659FD93)) * UINT64_C(0x9E3779B97F4A7C15);
  return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline bool strings_equal(const struct string *a, const struct string *b) {
  return a == b || (a && b && a->hash == b->hash && a->length == b->length &&
                    memcmp(a->bytes, b->bytes, a->length) == 0);
}

static inline bool is_counted(const struct string *string) {
  return string && string->references != PERMANENT && string->references != LENT;
}

static inline bool string_keep(struct value_heap *heap, union word *value) {
  if (is_counted(value->string))
    value->string->references++;
  else if (value->string && value->string->references == LENT)
    return vd__string_adopt(heap, value);
  return true;
}

static inline void string_release(struct value_heap *heap, struct string *string) {
  if (is_counted(string) && --string->references == 0)
    heap_give(heap, string, sizeof *string + string->length);
}

/* Makes words that only borrow a value keep it alive. */
static inline bool value_keep(struct value_heap *heap, const struct type *type, union word *value) {
  if (type->is_plain)
    return true;
  if (LIKELY(type->string_words == 1))
    return string_keep(heap, value);
  return vd__value_keep(heap, type, value);
}

static inline void value_release(struct value_heap *heap, const struct type *type,
                                 const union word *value) {
  if (type->is_plain)
    return;
  if (LIKELY(type->string_words == 1))
    string_release(heap, value->string);
  else
    vd__value_release(heap, type, value);
}

/* Copies into words that hold nothing yet. */
static inline bool value_initialise(struct value_heap *heap, const struct type *type,
                                    union word *to, const union word *from) {
  copy_words(to, from, type->width);
  return value_keep(heap, type, to);
}

/* `from` must not be kept alive only by `to`, unless it is `to`. */
static inline bool value_assign(struct value_heap *heap, const struct type *type, union word *to,
                                const union word *from) {
  if (to == from)
    return true;
  value_release(heap, type, to);
  return value_initialise(heap, type, to, from);
}

#endif
