/* Takes numbers and values from untrusted bytes. */
#include "monitor/trace/cursor.h"

#include <limits.h>
#include <string.h>

#include "monitor/kinds.h"

/* The most C bytes that one stored byte can stand for, which is an empty list's. */
enum { EXPANSION_LIMIT = sizeof(vd_list) };

struct unpacker {
  struct cursor *cursor;
  struct scratch *scratch;
  uint32_t base_slot;
  bool takes_any_enum;
};

static size_t bytes_left(const struct cursor *cursor) {
  return (size_t)(cursor->end - cursor->at);
}

static NOINLINE struct varint read_by_bytes(const uint8_t *at, const uint8_t *end) {
  struct varint varint = {0};
  for (unsigned shift = 0; at < end; shift += 7) {
    const uint8_t byte = *at++;
    if (shift == 63 && byte > 1)
      return (struct varint){.size = VARINT_SIZE_LIMIT + 1};
    varint.number |= (uint64_t)(byte & 0x7F) << shift;
    varint.size++;
    if (byte < 0x80)
      return varint;
  }
  return (struct varint){0};
}

/* Up to four bytes are read with no branch on their number, which is hard to predict. */
struct varint vd__varint_read(const uint8_t *at, const uint8_t *end) {
  uint32_t word;
  if (UNLIKELY(end - at < (ptrdiff_t)sizeof word))
    return read_by_bytes(at, end);
  memcpy(&word, at, sizeof word);
  word = le32toh(word);
  const uint32_t last_bytes = ~word & 0x80808080;
  if (UNLIKELY(last_bytes == 0))
    return read_by_bytes(at, end);
  word &= last_bytes ^ (last_bytes - 1);
  word = (word & 0x007F007F) | (word & 0x7F007F00) >> 1;
  word = (word & 0x3FFF) | (word & 0x3FFF0000) >> 2;
  return (struct varint){word, (size_t)__builtin_ctz(last_bytes) / 8 + 1};
}

/* NULL if there are fewer. */
static const uint8_t *take_bytes(struct cursor *cursor, uint64_t size) {
  if (size > bytes_left(cursor)) {
    cursor_fail(cursor, CURSOR_INCOMPLETE);
    return NULL;
  }
  cursor->at += size;
  return cursor->at - size;
}

static ALWAYS_INLINE const char *take_string(struct cursor *cursor) {
  const uint8_t *string = cursor->at;
  const uint8_t *terminator = memchr(string, 0, bytes_left(cursor));
  if (UNLIKELY(!terminator)) {
    cursor_fail(cursor, CURSOR_INCOMPLETE);
    return "";
  }
  cursor->at = terminator + 1;
  return (const char *)string;
}

const char *vd__cursor_string(struct cursor *cursor) {
  return take_string(cursor);
}

/* Room for `count` values, unless the bytes that are left could not fill it. */
static inline char *allocate(const struct unpacker *unpacker, uint64_t count, size_t item_size) {
  const size_t left = bytes_left(unpacker->cursor);
  size_t size;
  if (count > left || __builtin_mul_overflow(count, item_size, &size) ||
      size / EXPANSION_LIMIT > left) {
    cursor_fail(unpacker->cursor, CURSOR_INCOMPLETE);
    return NULL;
  }
  char *memory = scratch_allocate(unpacker->scratch, size);
  if (!memory)
    cursor_fail(unpacker->cursor, CURSOR_NO_MEMORY);
  return memory;
}

static void unpack_float(struct cursor *cursor, void *value) {
  uint64_t bits;
  const uint8_t *stored = take_bytes(cursor, sizeof bits);
  if (!stored)
    return;
  memcpy(&bits, stored, sizeof bits);
  bits = le64toh(bits);
  memcpy(value, &bits, sizeof bits);
}

static void unpack_other(const struct unpacker *unpacker, const struct type *type, void *value);

static ALWAYS_INLINE void unpack_value(const struct unpacker *unpacker, const struct type *type,
                                       void *value) {
  if (is_integer(type))
    *(int64_t *)value = unzigzag(cursor_varint(unpacker->cursor));
  else if (type->kind == TYPE_REFERENCE)
    *(vd_ref *)value = cursor_reference(unpacker->cursor, unpacker->base_slot);
  else if (type->kind == TYPE_STRING)
    *(const char **)value = take_string(unpacker->cursor);
  else
    unpack_other(unpacker, type, value);
}

