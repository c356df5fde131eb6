/* Builds a schema from the declarations of all the files. */
#include "monitor/lang/typing/declare.h"

#include <string.h>

static bool is_in_file(const struct declaration *declaration) {
  return declaration->name.span.source != NULL;
}

void vd__add_owner(struct owners *owners, struct declaration *owner) {
  if (!owners->first || (is_in_file(owner) && !is_in_file(owners->first)))
    *owners = (struct owners){.first = owner};
  else if (owner != owners->first && is_in_file(owner) == is_in_file(owners->first))
    owners->second = owner;
}

void vd__enter_declaration(struct compiler *compiler, struct declaration *declaration) {
  const struct name name = declaration->name;
  const struct declaration *earlier = name.symbol->declaration;
  if (vd__is_builtin_value(name.symbol) ||
      (declares_type(declaration) && vd__is_type_keyword(name.symbol->text)))
    vd__reject(compiler, name.span, "`%s` is built in, so it cannot name %s", name.symbol->text,
               vd__describe_declaration(declaration->kind));
  if (earlier && is_in_file(earlier)) {
    vd__span_locate(&compiler->scratch, earlier->name.span);
    vd__reject(compiler, name.span, "`%s` is already declared at %s", name.symbol->text,
               vd__keep_scratch(compiler));
  }
  name.symbol->declaration = declaration;
  if (declaration->kind == DECLARATION_ENUM)
    for (size_t i = 0; i < declaration->names.count; i++)
      vd__add_owner(&declaration->names.items[i].symbol->enums, declaration);
}

void vd__check_members_differ(struct compiler *compiler, const struct declaration *protocol) {
  begin_group(compiler);
  for (size_t i = 0; i < protocol->messages.count; i++)
    vd__claim(compiler, protocol->messages.items[i].name, "a message");
  begin_group(compiler);
  for (size_t i = 0; i < protocol->probes.count; i++)
    vd__claim(compiler, protocol->probes.items[i].name, "a probe");
  begin_group(compiler);
  for (size_t i = 0; i < protocol->names.count; i++)
    vd__claim(compiler, protocol->names.items[i], "an interface");
}

static void limit_messages(struct compiler *compiler, const struct protocol *protocol,
                           size_t count) {
  if (count > LIMIT_MESSAGES)
    vd__reject(compiler, protocol->span, "`%s` takes more than %d messages", protocol->name,
               LIMIT_MESSAGES);
}

/* Sets an actor's interfaces, and makes them all that it handles so far. */
static struct handled_message *inherit(struct compiler *compiler, struct protocol *actor,
                                       const struct declaration *declaration) {
  const size_t count = declaration->names.count;
  if (count > LIMIT_INTERFACES)
    vd__reject(compiler, actor->span, "an actor has at most %d interfaces", LIMIT_INTERFACES);
  const struct protocol **interfaces = NEW_ARRAY(compiler, const struct protocol *, count);
  ARRAY(struct handled_message) inherited = {0};
  begin_group(compiler);
  for (size_t i = 0; i < count; i++) {
    const struct name name = declaration->names.items[i];
    interfaces[i] = vd__resolve_protocol(compiler, name);
    if (!interfaces[i]->is_interface)
      vd__reject(compiler, name.span, "`%s` is an actor, not an interface", name.symbol->text);
    for (size_t j = 0; j < interfaces[i]->message_count; j++) {
      const struct message *message = &interfaces[i]->messages[j];
      struct symbol *symbol = symbol_for(compiler, message->name);
      if (symbol->group == compiler->group)
        vd__reject(compiler, name.span, "`%s` and `%s` both declare a message `%s`",
                   vd__protocol_message(actor, message->name)->protocol->name, name.symbol->text,
                   message->name);
      symbol->group = compiler->group;
      APPEND(compiler, &inherited, interfaces[i]->handled[j]);
      actor->handled = inherited.items;
      actor->handled_count = inherited.count;
    }
    limit_messages(compiler, actor, inherited.count);
  }
  actor->interfaces = interfaces;
  actor->interface_count = count;
  return inherited.items;
}

static struct handled_message *find_handled(struct handled_message *handled, size_t count,
                                            const struct symbol *name) {
  for (size_t i = 0; i < count; i++)
    if (handled[i].message->name == name->text)
      return &handled[i];
  return NULL;
}

/* A protocol under construction, which its schema sees only as const. */
struct draft {
  struct declaration *declaration;
  struct protocol *protocol;
  struct message *messages;
};

