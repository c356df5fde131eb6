/* Checks that the declarations of the files agree with those of a program, whose own then stand in
 * for them: events point at the program's, so specs must too. An actor or interface that the
 * program lacks is an error only where it is used. */
#include <string.h>

#include "monitor/lang/typing/declare.h"

const char *vd__program_noun(const struct compiler *compiler) {
  return vd__schema_is_of_model(compiler->program) ? "the model" : "the program";
}

static bool same_field(const struct field *a, const struct field *b) {
  return strcmp(a->name, b->name) == 0 && vd__types_relate(a->type, b->type, TYPES_EQUAL);
}

/* Moves `place` to the first field at fault, if there is one to point at. */
static bool fields_differ(const struct fields *written, const struct fields *wanted,
                          struct span *place) {
  for (size_t i = 0; i < written->count; i++)
    if (i == wanted->count || !same_field(&written->items[i], &wanted->items[i])) {
      *place = written->items[i].span;
      return true;
    }
  return written->count != wanted->count;
}

static const char *spell_signature(struct compiler *compiler, const struct message *message) {
  vd__signature_print(&compiler->scratch, message);
  return vd__keep_scratch(compiler);
}

void vd__match_signature(struct compiler *compiler, const struct message *written,
                         const struct message *wanted, const char *where) {
  struct span place = written->span;
  if (fields_differ(&written->parameters, &wanted->parameters, &place) ||
      fields_differ(&written->results, &wanted->results, &place) ||
      written->has_results != wanted->has_results)
    vd__reject(compiler, place, "this is `%s`, but %s has `%s`", spell_signature(compiler, written),
               where, spell_signature(compiler, wanted));
}

/* `noun` says what the declaration's fields are. */
static void fit_fields(struct compiler *compiler, const struct declaration *declaration,
                       const struct fields *wanted, const char *noun) {
  struct span place = declaration->name.span;
  const struct fields *written =
      &vd__resolve_fields(compiler, place, &declaration->fields, USE_IN_PAYLOAD)->fields;
  if (fields_differ(written, wanted, &place))
    vd__reject(compiler, place, "the %s of `%s` are `%s` here, but `%s` in %s", noun,
               declaration->name.symbol->text, vd__spell_fields(compiler, written),
               vd__spell_fields(compiler, wanted), vd__program_noun(compiler));
}

static void fit_enum(struct compiler *compiler, const struct declaration *declaration) {
  const struct type *wanted = declaration->type;
  const size_t wanted_count = (size_t)wanted->high + 1;
  for (size_t i = 0; i < MIN(declaration->names.count, wanted_count); i++) {
    const struct name name = declaration->names.items[i];
    if (strcmp(name.symbol->text, wanted->enumerators[i]) != 0)
      vd__reject(compiler, name.span, "this enumerator of `%s` is `%s`, but %s has `%s`",
                 wanted->name, name.symbol->text, vd__program_noun(compiler),
                 wanted->enumerators[i]);
  }
  if (declaration->names.count != wanted_count)
    vd__reject(compiler, declaration->name.span,
               "the enumerators of `%s` number %zu here, but %zu in %s", wanted->name,
               declaration->names.count, wanted_count, vd__program_noun(compiler));
}

static void fit_message(struct compiler *compiler, struct declaration *owner,
                        const struct message_syntax *syntax) {
  const struct protocol *protocol = owner->type->protocol;
  const struct message written = vd__resolve_message(compiler, syntax);
  const struct message *wanted = vd__protocol_message(protocol, written.name);
  if (!wanted) {
    struct suggestion suggestion = vd__suggestion_for(written.name);
    vd__consider_messages(&suggestion, protocol);
    vd__reject(compiler, written.span, "`%s` takes `%s` here, but not in %s%s", protocol->name,
               written.name, vd__program_noun(compiler), vd__did_you_mean(compiler, &suggestion));
  }
  vd__match_signature(compiler, &written, wanted, vd__program_noun(compiler));
  if (wanted->protocol == protocol)
    vd__add_owner(&syntax->name.symbol->protocols, owner);
}

static void fit_probe(struct compiler *compiler, const struct protocol *actor,
                      const struct field_syntax *syntax) {
  const char *name = syntax->name.symbol->text;
  const struct type *written = vd__resolve_type(compiler, syntax->type, USE_IN_PAYLOAD);
  const struct field *wanted = vd__fields_find(&actor->probes, name);
  if (!wanted)
    vd__reject(compiler, syntax->name.span, "`%s` has the probe `%s` here, but not in %s%s",
               actor->name, name, vd__program_noun(compiler),
               vd__suggest_field(compiler, name, &actor->probes));
  if (!vd__types_relate(written, wanted->type, TYPES_EQUAL))
    vd__reject(compiler, syntax->type->span, "the probe `%s` is `%s` here, but `%s` in %s", name,
               vd__spell_type(compiler, written), vd__spell_type(compiler, wanted->type),
               vd__program_noun(compiler));
}

static const char *describe_origin(bool is_builtin) {
  return is_builtin ? "the builtin actor of " LIBRARY_FILE_NAME : "an ordinary actor";
}

