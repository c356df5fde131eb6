/* Checks that each file imports what its declarations use. A unit has one set of names, but in C a
 * file's declarations must stand with only its own imports before them. */
#include "tools/gen/parts.h"

/* A file, followed by all that it imports at any depth. */
struct scope {
  const struct source **sources;
  size_t count;
};

static bool is_in_scope(const struct scope *scope, const struct source *source) {
  for (size_t i = 0; i < scope->count; i++) {
    if (scope->sources[i] == source)
      return true;
  }
  return false;
}

static void extend_scope(struct scope *scope, const struct unit_file *file) {
  if (is_in_scope(scope, file->source))
    return;
  scope->sources[scope->count++] = file->source;
  for (size_t i = 0; i < file->import_count; i++)
    extend_scope(scope, file->imports[i]);
}

static void check_use(struct generator *gen, const struct scope *scope, struct span use,
                      const char *name, struct span declaration) {
  if (!is_in_scope(scope, declaration.source))
    gen_fail(gen, use, gen_format(gen, "this file uses `%s` without importing it", name),
             &declaration, "it is declared here");
}

static void check_fields(struct generator *gen, const struct scope *scope,
                         const struct fields *fields) {
  for (size_t i = 0; i < fields->count; i++) {
    const struct span use = fields->items[i].span;
    const struct type *type = fields->items[i].type;
    while (type->kind == TYPE_LIST)
      type = type->element;
    if (type->kind == TYPE_REFERENCE)
      check_use(gen, scope, use, type->protocol->name, type->protocol->span);
    else if (type->kind == TYPE_ENUM || type->kind == TYPE_RECORD)
      check_use(gen, scope, use, type->name, type->span);
  }
}

static void check_protocol(struct generator *gen, const struct scope *scope,
                           const struct protocol *protocol) {
  for (size_t i = 0; i < protocol->interface_count; i++) {
    const struct protocol *interface = protocol->interfaces[i];
    check_use(gen, scope, protocol->span, interface->name, interface->span);
  }
  check_fields(gen, scope, &protocol->parameters);
  check_fields(gen, scope, &protocol->probes);
  for (size_t i = 0; i < protocol->message_count; i++) {
    check_fields(gen, scope, &protocol->messages[i].parameters);
    check_fields(gen, scope, &protocol->messages[i].results);
  }
}

void check_imports(struct generator *gen, const struct unit *unit, const struct unit_file *file) {
  const struct schema *schema = unit->schema;
  struct scope scope = {.sources = gen_allocate(gen, unit->file_count, sizeof *scope.sources)};
  extend_scope(&scope, file);
  for (size_t i = 0; i < schema->type_count; i++) {
    if (schema->types[i]->span.source == file->source)
      check_fields(gen, &scope, &schema->types[i]->fields);
  }
  for (size_t i = 0; i < schema->protocol_count; i++) {
    if (schema->protocols[i]->span.source == file->source)
      check_protocol(gen, &scope, schema->protocols[i]);
  }
}
