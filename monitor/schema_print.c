/* Prints a program's declarations as .vd text. */
#include <inttypes.h>

#include "monitor/schema.h"

void vd__type_print(struct text *out, const struct type *type) {
  static const char *const keywords[] = {
      [TYPE_INT] = "int",       [TYPE_BOOL] = "bool",   [TYPE_FLOAT] = "float",
      [TYPE_STRING] = "string", [TYPE_BYTES] = "bytes", [TYPE_BUFFER] = "buffer",
      [TYPE_OPAQUE] = "opaque", [TYPE_LIST] = "list",   [TYPE_SET] = "set",
      [TYPE_BAG] = "bag",       [TYPE_MAP] = "map",     [TYPE_QUEUE] = "queue",
  };
  vd__text_add(out, type->is_secret ? "secret " : "");
  if (type->name)
    vd__text_add(out, type->name);
  else if (type->kind == TYPE_REFERENCE)
    vd__text_add(out, type->protocol->name);
  else if (type->kind == TYPE_RANGE)
    vd__text_printf(out, "%" PRId64 "..%" PRId64, type->low, type->high);
  else if (type->kind == TYPE_TUPLE)
    vd__fields_print(out, &type->fields);
  else
    vd__text_add(out, keywords[type->kind]);

  if (!type->element)
    return;
  vd__text_add(out, "<");
  if (type->key) {
    vd__type_print(out, type->key);
    vd__text_add(out, ", ");
  }
  vd__type_print(out, type->element);
  vd__text_add(out, ">");
}

static void print_field(struct text *out, const struct field *field) {
  if (field->name)
    vd__text_printf(out, "%s: ", field->name);
  vd__type_print(out, field->type);
}

void vd__fields_print(struct text *out, const struct fields *fields) {
  vd__text_add(out, "(");
  for (size_t i = 0; i < fields->count; i++) {
    vd__text_add(out, i > 0 ? ", " : "");
    print_field(out, &fields->items[i]);
  }
  vd__text_add(out, ")");
}

void vd__signature_print(struct text *out, const struct message *message) {
  vd__text_add(out, message->name);
  vd__fields_print(out, &message->parameters);
  if (message->has_results) {
    vd__text_add(out, " -> ");
    vd__fields_print(out, &message->results);
  }
}

static void print_field_lines(struct text *out, const char *prefix, const struct fields *fields) {
  for (size_t i = 0; i < fields->count; i++) {
    vd__text_add(out, prefix);
    print_field(out, &fields->items[i]);
    vd__text_add(out, "\n");
  }
}

void vd__named_type_print(struct text *out, const struct type *type) {
  if (type->kind == TYPE_ENUM) {
    vd__text_printf(out, "enum %s {\n", type->name);
    for (int64_t i = 0; i <= type->high; i++)
      vd__text_printf(out, "  %s\n", type->enumerators[i]);
  } else {
    vd__text_printf(out, "record %s {\n", type->name);
    print_field_lines(out, "  ", &type->fields);
  }
  vd__text_add(out, "}\n");
}

static void print_protocol(struct text *out, const struct protocol *protocol) {
  static const char *const suffixes[] = {
      [VD_UNCONSTRAINED] = "\n",
      [VD_CONSTRAINED] = " constrained\n",
      [VD_CONSTRAINED_IN_ORDER] = " constrained in order\n",
  };
  vd__text_add(out, protocol->is_builtin ? "builtin " : "");
  vd__text_printf(out, "%s %s", protocol->is_interface ? "interface" : "actor", protocol->name);
  if (protocol->parameters.count > 0)
    vd__fields_print(out, &protocol->parameters);
  for (size_t i = 0; i < protocol->interface_count; i++)
    vd__text_printf(out, "%s%s", i > 0 ? ", " : " is ", protocol->interfaces[i]->name);
  vd__text_add(out, " {\n");
  for (size_t i = 0; i < protocol->handled_count; i++) {
    const struct handled_message *handled = &protocol->handled[i];
    if (handled->message->protocol != protocol && handled->constraint == VD_UNCONSTRAINED)
      continue;
    vd__text_add(out, "  ");
    vd__signature_print(out, handled->message);
    vd__text_add(out, suffixes[handled->constraint]);
  }
  print_field_lines(out, "  probe ", &protocol->probes);
  vd__text_add(out, "}\n");
}

void vd__schema_print(struct text *out, const struct schema *schema, const struct source *source) {
  for (size_t i = 0; i < schema->type_count; i++)
    if (!source || schema->types[i]->span.source == source)
      vd__named_type_print(out, schema->types[i]);
  for (size_t i = 0; i < schema->protocol_count; i++)
    if (!source || schema->protocols[i]->span.source == source)
      print_protocol(out, schema->protocols[i]);
}