static void define_messages(struct compiler *compiler, struct draft *draft) {
  struct protocol *protocol = draft->protocol;
  const size_t written_count = draft->declaration->messages.count;
  struct handled_message *inherited = inherit(compiler, protocol, draft->declaration);
  const size_t inherited_count = protocol->handled_count;
  struct handled_message *handled =
      NEW_ARRAY(compiler, struct handled_message, written_count + inherited_count);
  draft->messages = NEW_ARRAY(compiler, struct message, written_count);
  size_t count = 0;
  for (size_t i = 0; i < written_count; i++) {
    const struct message_syntax *syntax = &draft->declaration->messages.items[i];
    struct message *message = &draft->messages[count];
    *message = vd__resolve_message(compiler, syntax);
    struct handled_message *repeated =
        find_handled(inherited, inherited_count, syntax->name.symbol);
    if (repeated) {
      vd__match_signature(compiler, message, repeated->message, repeated->message->protocol->name);
      if (syntax->constraint != VD_UNCONSTRAINED)
        *repeated = (struct handled_message){repeated->message, syntax->constraint, message->span};
      continue;
    }
    message->protocol = protocol;
    handled[count++] = (struct handled_message){message, syntax->constraint, message->span};
    limit_messages(compiler, protocol, count + inherited_count);
    vd__add_owner(&syntax->name.symbol->protocols, draft->declaration);
  }
  for (size_t i = 0; i < inherited_count; i++)
    handled[count + i] = inherited[i];
  protocol->messages = draft->messages;
  protocol->message_count = count;
  protocol->handled = handled;
  protocol->handled_count = count + inherited_count;
}

static void define_probes(struct compiler *compiler, struct protocol *actor,
                          const field_syntax_array *syntax) {
  actor->probes = vd__resolve_fields(compiler, actor->span, syntax, USE_IN_PAYLOAD)->fields;
  for (size_t i = 0; i < actor->probes.count; i++)
    if (holds_buffer(actor->probes.items[i].type))
      vd__reject(compiler, syntax->items[i].type->span,
                 "a probe only lends its value, so it cannot hold a `buffer`: use `bytes`");
}

static void define_protocol(struct compiler *compiler, struct draft *draft) {
  const struct declaration *declaration = draft->declaration;
  struct protocol *protocol = draft->protocol;
  vd__check_members_differ(compiler, declaration);
  protocol->parameters =
      vd__resolve_fields(compiler, protocol->span, &declaration->fields, USE_IN_PAYLOAD)->fields;
  define_messages(compiler, draft);
  define_probes(compiler, protocol, &declaration->probes);
}

static struct draft draft_protocol(struct compiler *compiler, struct declaration *declaration,
                                   size_t id) {
  struct protocol *protocol =
      NEW(compiler, struct protocol, .name = declaration->name.symbol->text, .id = (uint32_t)id,
          .is_interface = declaration->kind == DECLARATION_INTERFACE,
          .is_builtin = declaration->is_builtin, .span = declaration->name.span);
  declaration->type = vd__reference_type(compiler, protocol);
  return (struct draft){.declaration = declaration, .protocol = protocol};
}

static const struct schema *assemble(struct compiler *compiler, const struct draft *drafts,
                                     size_t count) {
  const struct protocol **protocols = NEW_ARRAY(compiler, const struct protocol *, count);
  ARRAY(const struct message *) messages = {0};
  for (size_t i = 0; i < count; i++) {
    protocols[i] = drafts[i].protocol;
    for (size_t j = 0; j < protocols[i]->message_count; j++) {
      drafts[i].messages[j].id = (uint32_t)messages.count;
      APPEND(compiler, &messages, &drafts[i].messages[j]);
    }
  }
  return NEW(compiler, struct schema, .types = compiler->types.items,
             .type_count = compiler->types.count, .protocols = protocols, .protocol_count = count,
             .messages = messages.items, .message_count = messages.count);
}

const struct schema *vd__declare(struct compiler *compiler) {
  ARRAY(struct draft) drafts = {0};
  for (size_t i = 0; i < compiler->contents.declarations.count; i++) {
    struct declaration *declaration = compiler->contents.declarations.items[i];
    vd__enter_declaration(compiler, declaration);
    if (declaration->kind == DECLARATION_ACTOR || declaration->kind == DECLARATION_INTERFACE)
      APPEND(compiler, &drafts, draft_protocol(compiler, declaration, drafts.count));
  }
  for (size_t i = 0; i < compiler->contents.declarations.count; i++)
    if (declares_type(compiler->contents.declarations.items[i]))
      vd__declared_type(compiler, compiler->contents.declarations.items[i]);

  /* Interfaces go first, since actors take their messages. */
  for (size_t i = 0; i < drafts.count; i++)
    if (drafts.items[i].protocol->is_interface)
      define_protocol(compiler, &drafts.items[i]);
  for (size_t i = 0; i < drafts.count; i++)
    if (!drafts.items[i].protocol->is_interface)
      define_protocol(compiler, &drafts.items[i]);
  return assemble(compiler, drafts.items, drafts.count);
}
