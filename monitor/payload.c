/* Looks inside payloads. */
#include "monitor/payload.h"

#include "monitor/lang/types.h"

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
