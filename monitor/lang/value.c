/* Creates, shares, compares and hashes values of any type.
 *
 * Loops are kept out of line, so that a lone string does not pay for their registers. */
#include "monitor/lang/value.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "monitor/lang/collection.h"
#include "monitor/payload.h"

static ALWAYS_INLINE bool create_string(struct value_heap *heap, const void *bytes, size_t length,
                                        union word *value) {
  struct string *string = length > 0 ? heap_take(heap, sizeof *string + length) : NULL;
  value->string = string;
  if (!string)
    return length == 0;
  *string = (struct string){first_references(heap), length, XXH3_64bits(bytes, length)};
  memcpy(string->bytes, bytes, length);
  return true;
}

bool vd__string_create(struct value_heap *heap, const void *bytes, size_t length,
                       union word *value) {
  return create_string(heap, bytes, length, value);
}

bool vd__string_load(struct value_heap *heap, const void *payload, union word *value) {
  const char *bytes = *(const char *const *)payload;
  return create_string(heap, bytes, bytes ? strlen(bytes) : 0, value);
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
    return vd__string_load(heap, payload, value);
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

void vd__value_retain(const struct type *type, const union word *value) {
  if (is_struct(type)) {
    for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
      value_retain(field->type, value + field->first_word);
  } else if (!is_collection(type)) {
    value_retain(type, value);
  } else if (value->collection && value->collection->references != PERMANENT) {
    value->collection->references++;
  }
}

void vd__value_release(struct value_heap *heap, const struct type *type, const union word *value) {
  if (is_struct(type)) {
    for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
      value_release(heap, field->type, value + field->first_word);
  } else if (!is_collection(type)) {
    value_release(heap, type, value);
  } else if (value->collection && value->collection->references != PERMANENT &&
             --value->collection->references == 0) {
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
