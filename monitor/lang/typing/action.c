/* Checks the patterns in a property. Those of a declared event are typed, and others are text. */
#include "monitor/lang/machine/machine.h"
#include "monitor/lang/parse/formula_syntax.h"
#include "monitor/lang/typing/typing.h"

static bool is_wildcard(const struct node *node) {
  return node->kind == NODE_NAME && is_named(node->name, "_");
}

static bool declares(const struct symbol *symbol, enum declaration_kind kind) {
  return symbol->declaration && symbol->declaration->kind == kind;
}

/* Whether it is to be computed. Otherwise it stands for its own text. */
static bool has_value(const struct node *node) {
  const struct symbol *symbol = node->name.symbol;
  switch (node->kind) {
  case NODE_NAME:
    return symbol->scoped || declares(symbol, DECLARATION_CONST);
  case NODE_CALL:
    return declares(symbol, DECLARATION_FUNCTION) || declares(symbol, DECLARATION_RECORD);
  case NODE_MEMBER:
    while (node->kind == NODE_MEMBER)
      node = node->left;
    return node->kind != NODE_NAME || has_value(node) ||
           declares(node->name.symbol, DECLARATION_ENUM);
  case NODE_TUPLE:
  case NODE_LIST:
  case NODE_SET:
    for (size_t i = 0; i < node->items.count; i++)
      if (has_value(node->items.items[i]) && node->items.items[i]->kind != NODE_INTEGER)
        return true;
    return false;
  default:
    return node->kind != NODE_STRING && node->kind != NODE_FLOAT && node->kind != NODE_DURATION;
  }
}

static struct pattern value_pattern(const struct expression *value) {
  vd__specialise_expression(value);
  return (struct pattern){.value = value};
}

static struct pattern check_untyped(struct typing *typing, const struct node *node);

static struct pattern check_term(struct typing *typing, const struct node *node) {
  struct pattern term = {.word = node->name.symbol->text, .has_arguments = node->kind == NODE_CALL};
  for (size_t i = 0; i < node->items.count; i++)
    APPEND(typing->compiler, &term.arguments, check_untyped(typing, node->items.items[i]));
  return term;
}

static struct pattern check_untyped(struct typing *typing, const struct node *node) {
  if (is_wildcard(node))
    return (struct pattern){0};
  if (has_value(node))
    return value_pattern(vd__infer(typing, node, NO_HINT));
  if (node->kind == NODE_NAME)
    return (struct pattern){.word = node->name.symbol->text, .is_bare = true};
  if (node->kind == NODE_CALL)
    return check_term(typing, node);
  vd__quote_source(&typing->compiler->scratch, node->span);
  return (struct pattern){.word = vd__keep_scratch(typing->compiler)};
}

static struct pattern check_typed(struct typing *typing, const struct node *node,
                                  const struct field *field) {
  if (is_wildcard(node))
    return (struct pattern){0};
  const struct expression *value = vd__check(typing, node, compared_with(field->type));
  const struct node *unsigned_node = node->operation == OPERATOR_NEGATE ? node->left : node;
  const uint64_t magnitude = unsigned_node->literal.magnitude;
  if (unsigned_node->kind == NODE_INTEGER && field->type->kind == TYPE_RANGE &&
      !is_in_range(field->type, (int64_t)(unsigned_node == node ? magnitude : -magnitude)))
    vd__reject(typing->compiler, node->span, "`%s` is `%s`, so it never has this value",
               field->name, vd__spell_type(typing->compiler, field->type));
  return value_pattern(value);
}

/* An event's first field may stand for the target, which abstractions can read in no other way. */
static struct pattern check_event(struct typing *typing, const struct formula_syntax *syntax) {
  const struct node *node = syntax->node;
  struct compiler *compiler = typing->compiler;
  const struct message *event = node->name.symbol->event;
  const struct fields *fields = &event->parameters;
  struct pattern pattern = {.word = event->name, .has_arguments = node->kind == NODE_CALL};
  vd__check_imported(compiler, event->name, event->span, node->name.span);
  const size_t first = syntax->target && fields->count == node->items.count + 1;
  if (pattern.has_arguments && first == 0)
    vd__check_arity(compiler, syntax->span, event->name, fields, node->items.count);
  for (size_t i = 0; i < node->items.count; i++)
    APPEND(compiler, &pattern.arguments,
           check_typed(typing, node->items.items[i], &fields->items[first + i]));
  return pattern;
}

void vd__check_action(struct typing *typing, const struct formula_syntax *syntax, bool is_closed,
                      struct formula *formula) {
  const struct node *node = syntax->node;
  const struct symbol *symbol = node->name.symbol;
  if (syntax->target)
    formula->target = check_untyped(typing, syntax->target);
  formula->is_quoted = node->kind == NODE_STRING;
  if (formula->is_quoted && (node->literal.string.size == 0 ||
                             memchr(node->literal.string.data, 0, node->literal.string.size)))
    vd__reject(typing->compiler, node->span, "no label is empty, or has a NUL");
  if (is_wildcard(node))
    vd__reject(typing->compiler, node->span, "any action at all is written `true`");
  if (formula->is_quoted)
    formula->pattern.word = node->literal.string.data;
  else if (symbol->event)
    formula->pattern = check_event(typing, syntax);
  else if (!is_closed || symbol->protocols.first)
    formula->pattern = check_term(typing, node);
  else
    vd__reject_action(typing->compiler, node->name);
}
