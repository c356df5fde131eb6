/* Builds types, lays them out, and says how they relate. */
#include "monitor/lang/typing/types.h"

#include <string.h>

#define LAID_OUT_AS(c_type) .size = sizeof(c_type), .alignment = _Alignof(c_type), .width = 1
#define PLAIN(c_type) LAID_OUT_AS(c_type), .is_plain = true
#define TEXT(c_type) LAID_OUT_AS(c_type), .string_words = 1

enum { LIMIT_INNER_TYPES = 4 * LIMIT_WIDTH };

const struct type vd__int_type = {TYPE_INT, PLAIN(int64_t), .low = INT64_MIN, .high = INT64_MAX};
const struct type vd__bool_type = {TYPE_BOOL, PLAIN(bool)};
const struct type vd__float_type = {TYPE_FLOAT, PLAIN(double)};
const struct type vd__string_type = {TYPE_STRING, TEXT(const char *)};
const struct type vd__null_type = {TYPE_REFERENCE, PLAIN(vd_ref), .name = "null"};
const struct type vd__actor_type = {TYPE_REFERENCE, PLAIN(vd_ref), .name = "actor"};
static const struct type bytes_type = {TYPE_BYTES, TEXT(vd_bytes)};
static const struct type buffer_type = {TYPE_BUFFER, TEXT(vd_buffer)};
static const struct type opaque_type = {TYPE_OPAQUE, PLAIN(void *)};

static const struct {
  const char *word;
  const struct type *type;
} builtins[] = {
    {"int", &vd__int_type},       {"bool", &vd__bool_type}, {"float", &vd__float_type},
    {"string", &vd__string_type}, {"bytes", &bytes_type},   {"buffer", &buffer_type},
    {"opaque", &opaque_type},
};

void vd__consider_builtin_types(struct suggestion *suggestion) {
  for (size_t i = 0; i < COUNT_OF(builtins); i++)
    vd__consider(suggestion, builtins[i].word);
}

const struct type *vd__builtin_type(const char *word) {
  for (size_t i = 0; i < COUNT_OF(builtins); i++)
    if (strcmp(word, builtins[i].word) == 0)
      return builtins[i].type;
  return NULL;
}

const struct type *vd__range_type(struct compiler *compiler, int64_t low, int64_t high) {
  return NEW(compiler, struct type, TYPE_RANGE, PLAIN(int64_t), .low = low, .high = high);
}

const struct type *vd__secret_type(struct compiler *compiler, const struct type *plain) {
  struct type *type = NEW_ARRAY(compiler, struct type, 1);
  *type = *plain;
  type->is_secret = true;
  return type;
}

const struct type *vd__reference_type(struct compiler *compiler, const struct protocol *protocol) {
  return NEW(compiler, struct type, TYPE_REFERENCE, PLAIN(vd_ref), .protocol = protocol);
}

/* Types share their parts, so a walk over all of one can take exponential time. What is asked of
 * every part is therefore noted here, and what must be spelled or compared in full is bounded. */
static void enclose(struct compiler *compiler, struct span span, struct type *outer,
                    const struct type *inner) {
  outer->depth = MAX(outer->depth, inner->depth + 1);
  if (outer->depth > LIMIT_TYPE_DEPTH)
    vd__reject(compiler, span, "this type is nested more than %d deep", LIMIT_TYPE_DEPTH);
  outer->holds_collection |= inner->holds_collection;
  outer->nests_collections |= inner->nests_collections;
  if (outer->kind != TYPE_RECORD)
    outer->inner_count += inner->inner_count + 1;
  if (outer->inner_count > LIMIT_INNER_TYPES)
    vd__reject(compiler, span, "this type has more than %d others in it", LIMIT_INNER_TYPES);
}

struct type *vd__collection_type(struct compiler *compiler, struct span span, enum type_kind kind,
                                 const struct type *key, const struct type *element) {
  struct type *type =
      NEW(compiler, struct type, kind, LAID_OUT_AS(vd_list), .key = key, .element = element,
          .holds_collection = true, .nests_collections = key || element->holds_collection);
  enclose(compiler, span, type, element);
  if (key)
    enclose(compiler, span, type, key);
  return type;
}

