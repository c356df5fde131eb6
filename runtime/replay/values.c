/* Payloads as a replay compares them. No type contains itself, so the recursion is shallow. */
#include "runtime/replay/values.h"

#include "monitor/payload.h"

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
