/* Keeps track of the names in scope, and gives variables their addresses. */
#include "monitor/lang/typing.h"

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
  scoped->previous = typing->innermost;
  symbol->scoped = typing->innermost = scoped;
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

void vd__leave_scope(struct typing *typing, const struct scoped *mark) {
  for (; typing->innermost != mark; typing->innermost = typing->innermost->previous)
    typing->innermost->symbol->scoped = typing->innermost->shadowed;
}

struct scoped *vd__name_event_part(struct typing *typing, enum origin origin,
                                   const struct field *field) {
  const struct type *type = field->type;
  const bool outlasts_event = typing->routine == NULL;
  struct variable *variable = NEW(typing->compiler, struct variable, .type = type,
                                  .address.area = outlasts_event ? AREA_CREATION : AREA_FRAME);
  const struct binding binding = {
      .origin = origin,
      .is_verbatim = is_integer(type) || type->kind == TYPE_REFERENCE || type->kind == TYPE_OPAQUE,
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

struct expression *vd__read_scoped(struct typing *typing, struct scoped *scoped, struct span span) {
  if (scoped->unbound_in) {
    allot(typing, span, scoped->variable);
    make_owner(typing, scoped->variable);
    scoped->binding.word = scoped->variable->address.offset;
    APPEND(typing->compiler, scoped->unbound_in, scoped->binding);
    scoped->unbound_in = NULL;
  }
  return vd__read_variable(typing, scoped->variable, span);
}

struct expression *vd__new_temporary(struct typing *typing, enum expression_kind kind,
                                     const struct type *type, struct span span) {
  const struct variable *variable = vd__new_variable(typing, span, AREA_FRAME, type);
  if (kind != EXPRESSION_STRUCT) /* which only borrows its parts */
    make_owner(typing, variable);
  return EXPRESSION(typing, kind, type, span, .variable = variable, .address = variable->address);
}
