/* Payloads as a replay copies and compares them. Types cannot contain themselves, so the recursion
 * here is shallow. */
#include "runtime/replay/values.h"

#include "monitor/payload.h"

static bool has_contents(const struct type *type) {
  return type->kind == TYPE_STRING || type->kind == TYPE_BYTES || type->kind == TYPE_BUFFER ||
         type->kind == TYPE_LIST;
}

static size_t contents_size(const struct type *type, vd_list contents) {
  return type->kind == TYPE_LIST ? contents.count * type->element->size
                                 : contents.count + (type->kind == TYPE_STRING);
}

static size_t room_for(size_t size) {
  return align_up(size, sizeof(uint64_t));
}

static size_t fields_extent(const struct fields *fields, const void *payload);

static size_t extent(const struct type *type, const void *value) {
  if (type->kind == TYPE_RECORD)
    return fields_extent(&type->fields, value);
  if (!has_contents(type))
    return 0;
  const vd_list contents = value_contents(type, value);
  size_t size = room_for(contents_size(type, contents));
  for (size_t i = 0; type->kind == TYPE_LIST && i < contents.count; i++)
    size += extent(type->element, list_item(type, contents, i));
  return size;
}

static size_t fields_extent(const struct fields *fields, const void *payload) {
  size_t size = 0;
  for (size_t i = 0; !fields->is_flat && i < fields->count; i++)
    size += extent(fields->items[i].type, field_value(&fields->items[i], payload));
  return size;
}

size_t vd__values_size(const struct fields *fields, const void *payload) {
  return fields ? room_for(fields->size) + fields_extent(fields, payload) : 0;
}

static char *copy_piece(const void *piece, size_t size, char **room) {
  char *copy = *room;
  if (size > 0)
    memcpy(copy, piece, size);
  *room += room_for(size);
  return copy;
}

static void deepen_fields(const struct fields *fields, char *payload, char **room);

static void deepen(const struct type *type, char *value, char **room) {
  if (type->kind == TYPE_RECORD)
    deepen_fields(&type->fields, value, room);
  if (!has_contents(type))
    return;
  const vd_list contents = value_contents(type, value);
  char *items = copy_piece(contents.items, contents_size(type, contents), room);
  memcpy(value, &items, sizeof items); /* each of these kinds begins with its pointer */
  for (size_t i = 0; type->kind == TYPE_LIST && i < contents.count; i++)
    deepen(type->element, items + i * type->element->size, room);
}

static void deepen_fields(const struct fields *fields, char *payload, char **room) {
  for (size_t i = 0; !fields->is_flat && i < fields->count; i++)
    deepen(fields->items[i].type, payload + fields->items[i].offset, room);
}

void *vd__values_copy(const struct fields *fields, const void *payload, char **room) {
  if (!fields)
    return NULL;
  char *copy = copy_piece(payload, fields->size, room);
  deepen_fields(fields, copy, room);
  return copy;
}

static bool is_null(const void *pointer) {
  return *(void *const *)pointer == NULL;
}

static bool agree(const struct type *type, const void *recorded, const void *actual) {
  if (type->kind == TYPE_RECORD)
    return vd__values_agree(&type->fields, recorded, actual);
  if (type->kind == TYPE_OPAQUE)
    return is_null(recorded) == is_null(actual);
  if (!has_contents(type))
    return memcmp(recorded, actual, type->size) == 0;
  const vd_list left = value_contents(type, recorded);
  const vd_list right = value_contents(type, actual);
  if (left.count != right.count)
    return false;
  if (type->kind != TYPE_LIST)
    return left.count == 0 || memcmp(left.items, right.items, left.count) == 0;
  for (size_t i = 0; i < left.count; i++)
    if (!agree(type->element, list_item(type, left, i), list_item(type, right, i)))
      return false;
  return true;
}

bool vd__values_agree(const struct fields *fields, const void *recorded, const void *actual) {
  for (const struct field *field = fields->items; field < fields->items + fields->count; field++)
    if (!field->is_secret &&
        !agree(field->type, field_value(field, recorded), field_value(field, actual)))
      return false;
  return true;
}

static const struct field *find_lost(const struct field *field, const struct type *type,
                                     const void *value) {
  if (field->is_secret || (type->kind == TYPE_OPAQUE && !is_null(value)))
    return field;
  if (type->kind == TYPE_RECORD)
    return vd__values_find_lost(&type->fields, value);
  const vd_list list = type->kind == TYPE_LIST ? value_contents(type, value) : (vd_list){0};
  const struct field *lost = NULL;
  for (size_t i = 0; !lost && i < list.count; i++)
    lost = find_lost(field, type->element, list_item(type, list, i));
  return lost;
}

const struct field *vd__values_find_lost(const struct fields *fields, const void *recorded) {
  const struct field *lost = NULL;
  for (size_t i = 0; !lost && (fields->has_secret || fields->has_opaque) && i < fields->count; i++)
    lost = find_lost(&fields->items[i], fields->items[i].type,
                     field_value(&fields->items[i], recorded));
  return lost;
}
