/* Resolves the names in expressions, and what follows a dot. */
#include "monitor/lang/typing.h"

const struct expression *vd__find_enumerator(struct typing *typing, const struct type *type,
                                             struct name name) {
  for (int64_t i = 0; type && type->kind == TYPE_ENUM && i <= type->high; i++)
    if (is_named(name, type->enumerators[i]))
      return vd__word_constant(typing, type, name.span, (union word){.integer = i});
  return NULL;
}

static const struct expression *infer_builtin(struct typing *typing, struct name name) {
  if (is_named(name, "self"))
    vd__reject(typing->compiler, name.span, "%s has no `self`",
               typing->spec ? "a spec of a whole run" : "a constant");
  if (is_named(name, "_"))
    vd__reject(typing->compiler, name.span, "`_` has no value: it only skips part of a pattern");
  return vd__word_constant(typing, is_named(name, "null") ? &vd__null_type : &vd__bool_type,
                           name.span, (union word){.integer = is_named(name, "true")});
}

static const struct expression *read_constant(struct typing *typing, struct name name) {
  vd__check_reach(typing->compiler, name.symbol->declaration, name.span);
  struct expression *read = NEW_ARRAY(typing->compiler, struct expression, 1);
  *read = *vd__declared_constant(typing->compiler, name.symbol->declaration, name.span);
  read->name = name.symbol->text;
  read->span = name.span;
  return read;
}

const struct expression *vd__infer_name(struct typing *typing, const struct node *node,
                                        struct hint hint) {
  struct compiler *compiler = typing->compiler;
  const struct name name = node->name;
  const struct symbol *symbol = name.symbol;
  if (symbol->scoped && !typing->spec)
    vd__reject(compiler, name.span, "`%s` is not a constant", symbol->text);
  if (symbol->scoped)
    return vd__read_scoped(typing, symbol->scoped, node->span);
  if (vd__is_builtin_value(symbol))
    return infer_builtin(typing, name);
  const struct expression *hinted = vd__find_enumerator(typing, hint.type, name);
  if (hinted)
    return hinted;
  if (symbol->declaration && symbol->declaration->kind == DECLARATION_CONST)
    return read_constant(typing, name);
  if (symbol->enums.second)
    vd__reject(compiler, name.span, "`%s` is ambiguous: write `%s.%s` or `%s.%s`", symbol->text,
               symbol->enums.first->name.symbol->text, symbol->text,
               symbol->enums.second->name.symbol->text, symbol->text);
  if (symbol->enums.first) {
    vd__check_reach(compiler, symbol->enums.first, name.span);
    return vd__find_enumerator(typing, vd__declared_type(compiler, symbol->enums.first), name);
  }
  if (symbol->declaration)
    vd__reject(compiler, name.span, "`%s` is %s, not a value", symbol->text,
               vd__describe_declaration(symbol->declaration->kind));
  vd__reject(compiler, name.span, "there is nothing named `%s` here", symbol->text);
}

/* `Color.Red`, or NULL if what is before the dot is no enum. */
static const struct expression *infer_qualified(struct typing *typing, const struct node *node) {
  const struct symbol *owner = node->left->name.symbol;
  if (owner->scoped || !owner->declaration || owner->declaration->kind != DECLARATION_ENUM)
    return NULL;
  vd__check_reach(typing->compiler, owner->declaration, node->left->span);
  const struct type *type = vd__declared_type(typing->compiler, owner->declaration);
  const struct expression *enumerator =
      vd__find_enumerator(typing, type, (struct name){node->name.symbol, node->span});
  if (!enumerator)
    vd__reject(typing->compiler, node->name.span, "`%s` has no enumerator `%s`", owner->text,
               node->name.symbol->text);
  return enumerator;
}

/* `self.balance`, or NULL if what is before the dot is not the actor whose turn is done. */
static const struct expression *infer_probe(struct typing *typing, const struct node *node) {
  const struct scoped *actor = node->left->name.symbol->scoped;
  const struct probe_access *access = &typing->probes;
  if (!actor || !access->actor ||
      (is_named(node->left->name, "self") ? !access->is_self : actor->variable != access->target))
    return NULL;
  const struct field *probe = vd__fields_find(&access->actor->probes, node->name.symbol->text);
  if (!probe)
    return NULL;

  /* Nothing holds a probe to its range, so storing it in a range must check it. */
  struct field unchecked = *probe;
  if (is_integer(probe->type))
    unchecked.type = &vd__int_type;
  struct scoped *value = vd__name_event_part(typing, ORIGIN_RESULTS, &unchecked);
  vd__text_printf(&typing->compiler->scratch, "%s.%s", actor->variable->name, probe->name);
  value->variable->name = vd__keep_scratch(typing->compiler);
  return vd__read_scoped(typing, value, node->span);
}

static _Noreturn void reject_member(struct typing *typing, const struct type *type,
                                    struct name member) {
  const char *word = member.symbol->text;
  if (type->protocol && vd__fields_find(&type->protocol->probes, word))
    vd__reject(typing->compiler, member.span, "%s",
               typing->spec && typing->spec->scope == SPEC_COMPONENT
                   ? "a component spec sees only its boundary, and so no probes"
                   : "a probe is known only at its actor's `done`: read it in `on done`, or in an "
                     "invariant on `self`");
  vd__reject(typing->compiler, member.span, "`%s` has no %s `%s`",
             vd__spell_type(typing->compiler, type),
             type->kind == TYPE_REFERENCE ? "probe" : "field", word);
}

static const struct field *find_position(struct typing *typing, const struct type *type,
                                         const struct node *node) {
  if (type->kind != TYPE_TUPLE || node->literal.magnitude >= type->fields.count)
    vd__reject(typing->compiler, node->span, "`%s` has no part at this position",
               vd__spell_type(typing->compiler, type));
  return &type->fields.items[node->literal.magnitude];
}

const struct expression *vd__infer_member(struct typing *typing, const struct node *node) {
  if (node->kind == NODE_MEMBER && node->left->kind == NODE_NAME) {
    const struct expression *special = infer_qualified(typing, node);
    if (special || (special = infer_probe(typing, node)))
      return special;
  }
  const struct expression *whole = vd__infer(typing, node->left, NO_HINT);
  const struct type *type = whole->type;
  if (is_sequence(type) && (is_named(node->name, "first") || is_named(node->name, "last")))
    return EXPRESSION(typing, is_named(node->name, "first") ? EXPRESSION_FIRST : EXPRESSION_LAST,
                      type->element, node->span, .left = whole);
  const struct field *field = NULL;
  if (node->kind == NODE_POSITION)
    field = find_position(typing, type, node);
  else if (type->kind == TYPE_RECORD)
    field = vd__fields_find(&type->fields, node->name.symbol->text);
  if (!field)
    reject_member(typing, type, node->name);
  return EXPRESSION(typing, EXPRESSION_FIELD, field->type, node->span, .left = whole,
                    .field = field);
}
