/* Looks inside payloads. */
#include "monitor/payload.h"

#include "monitor/lang/typing/types.h"

static const struct field directory_name = {.name = "name", .type = &vd__string_type};
const struct fields vd__directory_fields = {
    .items = &directory_name, .count = 1, .size = sizeof(const char *)};

void vd__value_each_name(const struct type *type, const void *value, name_visitor *visit,
                         void *data) {
  if (type->kind == TYPE_REFERENCE) {
    const vd_ref name = *(const vd_ref *)value;
    if (!vd_ref_is_null(name))
      visit(name, type->protocol, data);
  } else if (type->kind == TYPE_RECORD) {
    payload_each_name(&type->fields, value, visit, data);
  } else if (type->kind == TYPE_LIST && holds_names(type)) {
    const vd_list list = value_contents(type, value);
    for (size_t i = 0; i < list.count; i++)
      vd__value_each_name(type->element, list_item(type, list, i), visit, data);
  }
}

static void map_names(const struct type *type, const void *value, name_mapper *map, void *data) {
  if (type->kind == TYPE_REFERENCE) {
    vd_ref *name = writable(value);
    if (!vd_ref_is_null(*name))
      *name = map(*name, type->protocol, data);
  } else if (type->kind == TYPE_RECORD) {
    vd__payload_map_names(&type->fields, value, map, data);
  } else if (type->kind == TYPE_LIST && holds_names(type)) {
    const vd_list list = value_contents(type, value);
    for (size_t i = 0; i < list.count; i++)
      map_names(type->element, list_item(type, list, i), map, data);
  }
}

void vd__payload_map_names(const struct fields *fields, const void *payload, name_mapper *map,
                           void *data) {
  for (size_t i = 0; fields->has_names && i < fields->count; i++)
    map_names(fields->items[i].type, field_value(&fields->items[i], payload), map, data);
}
