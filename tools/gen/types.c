/* Writes the C types of payloads. */
#include <string.h>

#include "tools/gen/parts.h"

/* Any header may need a list type that another has defined, so each has its own guard. */
static void write_list(struct generator *gen, struct span span, const struct type *list) {
  if (list->kind != TYPE_LIST)
    return;
  write_list(gen, span, list->element);
  const char *name = c_type(gen, list);
  const char *item = c_type(gen, list->element);
  if (!declare_shared(gen, span, name, item))
    return;
  const char *word = type_word(gen, list);
  gen_write(gen, "\n#ifndef VD_HAS_%s\n#define VD_HAS_%s\n", word, word);
  gen_write(gen, "typedef struct %s {\n", name);
  gen_write(gen, strchr(item, '*') ? "  %sconst *items;\n" : "  const %s *items;\n", item);
  gen_write(gen, "  size_t count;\n} %s;\n#endif\n", name);
}

void write_struct(struct generator *gen, struct span span, const char *name,
                  const struct fields *fields, enum place place_in_c) {
  for (size_t i = 0; i < fields->count; i++)
    write_list(gen, span, fields->items[i].type);

  const char *const *in_c = field_names(gen, fields, place_in_c);
  const char *const *in_cxx = field_names(gen, fields, PLACE_MEMBER);
  gen_write(gen, "\ntypedef struct %s {\n", name);
  for (size_t i = 0; i < fields->count; i++) {
    const struct type *type = fields->items[i].type;
    const bool differs = strcmp(in_c[i], in_cxx[i]) != 0;
    if (differs)
      gen_write(gen, "#ifdef __cplusplus\n  %s;\n#else\n", c_declaration(gen, type, in_cxx[i]));
    gen_write(gen, "  %s;\n%s", c_declaration(gen, type, in_c[i]), differs ? "#endif\n" : "");
  }
  gen_write(gen, "} %s;\n", name);
}

void write_public_struct(struct generator *gen, struct span span, const char *prefix,
                         const char *suffix, const struct fields *fields) {
  if (fields->count > 0)
    write_struct(gen, span, declare(gen, span, prefix, suffix), fields, PLACE_C_MEMBER);
}

void write_private_struct(struct generator *gen, struct span span, const char *prefix,
                          const char *suffix, const struct fields *fields) {
  if (fields->count > 0)
    write_struct(gen, span, declare(gen, span, prefix, suffix), fields, PLACE_MEMBER);
}

static void write_enum(struct generator *gen, const struct type *type) {
  gen_write(gen, "\ntypedef enum %s {\n", declare(gen, type->span, type->name, NULL));
  for (int64_t i = 0; i <= type->high; i++)
    gen_write(gen, "  %s,\n", declare(gen, type->span, type->name, type->enumerators[i]));
  gen_write(gen, "} %s;\n", type->name);
}

static void write_reference(struct generator *gen, const struct protocol *protocol) {
  gen_write(gen, "\n");
  if (may_implement(gen, protocol)) {
    const char *state = declare(gen, protocol->span, protocol->name, NULL);
    gen_write(gen, "typedef struct %s %s;\n", state, state);
  }
  const char *ref = declare(gen, protocol->span, protocol->name, "ref");
  gen_write(gen, "typedef struct %s {\n  vd_ref any;\n} %s;\n", ref, ref);
}

void write_types(struct generator *gen, const struct source *source) {
  const struct schema *schema = gen->schema;
  for (size_t i = 0; i < schema->protocol_count; i++) {
    if (schema->protocols[i]->span.source == source)
      write_reference(gen, schema->protocols[i]);
  }
  for (size_t i = 0; i < schema->type_count; i++) {
    const struct type *type = schema->types[i];
    if (type->span.source != source)
      continue;
    if (type->kind == TYPE_ENUM)
      write_enum(gen, type);
    else
      write_public_struct(gen, type->span, type->name, NULL, &type->fields);
  }
}
