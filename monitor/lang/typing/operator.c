/* Type-checks the operators. */
#include "monitor/lang/typing/typing.h"

static bool is_comparison(enum operation operation) {
  return operation >= OPERATOR_EQUAL && operation <= OPERATOR_AT_LEAST;
}

static bool is_bitwise(enum operation operation) {
  return operation >= OPERATOR_BIT_AND && operation <= OPERATOR_BIT_XOR;
}

/* If either is a float and the other an integer, makes both floats. */
static void promote(struct typing *typing, const struct expression **left,
                    const struct expression **right) {
  if (!is_number((*left)->type) || !is_number((*right)->type) ||
      is_integer((*left)->type) == is_integer((*right)->type))
    return;
  *left = vd__convert(typing, *left, stored_as(&vd__float_type));
  *right = vd__convert(typing, *right, stored_as(&vd__float_type));
}

/* One of the two that holds the values of both, or NULL. */
static const struct type *wider(const struct type *a, const struct type *b) {
  if (computed_type(a) == &vd__int_type && computed_type(b) == &vd__int_type)
    return &vd__int_type;
  return vd__types_relate(b, a, TYPES_WIDEN) ? a : vd__types_relate(a, b, TYPES_WIDEN) ? b : NULL;
}

/* In set algebra a map stands for the set of its keys. */
static const struct type *as_set(struct typing *typing, const struct type *type, struct span span) {
  return type->key ? vd__collection_type(typing->compiler, span, TYPE_SET, NULL, type->key) : type;
}

/* Each of these returns an expression with no operands yet, or NULL if the types do not suit. */

static struct expression *make_comparison(struct typing *typing, enum operation operation,
                                          struct span span, const struct type *left,
                                          const struct type *right) {
  const bool is_ordered = is_number(left) || is_text(left) || left->kind == TYPE_ENUM;
  const bool needs_order = operation != OPERATOR_EQUAL && operation != OPERATOR_UNEQUAL;
  if (!vd__types_relate(left, right, TYPES_COMPARE) || (needs_order && !is_ordered))
    return NULL;
  const bool is_word = left->is_plain && left->width == 1 && left->kind != TYPE_FLOAT;
  return EXPRESSION(typing, is_word ? EXPRESSION_COMPARISON : EXPRESSION_DEEP_COMPARISON,
                    &vd__bool_type, span);
}

static struct expression *make_arithmetic(struct typing *typing, enum operation operation,
                                          struct span span, const struct type *left,
                                          const struct type *right) {
  const struct type *type = wider(as_set(typing, left, span), as_set(typing, right, span));
  if (!type)
    return NULL;
  if ((type->kind == TYPE_SET || type->kind == TYPE_BAG) &&
      (operation == OPERATOR_BIT_AND || operation == OPERATOR_BIT_OR ||
       operation == OPERATOR_SUBTRACT))
    return vd__new_temporary(typing, EXPRESSION_COMBINE, type, span);
  if (is_integer(type) || (type->kind == TYPE_FLOAT && operation <= OPERATOR_DISTANCE) ||
      (type->kind == TYPE_BOOL && is_bitwise(operation)))
    return EXPRESSION(typing, EXPRESSION_ARITHMETIC, type, span);
  return NULL;
}

const struct expression *vd__apply_operator(struct typing *typing, enum operation operation,
                                            struct name spelling, struct span span,
                                            const struct expression *left,
                                            const struct expression *right) {
  const struct type *left_type = left->type;
  const struct type *right_type = right->type;
  if ((operation != OPERATOR_EQUAL && operation != OPERATOR_UNEQUAL) ||
      left_type->is_secret != right_type->is_secret) {
    vd__refuse_secret(typing, left);
    vd__refuse_secret(typing, right);
  }
  promote(typing, &left, &right);
  struct expression *result = (is_comparison(operation) ? make_comparison : make_arithmetic)(
      typing, operation, span, left->type, right->type);
  const bool lacks_brackets =
      is_bitwise(operation) && (is_comparison(left->operation) || is_comparison(right->operation) ||
                                right->kind == EXPRESSION_IN);
  if (!result)
    vd__reject(typing->compiler, spelling.span, "`%s` does not apply to `%s` and `%s`%s",
               spelling.symbol->text, vd__spell_type(typing->compiler, left_type),
               vd__spell_type(typing->compiler, right_type),
               lacks_brackets ? ": as in C, a comparison binds tighter, so write `(a & b) == c`"
                              : "");
  result->operation = operation;
  result->left = left;
  result->right = right;
  return result;
}

/* Whether the other operand should go first, to say what type this one has. */
static bool follows_hint(const struct node *node) {
  if (node->kind == NODE_NAME)
    return !node->name.symbol->scoped && node->name.symbol->enums.second;
  return node->kind == NODE_STRING || node->kind == NODE_TUPLE || is_collection_literal(node);
}

static struct hint hint_from(struct typing *typing, const struct node *node,
                             const struct expression *other, enum type_relation relation) {
  const bool is_algebra = node->kind == NODE_BINARY && !is_comparison(node->operation);
  return (struct hint){is_algebra ? as_set(typing, other->type, node->span) : other->type,
                       relation};
}