static ALWAYS_INLINE void unpack_fields(const struct unpacker *unpacker,
                                        const struct fields *fields, char *payload) {
  const struct field *end = fields->items + fields->count;
  for (const struct field *field = fields->items; field < end; field++)
    unpack_value(unpacker, field->type, payload + field->offset);
}

static vd_list unpack_list(const struct unpacker *unpacker, const struct type *element) {
  const uint64_t count = cursor_varint(unpacker->cursor);
  char *items = count > 0 ? allocate(unpacker, count, element->size) : NULL;
  if (!items)
    return (vd_list){0};
  for (size_t i = 0; i < count && !unpacker->cursor->problem; i++)
    unpack_value(unpacker, element, items + i * element->size);
  return (vd_list){items, count};
}

/* Serves for a vd_buffer too, which has the same shape. */
static void unpack_bytes(struct cursor *cursor, void *value) {
  const uint64_t size = cursor_varint(cursor);
  const vd_bytes bytes = {take_bytes(cursor, size), size};
  if (bytes.data)
    memcpy(value, &bytes, sizeof bytes);
}

/* Kept out of line, so that the commonest types are unpacked without a call. */
NOINLINE static void unpack_other(const struct unpacker *unpacker, const struct type *type,
                                  void *value) {
  struct cursor *cursor = unpacker->cursor;
  switch (type->kind) {
  case TYPE_BOOL:
    *(bool *)value = cursor_at_most(cursor, 1, "has a bool that is neither true nor false");
    break;
  case TYPE_ENUM:
    *(unsigned *)value =
        (unsigned)cursor_at_most(cursor, unpacker->takes_any_enum ? UINT_MAX : (uint64_t)type->high,
                                 "has an enum out of range");
    break;
  case TYPE_OPAQUE:
    memcpy(value, &(uintptr_t){cursor_varint(cursor)}, sizeof(void *));
    break;
  case TYPE_FLOAT:
    unpack_float(cursor, value);
    break;
  case TYPE_RECORD:
    unpack_fields(unpacker, &type->fields, value);
    break;
  case TYPE_LIST:
    *(vd_list *)value = unpack_list(unpacker, type->element);
    break;
  default:
    unpack_bytes(cursor, value);
  }
}

static ALWAYS_INLINE const void *unpack_payload(const struct unpacker *unpacker,
                                                const struct fields *fields) {
  char *payload = allocate(unpacker, 1, fields->size);
  if (LIKELY(payload))
    unpack_fields(unpacker, fields, payload);
  return payload;
}

const void *vd__cursor_payload(struct cursor *cursor, const struct fields *fields,
                               uint32_t base_slot, struct scratch *scratch) {
  const struct unpacker unpacker = {.cursor = cursor, .scratch = scratch, .base_slot = base_slot};
  return unpack_payload(&unpacker, fields);
}

const void *vd__cursor_probes(struct cursor *cursor, const struct fields *fields,
                              uint32_t base_slot, struct scratch *scratch) {
  const struct unpacker unpacker = {
      .cursor = cursor, .scratch = scratch, .base_slot = base_slot, .takes_any_enum = true};
  return unpack_payload(&unpacker, fields);
}

const void *vd__cursor_flat_payload(struct cursor *cursor, const struct fields *fields,
                                    const struct baseline *baseline, struct places places,
                                    bool are_probes, struct scratch *scratch) {
  const struct unpacker unpacker = {cursor, scratch, ref_slot(baseline->actor), are_probes};
  char *payload = allocate(&unpacker, 1, fields->size);
  if (UNLIKELY(!payload))
    return NULL;
  const struct field *end = fields->items + fields->count;
  for (const struct field *field = fields->items; field < end; field++) {
    void *value = payload + field->offset;
    uint64_t *precedent = next_precedent(&places);
    if (is_integer(field->type))
      *(int64_t *)value = (int64_t)cursor_integer(cursor, precedent);
    else if (field->type->kind == TYPE_REFERENCE)
      *(vd_ref *)value = cursor_mention(cursor, baseline, precedent);
    else
      unpack_other(&unpacker, field->type, value);
  }
  return payload;
}