static void fit_protocol(struct compiler *compiler, struct declaration *declaration) {
  const struct protocol *wanted = declaration->type->protocol;
  if (!wanted->is_interface && declaration->is_builtin != wanted->is_builtin)
    vd__reject(compiler, declaration->name.span, "`%s` is %s here, but %s in %s", wanted->name,
               describe_origin(declaration->is_builtin), describe_origin(wanted->is_builtin),
               vd__program_noun(compiler));
  vd__check_members_differ(compiler, declaration);
  fit_fields(compiler, declaration, &wanted->parameters, "parameters");
  for (size_t i = 0; i < declaration->names.count; i++) {
    const struct name name = declaration->names.items[i];
    const struct protocol *interface = vd__resolve_protocol(compiler, name);
    if (!interface->is_interface || !vd__protocol_is(wanted, interface))
      vd__reject(compiler, name.span, "`%s` implements `%s` here, but not in %s", wanted->name,
                 interface->name, vd__program_noun(compiler));
  }
  for (size_t i = 0; i < declaration->messages.count; i++)
    fit_message(compiler, declaration, &declaration->messages.items[i]);
  for (size_t i = 0; i < declaration->probes.count; i++)
    fit_probe(compiler, wanted, &declaration->probes.items[i]);
}

static struct declaration *adopt(struct compiler *compiler, enum declaration_kind kind,
                                 const char *name, const struct type *type) {
  struct symbol *symbol = symbol_for(compiler, name);
  symbol->declaration =
      NEW(compiler, struct declaration, .kind = kind, .name.symbol = symbol, .type = type);
  return symbol->declaration;
}

/* Makes all of the program's names known, so that specs can use those that no file declares. */
static void adopt_program(struct compiler *compiler, const struct schema *program) {
  for (size_t i = 0; i < program->type_count; i++) {
    const struct type *type = program->types[i];
    const bool is_enum = type->kind == TYPE_ENUM;
    struct declaration *declaration =
        adopt(compiler, is_enum ? DECLARATION_ENUM : DECLARATION_RECORD, type->name, type);
    for (int64_t j = 0; is_enum && j <= type->high; j++)
      vd__add_owner(&symbol_for(compiler, type->enumerators[j])->enums, declaration);
  }
  for (size_t i = 0; i < program->protocol_count; i++) {
    const struct protocol *protocol = program->protocols[i];
    struct declaration *declaration =
        adopt(compiler, protocol->is_interface ? DECLARATION_INTERFACE : DECLARATION_ACTOR,
              protocol->name, vd__reference_type(compiler, protocol));
    for (size_t j = 0; j < protocol->message_count; j++)
      vd__add_owner(&symbol_for(compiler, protocol->messages[j].name)->protocols, declaration);
  }
}

static void enter_as_counterpart(struct compiler *compiler, struct declaration *declaration) {
  const struct name name = declaration->name;
  const struct declaration *counterpart = name.symbol->declaration;
  vd__enter_declaration(compiler, declaration);
  if (!declares_type(declaration))
    return;
  declaration->is_lacking = !counterpart;
  if (declaration->is_lacking)
    return;
  if (counterpart->kind != declaration->kind)
    vd__reject(compiler, name.span, "`%s` is %s here, but %s in %s", name.symbol->text,
               vd__describe_declaration(declaration->kind),
               vd__describe_declaration(counterpart->kind), vd__program_noun(compiler));
  declaration->type = counterpart->type;
}

static bool declares_message(const struct declaration *protocol, const struct symbol *name) {
  for (size_t i = 0; i < protocol->messages.count; i++)
    if (protocol->messages.items[i].name.symbol == name)
      return true;
  return protocol->type && protocol->type->protocol &&
         vd__protocol_message(protocol->type->protocol, name->text);
}

static bool inherits_message(const struct declaration *actor, const struct symbol *name) {
  for (size_t i = 0; i < actor->names.count; i++) {
    const struct declaration *interface = actor->names.items[i].symbol->declaration;
    if (interface && declares_message(interface, name))
      return true;
  }
  return false;
}

/* What the program lacks still owns its messages, so that a pattern which means one of them is
 * refused, and is not taken for a namesake in the program. */
static void own_messages(struct declaration *lacking) {
  for (size_t i = 0; i < lacking->messages.count; i++) {
    struct symbol *name = lacking->messages.items[i].name.symbol;
    if (!inherits_message(lacking, name))
      vd__add_owner(&name->protocols, lacking);
  }
}

void vd__fit(struct compiler *compiler) {
  adopt_program(compiler, compiler->program);
  for (size_t i = 0; i < compiler->contents.declarations.count; i++)
    enter_as_counterpart(compiler, compiler->contents.declarations.items[i]);
  for (size_t i = 0; i < compiler->contents.declarations.count; i++) {
    struct declaration *declaration = compiler->contents.declarations.items[i];
    if (declaration->is_lacking)
      own_messages(declaration);
    else if (declaration->kind == DECLARATION_ENUM)
      fit_enum(compiler, declaration);
    else if (declaration->kind == DECLARATION_RECORD)
      fit_fields(compiler, declaration, &declaration->type->fields, "fields");
    else if (declares_type(declaration))
      fit_protocol(compiler, declaration);
  }
}
