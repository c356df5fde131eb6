/* Seals the secrets of a payload. */
#include "monitor/secret.h"

#include <endian.h>
#include <uv.h>

#include "monitor/kinds.h"
#include "monitor/payload.h"

enum { DIGIT_COUNT = 16 };

bool vd__secret_key_draw(struct siphash_key *key) {
  return uv_random(NULL, NULL, key, sizeof *key, 0, NULL) == 0;
}

static void seal_integer(const struct siphash_key *key, uint64_t *value) {
  const uint64_t stored = htole64(*value);
  *value = vd__siphash(key, &stored, sizeof stored);
}

static bool seal_text(const struct siphash_key *key, const struct type *type, void *value,
                      struct arena *arena) {
  char *digits = vd__arena_allocate(arena, DIGIT_COUNT + 1);
  if (!digits)
    return false;
  const vd_list contents = value_contents(type, value);
  uint64_t hash = vd__siphash(key, contents.items, contents.count);
  for (size_t i = DIGIT_COUNT; i-- > 0; hash /= 16)
    digits[i] = "0123456789abcdef"[hash % 16];
  digits[DIGIT_COUNT] = '\0';
  const vd_bytes sealed = {digits, DIGIT_COUNT}; /* a string is its first member */
  memcpy(value, &sealed, type->size);
  return true;
}

static void *duplicate(struct arena *arena, const void *bytes, size_t size) {
  void *copy = vd__arena_allocate(arena, size);
  return copy ? memcpy(copy, bytes, size) : NULL;
}

static bool seal_value(const struct siphash_key *key, const struct type *type, void *value,
                       struct arena *arena);

static bool seal_list(const struct siphash_key *key, const struct type *element, vd_list *list,
                      struct arena *arena) {
  if (list->count == 0)
    return true;
  char *items = duplicate(arena, list->items, list->count * element->size);
  if (!items)
    return false;
  list->items = items;
  for (size_t i = 0; i < list->count; i++)
    if (!seal_value(key, element, items + i * element->size, arena))
      return false;
  return true;
}

/* The type holds a secret. */
static bool seal_value(const struct siphash_key *key, const struct type *type, void *value,
                       struct arena *arena) {
  if (type->kind == TYPE_RECORD)
    return vd__seal(key, &type->fields, value, arena);
  if (type->kind == TYPE_LIST)
    return seal_list(key, type->element, value, arena);
  if (is_text(type))
    return seal_text(key, type, value, arena);
  seal_integer(key, value);
  return true;
}

bool vd__seal(const struct siphash_key *key, const struct fields *fields, void *payload,
              struct arena *arena) {
  for (size_t i = 0; i < fields->count; i++) {
    const struct field *field = &fields->items[i];
    if (holds_secret(field->type) &&
        !seal_value(key, field->type, (char *)payload + field->offset, arena))
      return false;
  }
  return true;
}

bool vd__seal_copy(const struct siphash_key *key, const struct fields *fields, const void **payload,
                   struct arena *arena) {
  if (!fields || !fields->has_secret)
    return true;
  void *copy = duplicate(arena, *payload, fields->size);
  if (!copy || !vd__seal(key, fields, copy, arena))
    return false;
  *payload = copy;
  return true;
}

bool vd__schema_has_secret(const struct schema *schema) {
  for (size_t i = 0; i < schema->protocol_count; i++)
    if (schema->protocols[i]->parameters.has_secret || schema->protocols[i]->probes.has_secret)
      return true;
  for (size_t i = 0; i < schema->message_count; i++)
    if (schema->messages[i]->parameters.has_secret || schema->messages[i]->results.has_secret)
      return true;
  return false;
}
