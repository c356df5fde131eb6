/* Encodes values canonically, so that states can be compared as bytes. */
#include <stdlib.h>
#include <string.h>

#include "monitor/lang/values/collection.h"

static void encode_bits(struct text *out, uint64_t bits) {
  vd__text_append(out, (const char *)&bits, sizeof bits);
}

static void encode_entry(struct text *out, const void *entries, uint32_t position) {
  struct collection *collection = ((const union word *)entries)->collection;
  const struct type *type = collection->type;
  vd__value_encode(out, member_type(type), entry_at(collection, position));
  if (type->key)
    vd__value_encode(out, type->element, value_at(collection, position));
  else if (type->kind == TYPE_BAG)
    encode_bits(out, value_at(collection, position)->bits);
}

struct extent {
  size_t start;
  size_t length;
};

/* No encoding is a prefix of another, so the shorter length decides. */
static int compare_extents(const void *left, const void *right, void *bytes) {
  const struct extent *a = left;
  const struct extent *b = right;
  return memcmp((char *)bytes + a->start, (char *)bytes + b->start, MIN(a->length, b->length));
}

void vd__encode_unordered(struct text *out, const void *items, uint32_t count,
                          item_encoder *encode) {
  if (count == 0)
    return;
  struct text encoded = {0};
  struct extent *extents = calloc(count, sizeof *extents);
  for (uint32_t i = 0; extents && i < count; i++) {
    extents[i].start = encoded.length;
    encode(&encoded, items, i);
    extents[i].length = encoded.length - extents[i].start;
  }
  if (!extents || encoded.failed) {
    out->failed = true;
  } else {
    qsort_r(extents, count, sizeof *extents, compare_extents, encoded.bytes);
    for (uint32_t i = 0; i < count; i++)
      vd__text_append(out, encoded.bytes + extents[i].start, extents[i].length);
  }
  free(extents);
  vd__text_free(&encoded);
}

static void encode_collection(struct text *out, const union word *value) {
  const uint32_t count = entry_count(value->collection);
  encode_bits(out, count);
  if (count > 1 && !value->collection->is_sequence)
    vd__encode_unordered(out, value, count, encode_entry);
  else
    for (uint32_t i = 0; i < count; i++)
      encode_entry(out, value, i);
}

void vd__value_encode(struct text *out, const struct type *type, const union word *value) {
  if (type->is_plain) {
    vd__text_append(out, (const char *)value, type->width * sizeof *value);
  } else if (is_struct(type)) {
    for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
      vd__value_encode(out, field->type, value + field->first_word);
  } else if (is_collection(type)) {
    encode_collection(out, value);
  } else {
    encode_bits(out, string_length(value->string));
    if (value->string)
      vd__text_append(out, value->string->bytes, value->string->length);
  }
}
