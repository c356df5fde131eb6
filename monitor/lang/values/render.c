/* Prints the values of specs briefly, for a report. */
#include "monitor/lang/values/collection.h"

enum { SHOWN_ENTRIES = 8, SHOWN_STRING_BYTES = 64, SHOWN_BYTES = 200 };

struct printer {
  struct text *out;
  struct namer *namer;
  size_t limit; /* the length of `out` past which no part is begun */
};

static void print(const struct printer *printer, const struct type *type, const union word *value);

/* Appends what goes before the part with this index. False if that is an ellipsis. */
static bool begin_part(const struct printer *printer, size_t index, size_t most) {
  const bool is_cut = index == most || printer->out->length > printer->limit;
  vd__text_add(printer->out, index > 0 ? ", " : "");
  vd__text_add(printer->out, is_cut ? "…" : "");
  return !is_cut;
}

static void print_struct(const struct printer *printer, const struct type *type,
                         const union word *value) {
  vd__text_printf(printer->out, "%s(", type->name ? type->name : "");
  for (size_t i = 0; i < type->fields.count && begin_part(printer, i, SIZE_MAX); i++) {
    const struct field *field = &type->fields.items[i];
    if (field->name)
      vd__text_printf(printer->out, "%s: ", field->name);
    print(printer, field->type, value + field->first_word);
  }
  vd__text_add(printer->out, ")");
}

static void print_collection(const struct printer *printer, const struct type *type,
                             struct collection *collection) {
  struct member_walk walk = {.collection = collection};
  const union word *member;
  vd__text_add(printer->out, is_sequence(type) ? "[" : "{");
  for (size_t i = 0; (member = next_member(&walk)) && begin_part(printer, i, SHOWN_ENTRIES); i++) {
    print(printer, member_type(type), member);
    if (type->key) {
      vd__text_add(printer->out, ": ");
      print(printer, type->element, member + collection->member_width);
    }
  }
  vd__text_add(printer->out, is_sequence(type) ? "]" : "}");
}

static void print_array(const struct printer *printer, const struct type *type,
                        const union word *value) {
  vd__text_add(printer->out, "[");
  for (size_t i = 0; i < type->length && begin_part(printer, i, SIZE_MAX); i++)
    print(printer, type->item, value + i * type->item->width);
  vd__text_add(printer->out, "]");
}

static void print_string(struct text *out, const struct type *type, const struct string *string) {
  const vd_list shown = {string ? string->bytes : "",
                         MIN(string_length(string), SHOWN_STRING_BYTES)};
  const bool is_cut = shown.count < string_length(string);
  if (type->is_secret) {
    vd__print_sealed_text(out, shown, is_cut);
    return;
  }
  vd__text_quote(out, shown.items, shown.count);
  vd__text_add(out, is_cut ? "…" : "");
}

static void print(const struct printer *printer, const struct type *type, const union word *value) {
  if (is_struct(type))
    print_struct(printer, type, value);
  else if (type->kind == TYPE_ARRAY)
    print_array(printer, type, value);
  else if (is_collection(type))
    print_collection(printer, type, value->collection);
  else if (is_text(type))
    print_string(printer->out, type, value->string);
  else if (type->kind == TYPE_BOOL)
    vd__print_value(printer->out, type, &(bool){value->integer != 0}, printer->namer);
  else if (type->kind == TYPE_ENUM)
    vd__print_value(printer->out, type, &(int){(int)value->integer}, printer->namer);
  else
    vd__print_value(printer->out, type, value, printer->namer);
}

void vd__value_print(struct text *out, const struct type *type, const union word *value,
                     struct namer *namer) {
  print(&(struct printer){out, namer, out->length + SHOWN_BYTES}, type, value);
}
