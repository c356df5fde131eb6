/* Resolves the names in expressions, and what follows a dot. */
#include "monitor/lang/typing/typing.h"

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
               typing->spec          ? "a spec of a whole run"
               : typing->is_constant ? "a constant"
                                     : "a function outside a spec");
  if (is_named(name, "_"))
    vd__reject(typing->compiler, name.span, "`_` has no value: it only skips part of a pattern");
  return vd__word_constant(typing, is_named(name, "null") ? &vd__null_type : &vd__bool_type,
                           name.span, (union word){.integer = is_named(name, "true")});
}

static const struct expression *read_constant(struct typing *typing, struct name name) {
  struct declaration *constant = name.symbol->declaration;
  vd__check_reach(typing->compiler, constant, name.span);
  struct expression *read = NEW_ARRAY(typing->compiler, struct expression, 1);
  *read = constant->value->kind == NODE_DURATION
              ? *vd__infer_duration(typing, constant->value, name.span)
              : *vd__declared_constant(typing->compiler, constant, name.span);
  read->name = name.symbol->text;
  read->span = name.span;
  return read;
}

static _Noreturn void reject_name(struct typing *typing, struct name name, struct hint hint) {
  static const char *const builtins[] = {"true", "false", "null"};
  struct compiler *compiler = typing->compiler;
  const struct symbol *symbol = name.symbol;
  const struct declaration *declaration =
      symbol->spec_function ? symbol->spec_function : symbol->declaration;
  if (declaration && declaration->kind == DECLARATION_FUNCTION)
    vd__reject(compiler, name.span, "`%s` is a function: call it, as in `%s(%s)`", symbol->text,
               symbol->text, declaration->fields.count > 0 ? "…" : "");
  struct suggestion suggestion = vd__suggestion_for(symbol->text);
  vd__consider_enumerators(&suggestion, hint.type);
  if (!suggestion.best) {
    vd__consider_symbols(&suggestion, compiler,
                         MEANS_CONSTANT | MEANS_ENUMERATOR |
                             (typing->is_constant ? 0 : MEANS_VARIABLE));
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
      vd__consider(&suggestion, builtins[i]);
  }
  if (!suggestion.best && !declaration)
    vd__consider_symbols(&suggestion, compiler, MEANS_ENUM);
  const char *advice = vd__did_you_mean(compiler, &suggestion);
  if (declaration)
    vd__reject(compiler, name.span, "`%s` is %s, not a value%s", symbol->text,
               vd__describe_declaration(declaration->kind), advice);
  vd__reject(compiler, name.span, "there is nothing named `%s` here%s", symbol->text, advice);
}

const struct expression *vd__infer_name(struct typing *typing, const struct node *node,
                                        struct hint hint) {
  struct compiler *compiler = typing->compiler;
  const struct name name = node->name;
  const struct symbol *symbol = name.symbol;
  if (symbol->scoped && typing->is_constant)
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
  reject_name(typing, name, hint);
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
  if (enumerator)
    return enumerator;
  struct suggestion suggestion = vd__suggestion_for(node->name.symbol->text);
  vd__consider_enumerators(&suggestion, type);
  vd__reject(typing->compiler, node->name.span, "`%s` has no enumerator `%s`%s", owner->text,
             suggestion.word, vd__did_you_mean(typing->compiler, &suggestion));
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
  unchecked.type = computed_type(probe->type);
  struct scoped *value = vd__name_event_part(typing, ORIGIN_RESULTS, &unchecked);
  vd__text_printf(&typing->compiler->scratch, "%s.%s", actor->variable->name, probe->name);
  value->variable->name = vd__keep_scratch(typing->compiler);
  return vd__read_scoped(typing, value, node->span);
}

static const char *suggest_member(struct compiler *compiler, const struct type *type,
                                  const char *word) {
  struct suggestion suggestion = vd__suggestion_for(word);
  vd__consider_fields(&suggestion, type->protocol ? &type->protocol->probes : &type->fields);
  if (is_sequence(type)) {
    vd__consider(&suggestion, "first");
    vd__consider(&suggestion, "last");
  }
  if (is_collection(type) || is_text(type)) {
    vd__consider(&suggestion, "size");
    if (strcmp(suggestion.best ? suggestion.best : word, "size") == 0)
      return ": write `size(c)`";
    if (strcmp(word, "empty") == 0)
      return ": write `size(c) == 0`";
  }
  return vd__did_you_mean(compiler, &suggestion);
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
  vd__reject(typing->compiler, member.span, "`%s` has no %s `%s`%s",
             vd__spell_type(typing->compiler, type),
             type->kind == TYPE_REFERENCE ? "probe" : "field", word,
             suggest_member(typing->compiler, type, word));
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
