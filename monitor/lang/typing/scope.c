/* Keeps track of the names in scope, and gives variables their addresses. */
#include "monitor/lang/typing/typing.h"

static void allot(struct typing *typing, struct span span, struct variable *variable) {
  const bool is_in_frame = variable->address.area == AREA_FRAME;
  uint32_t *width = is_in_frame ? &typing->routine->frame_width
                                : &typing->automaton->widths[variable->address.area];
  variable->address.offset = *width;
  *width += variable->type->width;
  if (*width > LIMIT_WORDS)
    vd__reject(typing->compiler, span, "the %s take more than %d words",
               is_in_frame ? "locals and temporaries here" : "variables of this spec", LIMIT_WORDS);
  if (is_in_frame)
    typing->automaton->frame_width = MAX(typing->automaton->frame_width, *width);
}

static void make_owner(struct typing *typing, const struct variable *variable) {
  if (variable->address.area == AREA_CREATION)
    APPEND(typing->compiler, &typing->automaton->creation, variable);
  else if (variable->address.area == AREA_SLICE)
    APPEND(typing->compiler, &typing->automaton->variables, variable);
  else if (!variable->type->is_plain)
    APPEND(typing->compiler, &typing->routine->owners, variable);
}

struct variable *vd__new_variable(struct typing *typing, struct span span, enum area area,
                                  const struct type *type) {
  struct variable *variable =
      NEW(typing->compiler, struct variable, .type = type, .address.area = area);
  allot(typing, span, variable);
  return variable;
}

struct variable *vd__new_owner(struct typing *typing, struct span span, enum area area,
                               const struct type *type) {
  struct variable *variable = vd__new_variable(typing, span, area, type);
  make_owner(typing, variable);
  return variable;
}

void vd__enter_scope(struct typing *typing, struct symbol *symbol, struct scoped *scoped) {
  scoped->variable->name = symbol->text;
  scoped->symbol = symbol;
  scoped->shadowed = symbol->scoped;
  scoped->previous = typing->compiler->innermost;
  scoped->depth = scoped->previous ? scoped->previous->depth + 1 : 0;
  symbol->scoped = typing->compiler->innermost = scoped;
}

void vd__refuse_builtin(struct typing *typing, struct name name) {
  if (vd__is_builtin_value(name.symbol))
    vd__reject(typing->compiler, name.span, "`%s` is built in, so it cannot name a variable",
               name.symbol->text);
}

void vd__bring_into_scope(struct typing *typing, struct name name, struct variable *variable,
                          const char *role) {
  if (is_named(name, "_"))
    return;
  vd__refuse_builtin(typing, name);
  variable->is_mutable = role == NULL;
  vd__enter_scope(typing, name.symbol,
                  NEW(typing->compiler, struct scoped, .variable = variable, .role = role));
}

static void bind_parts(struct typing *typing, const struct binder *binder,
                       struct variable *variable, const char *role) {
  struct compiler *compiler = typing->compiler;
  const struct type *type = variable->type;
  if (binder->name.symbol) {
    if (!is_named(binder->name, "_"))
      vd__claim(compiler, binder->name, "a part");
    vd__bring_into_scope(typing, binder->name, variable, role);
    return;
  }
  if (type->kind != TYPE_TUPLE || type->fields.count != binder->parts.count)
    vd__reject(compiler, binder->span,
               "this names the parts of a tuple of %zu, but the value is `%s`", binder->parts.count,
               vd__spell_type(compiler, type));
  for (size_t i = 0; i < binder->parts.count; i++) {
    const struct field *field = &type->fields.items[i];
    const struct address address = {AREA_FRAME, variable->address.offset + field->first_word};
    bind_parts(typing, &binder->parts.items[i],
               NEW(compiler, struct variable, .type = field->type, .address = address), role);
  }
}

void vd__bind(struct typing *typing, const struct binder *binder, struct variable *variable,
              const char *role) {
  begin_group(typing->compiler);
  bind_parts(typing, binder, variable, role);
}

void vd__leave_scope(struct compiler *compiler, const struct scoped *mark) {
  for (; compiler->innermost != mark; compiler->innermost = compiler->innermost->previous)
    compiler->innermost->symbol->scoped = compiler->innermost->shadowed;
}

struct scoped *vd__suspend_scope(struct compiler *compiler, const struct scoped *mark) {
  struct scoped *suspended = compiler->innermost;
  vd__leave_scope(compiler, mark);
  return suspended;
}

void vd__resume_scope(struct compiler *compiler, struct scoped *suspended) {
  for (struct scoped *name = suspended; name != compiler->innermost; name = name->previous)
    if (!name->symbol->scoped || name->symbol->scoped->depth < name->depth)
      name->symbol->scoped = name;
  compiler->innermost = suspended;
}

static enum binding_form form_of(const struct type *type, bool outlasts_event) {
  if (is_integer(type) || type->kind == TYPE_REFERENCE || type->kind == TYPE_OPAQUE)
    return BINDING_VERBATIM;
  return is_text(type) && !outlasts_event ? BINDING_LENT : BINDING_LOADED;
}

struct scoped *vd__name_event_part(struct typing *typing, enum origin origin,
                                   const struct field *field) {
  const struct type *type = field->type;
  const bool outlasts_event = typing->routine == NULL;
  struct variable *variable = NEW(typing->compiler, struct variable, .type = type,
                                  .address.area = outlasts_event ? AREA_CREATION : AREA_FRAME);
  const struct binding binding = {
      .origin = origin,
      .form = form_of(type, outlasts_event),
      .offset = (uint32_t)field->offset,
      .type = type,
      .variable = variable,
  };
  return NEW(typing->compiler, struct scoped, .variable = variable,
             .unbound_in = outlasts_event ? &typing->automaton->creation_bindings
                                          : &typing->routine->bindings,
             .binding = binding,
             .role = outlasts_event ? "fixed at creation" : "bound by the pattern");
}

struct expression *vd__read_variable(struct typing *typing, const struct variable *variable,
                                     struct span span) {
  return EXPRESSION(typing, EXPRESSION_VARIABLE, variable->type, span, .variable = variable,
                    .address = variable->address, .is_in_place = true, .name = variable->name);
}

void vd__give_room(struct typing *typing, struct binding *binding, const binding_array *others) {
  binding->room = (uint32_t)others->count;
  typing->automaton->room_count = MAX(typing->automaton->room_count, binding->room + 1);
}

struct expression *vd__read_scoped(struct typing *typing, struct scoped *scoped, struct span span) {
  if (scoped->unbound_in) {
    allot(typing, span, scoped->variable);
    if (scoped->binding.form == BINDING_LENT)
      vd__give_room(typing, &scoped->binding, scoped->unbound_in);
    else
      make_owner(typing, scoped->variable);
    scoped->binding.word = scoped->variable->address.offset;
    APPEND(typing->compiler, scoped->unbound_in, scoped->binding);
    scoped->unbound_in = NULL;
  }
  scoped->variable->last_use = MAX(scoped->variable->last_use, span.offset);
  return vd__read_variable(typing, scoped->variable, span);
}

struct expression *vd__new_temporary(struct typing *typing, enum expression_kind kind,
                                     const struct type *type, struct span span) {
  const struct variable *variable = vd__new_variable(typing, span, AREA_FRAME, type);
  if (kind != EXPRESSION_STRUCT) /* which only borrows its parts */
    make_owner(typing, variable);
  return EXPRESSION(typing, kind, type, span, .variable = variable, .address = variable->address);
}
