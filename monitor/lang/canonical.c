/* Encodes values canonically, so that states can be compared as bytes. */
#include <stdlib.h>
#include <string.h>

#include "monitor/lang/collection.h"

static void encode_bits(struct text *out, uint64_t bits) {
  vd__text_append(out, (const char *)&bits, sizeof bits);
}

static void encode_entry(struct text *out, struct collection *collection, uint32_t position) {
  const struct type *type = collection->type;
  vd__value_encode(out, member_type(type), entry_at(collection, position));
  if (type->key)
    vd__value_encode(out, type->element, value_at(collection, position));
  else if (type->kind == TYPE_BAG)
    encode_bits(out, value_at(collection, position)->bits);
}

struct slice {
  size_t start;
  size_t length;
};

/* No encoding is a prefix of another, so the shorter length decides. */
static int compare_slices(const void *left, const void *right, void *bytes) {
  const struct slice *a = left;
  const struct slice *b = right;
  return memcmp((char *)bytes + a->start, (char *)bytes + b->start, MIN(a->length, b->length));
}

/* Sorts the entries by their encodings, since their order is no part of the value. */
static void encode_unordered(struct text *out, struct collection *collection) {
  struct text encoded = {0};
  struct slice *slices = calloc(collection->count, sizeof *slices);
  for (uint32_t i = 0; slices && i < collection->count; i++) {
    slices[i].start = encoded.length;
    encode_entry(&encoded, collection, i);
    slices[i].length = encoded.length - slices[i].start;
  }
  if (!slices || encoded.failed) {
    out->failed = true;
  } else {
    qsort_r(slices, collection->count, sizeof *slices, compare_slices, encoded.bytes);
    for (uint32_t i = 0; i < collection->count; i++)
      vd__text_append(out, encoded.bytes + slices[i].start, slices[i].length);
  }
  free(slices);
  vd__text_free(&encoded);
}

static void encode_collection(struct text *out, struct collection *collection) {
  const uint32_t count = entry_count(collection);
  encode_bits(out, count);
  if (count > 1 && collection->has_buckets)
    encode_unordered(out, collection);
  else
    for (uint32_t i = 0; i < count; i++)
      encode_entry(out, collection, i);
}

void vd__value_encode(struct text *out, const struct type *type, const union word *value) {
  if (type->is_plain) {
    vd__text_append(out, (const char *)value, type->width * sizeof *value);
  } else if (is_struct(type)) {
    for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
      vd__value_encode(out, field->type, value + field->first_word);
  } else if (is_collection(type)) {
    encode_collection(out, value->collection);
  } else {
    encode_bits(out, string_length(value->string));
    if (value->string)
      vd__text_append(out, value->string->bytes, value->string->length);
  }
}
