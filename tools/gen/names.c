/* The C names of declarations, types and fields. */
#include "tools/gen/names.h"

#include <search.h>
#include <string.h>

struct global {
  const char *name;
  const char *meaning; /* of a shared name */
  struct span span;
  bool is_optional;
};

static int compare_globals(const void *a, const void *b) {
  return strcmp(((const struct global *)a)->name, ((const struct global *)b)->name);
}

static const struct global *find_global(struct generator *gen, const char *name) {
  struct global **found = tfind(&(struct global){.name = name}, &gen->globals, compare_globals);
  return found ? *found : NULL;
}

static void add_global(struct generator *gen, struct global global) {
  struct global *kept = gen_allocate(gen, 1, sizeof *kept);
  *kept = global;
  gen_allocated(tsearch(kept, &gen->globals, compare_globals));
}

static void refuse(struct generator *gen, struct span span, const char *name, const char *meaning,
                   const struct global *rival) {
  gen_fail(gen, span, gen_format(gen, "this needs the C name `%s`, which is %s", name, meaning),
           rival ? &rival->span : NULL, "this takes it; rename one of the two");
}

const char *declare(struct generator *gen, struct span span, const char *prefix,
                    const char *suffix) {
  const char *name = suffix ? gen_format(gen, "%s_%s", prefix, suffix) : prefix;
  const char *meaning = reserved_as(name, PLACE_ORDINARY);
  const struct global *rival = find_global(gen, name);
  if (meaning)
    refuse(gen, span, name, meaning, NULL);
  else if (rival)
    refuse(gen, span, name, "taken", rival);
  else
    add_global(gen, (struct global){.name = name, .meaning = "", .span = span});
  return name;
}

bool declare_if_free(struct generator *gen, struct span span, const char *name) {
  if (reserved_as(name, PLACE_ORDINARY) || find_global(gen, name))
    return false;
  add_global(gen, (struct global){.name = name, .meaning = "", .span = span, .is_optional = true});
  return true;
}

bool is_optional_for(struct generator *gen, struct span span, const char *name) {
  const struct global *global = find_global(gen, name);
  return global && global->is_optional && global->span.source == span.source &&
         global->span.offset == span.offset;
}

bool declare_shared(struct generator *gen, struct span span, const char *name,
                    const char *meaning) {
  const struct global *rival = find_global(gen, name);
  if (!rival)
    add_global(gen, (struct global){.name = name, .meaning = meaning, .span = span});
  else if (strcmp(rival->meaning, meaning) != 0)
    refuse(gen, span, name, "taken", rival);
  return !rival;
}

static void leave_to_arena(void *global) {
  (void)global;
}

void forget_declared(struct generator *gen) {
  tdestroy(gen->globals, leave_to_arena);
  gen->globals = NULL;
}

const char *symbol_label(struct generator *gen, const struct protocol *protocol, const char *prefix,
                         const char *name) {
  if (protocol->span.source != gen->library)
    return "";
  return gen_format(gen, " __asm__(\"%s%s\")", prefix, name);
}

const char *message_prefix(struct generator *gen, const struct protocol *protocol,
                           const struct message *message) {
  return gen_format(gen, "%s_%s", protocol->name, message->name);
}

static const struct {
  const char *word;
  const char *c_type;
} built_in[] = {
    [TYPE_INT] = {"int", "int64_t"},
    [TYPE_RANGE] = {"int", "int64_t"},
    [TYPE_BOOL] = {"bool", "bool"},
    [TYPE_FLOAT] = {"float", "double"},
    [TYPE_STRING] = {"string", "const char *"},
    [TYPE_BYTES] = {"bytes", "vd_bytes"},
    [TYPE_BUFFER] = {"buffer", "vd_buffer"},
    [TYPE_OPAQUE] = {"opaque", "void *"},
};

const char *type_word(struct generator *gen, const struct type *type) {
  if (type->kind == TYPE_LIST)
    return gen_format(gen, "list_%s", type_word(gen, type->element));
  if (type->kind == TYPE_REFERENCE)
    return type->protocol->name;
  return type->kind < COUNT_OF(built_in) ? built_in[type->kind].word : type->name;
}

const char *c_type(struct generator *gen, const struct type *type) {
  if (type->kind == TYPE_LIST)
    return gen_format(gen, "vd_%s", type_word(gen, type));
  if (type->kind == TYPE_REFERENCE)
    return gen_format(gen, "%s_ref", type->protocol->name);
  return type->kind < COUNT_OF(built_in) ? built_in[type->kind].c_type : type->name;
}

const char *c_declaration(struct generator *gen, const struct type *type, const char *declarator) {
  const char *specifier = c_type(gen, type);
  return gen_format(gen, "%s%s%s", specifier, strchr(specifier, '*') ? "" : " ", declarator);
}

/* Whether a field with this name would hide something that the code around it uses. In C++ even a
 * member hides a type from the other members. */
static bool hides(struct generator *gen, const struct fields *fields, const char *name,
                  enum place place) {
  if (place == PLACE_ORDINARY)
    return find_global(gen, name);
  for (size_t i = 0; place == PLACE_MEMBER && i < fields->count; i++) {
    if (strcmp(name, c_type(gen, fields->items[i].type)) == 0)
      return true;
  }
  return false;
}

static bool is_among(const char *name, const char *const *names, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (strcmp(name, names[i]) == 0)
      return true;
  }
  return false;
}

const char *const *field_names(struct generator *gen, const struct fields *fields,
                               enum place place) {
  const char **names = gen_allocate(gen, fields->count, sizeof *names);
  for (size_t i = 0; i < fields->count; i++)
    names[i] = fields->items[i].name;

  for (size_t i = 0; i < fields->count; i++) {
    const char *name = names[i];
    if (!reserved_as(name, place) && !hides(gen, fields, name, place))
      continue;
    name = gen_format(gen, belongs_to_compiler(name) ? "field%s" : "%s_", name);
    while (is_among(name, names, fields->count) || hides(gen, fields, name, place))
      name = gen_format(gen, "%s_", name);
    names[i] = name;
  }
  return names;
}

const char *spare_parameter(struct generator *gen, const struct fields *fields, const char *word) {
  const char *const *names = field_names(gen, fields, PLACE_ORDINARY);
  while (is_among(word, names, fields->count) || find_global(gen, word))
    word = gen_format(gen, "%s_", word);
  return word;
}

struct parameters as_parameters(struct generator *gen, const struct fields *fields) {
  const char *const *names = field_names(gen, fields, PLACE_ORDINARY);
  struct text declared = {0};
  struct text values = {0};
  for (size_t i = 0; i < fields->count; i++) {
    vd__text_printf(&declared, ", %s", c_declaration(gen, fields->items[i].type, names[i]));
    vd__text_printf(&values, "%s%s", i > 0 ? ", " : "", names[i]);
  }
  return (struct parameters){gen_keep(gen, &declared), gen_keep(gen, &values)};
}

static struct parameters join_two(struct generator *gen, struct parameters a, struct parameters b) {
  return (struct parameters){
      gen_format(gen, "%s%s", a.declared, b.declared),
      gen_format(gen, "%s%s%s", a.values, *a.values && *b.values ? ", " : "", b.values)};
}

struct parameters join_parameters(struct generator *gen, struct parameters first,
                                  struct parameters second, struct parameters third) {
  return join_two(gen, join_two(gen, first, second), third);
}