static uint32_t string_words_of(const struct type *type) {
  uint32_t words = 0;
  for (const struct field *field = type->fields.items; field < end_of_fields(type); field++) {
    if (type->width > 32 || (!field->type->is_plain && !field->type->string_words))
      return 0;
    words |= field->type->string_words << field->first_word;
  }
  return words;
}

struct type *vd__struct_type(struct compiler *compiler, struct span span, enum type_kind kind,
                             struct field *fields, size_t count) {
  struct type *type = NEW(compiler, struct type, kind, .alignment = 1, .span = span,
                          .fields = {.items = fields, .count = count}, .is_plain = true);
  for (struct field *field = fields; field < fields + count; field++) {
    field->offset = align_up(type->size, field->type->alignment);
    field->first_word = type->width;
    type->size = field->offset + field->type->size;
    type->alignment = MAX(type->alignment, field->type->alignment);
    type->width += field->type->width;
    type->is_plain &= field->type->is_plain;
    if (type->width > LIMIT_WIDTH)
      vd__reject(compiler, span, "this has more than %d fields, counting those of its parts",
                 LIMIT_WIDTH);
    enclose(compiler, span, type, field->type);
    type->fields.has_names |= holds_names(field->type);
    type->fields.has_buffer |= holds_buffer(field->type);
    type->fields.has_opaque |= holds_opaque(field->type);
    type->fields.has_secret |= holds_secret(field->type);
    field->is_secret = innermost_type(field->type)->is_secret;
  }
  type->size = align_up(type->size, type->alignment);
  type->fields.size = type->size;
  type->fields.is_flat = type->is_plain;
  type->string_words = string_words_of(type);
  return type;
}

static bool references_relate(const struct type *from, const struct type *to,
                              enum type_relation relation) {
  if (relation == TYPES_EQUAL)
    return from->protocol == to->protocol;
  if (!from->protocol || !to->protocol)
    return relation == TYPES_COMPARE || from == &vd__null_type || to == &vd__actor_type;
  if (vd__protocol_is(from->protocol, to->protocol))
    return true;
  return relation == TYPES_COMPARE &&
         (vd__protocol_is(to->protocol, from->protocol) ||
          (from->protocol->is_interface && to->protocol->is_interface));
}

bool vd__fields_relate(const struct fields *from, const struct fields *to,
                       enum type_relation relation) {
  if (from->count != to->count)
    return false;
  for (size_t i = 0; i < from->count; i++)
    if (!vd__types_relate(from->items[i].type, to->items[i].type, relation))
      return false;
  return true;
}

/* A hash lies in no range, so any two secret integers have the same values. */
static bool secrets_relate(const struct type *from, const struct type *to,
                           enum type_relation relation) {
  if (from->is_secret != to->is_secret)
    return false;
  if (relation == TYPES_EQUAL)
    return from->kind == to->kind && from->low == to->low && from->high == to->high;
  return is_integer(from) == is_integer(to) && is_binary(from) == is_binary(to);
}

bool vd__types_relate(const struct type *from, const struct type *to, enum type_relation relation) {
  if (from == to)
    return true;
  if (from->is_secret || to->is_secret)
    return secrets_relate(from, to, relation);
  if (relation != TYPES_EQUAL && is_integer(from) && is_integer(to))
    return relation == TYPES_COMPARE || (from->low >= to->low && from->high <= to->high);
  if (relation != TYPES_EQUAL && is_binary(from) && is_binary(to))
    return true;
  if (from->kind != to->kind)
    return false;
  if (is_collection(from))
    return vd__types_relate(from->element, to->element, relation) &&
           (!from->key || vd__types_relate(from->key, to->key, relation));
  switch (from->kind) {
  case TYPE_RANGE:
    return from->low == to->low && from->high == to->high;
  case TYPE_REFERENCE:
    return references_relate(from, to, relation);
  case TYPE_TUPLE:
    return vd__fields_relate(&from->fields, &to->fields, relation);
  default: /* There is one of each other type. */
    return false;
  }
}

const char *vd__spell_type(struct compiler *compiler, const struct type *type) {
  vd__type_print(&compiler->scratch, type);
  return vd__keep_scratch(compiler);
}

const char *vd__spell_fields(struct compiler *compiler, const struct fields *fields) {
  vd__fields_print(&compiler->scratch, fields);
  return vd__keep_scratch(compiler);
}