/* Infers the node's `left` and `right`, each in the light of the other. */
static void infer_pair(struct typing *typing, const struct node *node, enum type_relation relation,
                       const struct expression **left, const struct expression **right) {
  if (follows_hint(node->left) && !follows_hint(node->right)) {
    *right = vd__infer(typing, node->right, NO_HINT);
    *left = vd__infer(typing, node->left, hint_from(typing, node, *right, relation));
  } else {
    *left = vd__infer(typing, node->left, NO_HINT);
    *right = vd__infer(typing, node->right, hint_from(typing, node, *left, relation));
  }
}

static const struct expression *infer_membership(struct typing *typing, const struct node *node) {
  const struct expression *member = NULL;
  struct hint hint = NO_HINT;
  if (is_collection_literal(node->right)) {
    member = vd__infer(typing, node->left, NO_HINT);
    hint = compared_with(
        vd__collection_type(typing->compiler, node->right->span, TYPE_LIST, NULL, member->type));
  }
  const struct type *type;
  const struct expression *domain = vd__check_domain(typing, node->right, hint, &type);
  if (node->left->operation == OPERATOR_NOT && type->kind != TYPE_BOOL)
    vd__reject(typing->compiler, node->span, "`!` binds tighter than `in`: write `x not in c`");
  if (!member)
    member = vd__check(typing, node->left, compared_with(type));
  return EXPRESSION(typing, EXPRESSION_IN, &vd__bool_type, node->span, .left = member,
                    .right = domain);
}

const struct expression *vd__infer_binary(struct typing *typing, const struct node *node) {
  const enum operation operation = node->operation;
  const struct expression *left;
  const struct expression *right;
  if (operation == OPERATOR_IN)
    return infer_membership(typing, node);
  if (operation == OPERATOR_INTERVAL)
    vd__reject(typing->compiler, node->span, "an interval can only follow `in`");
  if (operation == OPERATOR_AND || operation == OPERATOR_OR) {
    left = vd__check_condition(typing, node->left);
    right = vd__check_condition(typing, node->right);
    return EXPRESSION(typing, operation == OPERATOR_AND ? EXPRESSION_AND : EXPRESSION_OR,
                      &vd__bool_type, node->span, .left = left, .right = right);
  }
  infer_pair(typing, node, is_comparison(operation) ? TYPES_COMPARE : TYPES_WIDEN, &left, &right);
  return vd__apply_operator(typing, operation, node->name, node->span, left, right);
}

const struct expression *vd__infer_choice(struct typing *typing, const struct node *node,
                                          struct hint hint) {
  const struct expression *condition = vd__check_condition(typing, node->condition);
  const struct expression *left;
  const struct expression *right;
  if (hint.type) {
    left = vd__infer(typing, node->left, hint);
    right = vd__infer(typing, node->right, hint);
  } else {
    infer_pair(typing, node, TYPES_WIDEN, &left, &right);
  }
  promote(typing, &left, &right);
  const struct type *type = wider(left->type, right->type);
  if (!type && hint.type) { /* such as two classes that have the wanted interface */
    type = hint.type;
    left = vd__convert(typing, left, hint);
    right = vd__convert(typing, right, hint);
  }
  if (!type)
    vd__reject(typing->compiler, node->span, "one choice is `%s`, and the other is `%s`",
               vd__spell_type(typing->compiler, left->type),
               vd__spell_type(typing->compiler, right->type));
  return EXPRESSION(typing, EXPRESSION_CHOICE, type, node->span, .condition = condition,
                    .left = left, .right = right);
}

/* `-x` is `0 - x`, and `~x` is `-1 ^ x`. */
const struct expression *vd__infer_unary(struct typing *typing, const struct node *node) {
  const bool is_negation = node->operation == OPERATOR_NEGATE;
  if (node->operation == OPERATOR_NOT)
    return EXPRESSION(typing, EXPRESSION_NOT, &vd__bool_type, node->span,
                      .left = vd__check_condition(typing, node->left));
  if (is_negation && node->left->kind == NODE_INTEGER)
    return vd__word_constant(typing, &vd__int_type, node->span,
                             (union word){.bits = -node->left->literal.magnitude});
  const struct expression *operand = vd__infer(typing, node->left, NO_HINT);
  vd__refuse_secret(typing, operand);
  if (!(is_negation ? is_number : is_integer)(operand->type))
    vd__reject(typing->compiler, node->span, "`%s` does not apply to `%s`", is_negation ? "-" : "~",
               vd__spell_type(typing->compiler, operand->type));
  const struct type *type = is_integer(operand->type) ? &vd__int_type : &vd__float_type;
  const union word left = {.integer = is_negation ? 0 : -1};
  return EXPRESSION(typing, EXPRESSION_ARITHMETIC, type, node->span,
                    .operation = is_negation ? OPERATOR_SUBTRACT : OPERATOR_BIT_XOR,
                    .left = vd__word_constant(typing, type, node->span, left), .right = operand);
}
