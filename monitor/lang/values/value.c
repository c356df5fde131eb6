/* Creates, shares, compares and hashes values of any type.
 *
 * Loops are kept out of line, so that a lone string does not pay for their registers. */
#include "monitor/lang/values/value.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "monitor/lang/values/collection.h"
#include "monitor/payload.h"

static inline struct string *lend(const char *bytes, size_t length, struct string *room) {
  if (length == 0)
    return NULL;
  *room = (struct string){LENT, (uint32_t)XXH3_64bits(bytes, length), length, bytes};
  return room;
}

FLATTEN struct string *vd__string_lend(const void *payload, struct string *room) {
  const char *bytes = *(const char *const *)payload;
  return lend(bytes, bytes ? strlen(bytes) : 0, room);
}

struct string *vd__bytes_lend(const void *payload, struct string *room) {
  vd_bytes bytes;
  memcpy(&bytes, payload, sizeof bytes);
  return lend(bytes.data, bytes.size, room);
}

bool vd__string_adopt(struct value_heap *heap, union word *value) {
  const struct string *lent = value->string;
  struct string *copy = value->string = heap_take(heap, sizeof *copy + lent->length);
  if (!copy)
    return false;
  *copy = (struct string){first_references(heap), lent->hash, lent->length, (char *)(copy + 1)};
  memcpy(copy + 1, lent->bytes, lent->length);
  return true;
}

bool vd__string_create(struct value_heap *heap, const void *bytes, size_t length,
                       union word *value) {
  struct string room;
  union word created = {.string = lend(bytes, length, &room)};
  const bool is_whole = !created.string || vd__string_adopt(heap, &created);
  *value = created;
  return is_whole;
}

int vd__string_compare(const struct string *a, const struct string *b) {
  const size_t common = MIN(string_length(a), string_length(b));
  const int order = common > 0 ? memcmp(a->bytes, b->bytes, common) : 0;
  return order != 0 ? order : (string_length(a) > common) - (string_length(b) > common);
}

static NOINLINE bool load_list(struct value_heap *heap, const struct type *type, vd_list list,
                               union word *value) {
  value->collection = list.count > 0 ? vd__list_create(heap, type, list.count) : NULL;
  if (!value->collection)
    return list.count == 0;
  bool is_whole = true;
  for (uint32_t i = 0; i < list.count; i++)
    is_whole &= vd__value_load(heap, type->element, list_item(type, list, i),
                               entry_at(value->collection, i));
  return is_whole;
}

static NOINLINE bool load_fields(struct value_heap *heap, const struct type *type,
                                 const void *payload, union word *value) {
  bool is_whole = true;
  for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
    is_whole &=
        vd__value_load(heap, field->type, field_value(field, payload), value + field->first_word);
  return is_whole;
}

bool vd__value_load(struct value_heap *heap, const struct type *type, const void *payload,
                    union word *value) {
  switch (type->kind) {
  case TYPE_BOOL:
    value->integer = *(const unsigned char *)payload != 0;
    break;
  case TYPE_ENUM:
    value->integer = *(const int *)payload;
    break;
  case TYPE_FLOAT:
    *value = real_word(*(const double *)payload);
    break;
  case TYPE_STRING:
  case TYPE_BYTES:
  case TYPE_BUFFER: {
    const vd_list contents = value_contents(type, payload);
    return vd__string_create(heap, contents.items, contents.count, value);
  }
  case TYPE_LIST:
    return load_list(heap, type, value_contents(type, payload), value);
  case TYPE_RECORD:
    return load_fields(heap, type, payload, value);
  default:
    memcpy(value, payload, sizeof *value);
  }
  return true;
}

bool vd__value_detach(struct value_heap *heap, const struct type *type, union word *value) {
  if (type->is_plain)
    return true;
  if (is_text(type))
    return !value->string ||
           vd__string_create(heap, value->string->bytes, value->string->length, value);
  if (is_collection(type))
    return vd__collection_detach(heap, &value->collection);
  bool is_whole = true;
  for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
    is_whole &= vd__value_detach(heap, field->type, value + field->first_word);
  return is_whole;
}

bool vd__value_keep(struct value_heap *heap, const struct type *type, union word *value) {
  bool is_whole = true;
  if (type->string_words) {
    for (uint32_t words = type->string_words; words; words &= words - 1)
      is_whole &= string_keep(heap, &value[__builtin_ctz(words)]);
  } else if (is_struct(type)) {
    for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
      is_whole &= value_keep(heap, field->type, value + field->first_word);
  } else if (is_collection(type) && value->collection &&
             value->collection->references != PERMANENT) {
    value->collection->references++;
  }
  return is_whole;
}

void vd__value_release(struct value_heap *heap, const struct type *type, const union word *value) {
  if (type->string_words) {
    for (uint32_t words = type->string_words; words; words &= words - 1)
      string_release(heap, value[__builtin_ctz(words)].string);
  } else if (is_struct(type)) {
    for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
      value_release(heap, field->type, value + field->first_word);
  } else if (is_collection(type) && value->collection &&
             value->collection->references != PERMANENT && --value->collection->references == 0) {
    vd__collection_destroy(heap, value->collection);
  }
}

static NOINLINE bool structs_equal(const struct type *type, const union word *a,
                                   const union word *b) {
  for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
    if (!vd__value_equal(field->type, a + field->first_word, b + field->first_word))
      return false;
  return true;
}

static inline bool is_string_word(const struct type *type, uint32_t word) {
  return type->string_words && (type->string_words >> word & 1);
}

bool vd__value_equal(const struct type *type, const union word *a, const union word *b) {
  if (is_collection(type))
    return a->bits == b->bits || vd__collection_equal(a->collection, b->collection);
  if (!type->is_plain && !type->string_words)
    return structs_equal(type, a, b);
  for (uint32_t i = 0; i < type->width; i++)
    if (a[i].bits != b[i].bits &&
        !(is_string_word(type, i) && strings_equal(a[i].string, b[i].string)))
      return false;
  return true;
}

static NOINLINE uint64_t hash_fields(const struct type *type, const union word *value) {
  uint64_t hash = 0;
  for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
    hash = mix_hash(hash, vd__value_hash(field->type, value + field->first_word));
  return hash;
}

uint64_t vd__value_hash(const struct type *type, const union word *value) {
  if (is_collection(type))
    return vd__collection_hash(value->collection);
  if (!type->is_plain && !type->string_words)
    return hash_fields(type, value);
  uint64_t hash = 0;
  for (uint32_t i = 0; i < type->width; i++)
    hash = mix_hash(hash, is_string_word(type, i) && value[i].string ? value[i].string->hash
                                                                     : value[i].bits);
  return hash;
}
