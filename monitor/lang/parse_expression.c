/* Parses expressions, by precedence climbing. */
#include <string.h>

#include "monitor/lang/parser.h"

/* C's, with `..` between the comparisons and the shifts. */
enum precedence {
  BINDS_OR,
  BINDS_AND,
  BINDS_BIT_OR,
  BINDS_BIT_XOR,
  BINDS_BIT_AND,
  BINDS_EQUALITY,
  BINDS_ORDER,
  BINDS_INTERVAL,
  BINDS_SHIFT,
  BINDS_SUM,
  BINDS_PRODUCT,
};

static const struct binary_operator {
  const char *spelling;
  enum operation operation;
  enum precedence precedence;
} binary_operators[] = {
    {"||", OPERATOR_OR, BINDS_OR},
    {"&&", OPERATOR_AND, BINDS_AND},
    {"|", OPERATOR_BIT_OR, BINDS_BIT_OR},
    {"^", OPERATOR_BIT_XOR, BINDS_BIT_XOR},
    {"&", OPERATOR_BIT_AND, BINDS_BIT_AND},
    {"==", OPERATOR_EQUAL, BINDS_EQUALITY},
    {"!=", OPERATOR_UNEQUAL, BINDS_EQUALITY},
    {"<", OPERATOR_LESS, BINDS_ORDER},
    {"<=", OPERATOR_AT_MOST, BINDS_ORDER},
    {">", OPERATOR_GREATER, BINDS_ORDER},
    {">=", OPERATOR_AT_LEAST, BINDS_ORDER},
    {"in", OPERATOR_IN, BINDS_ORDER},
    {"..", OPERATOR_INTERVAL, BINDS_INTERVAL},
    {"<<", OPERATOR_SHIFT_LEFT, BINDS_SHIFT},
    {">>", OPERATOR_SHIFT_RIGHT, BINDS_SHIFT},
    {"+", OPERATOR_ADD, BINDS_SUM},
    {"-", OPERATOR_SUBTRACT, BINDS_SUM},
    {"*", OPERATOR_MULTIPLY, BINDS_PRODUCT},
    {"/", OPERATOR_DIVIDE, BINDS_PRODUCT},
    {"%", OPERATOR_REMAINDER, BINDS_PRODUCT},
};

static const struct node *parse_binary(struct parser *parser, enum precedence loosest);

/* A node that starts at `first`. It is finished once its last token has been taken. */
static struct node *begin(struct parser *parser, enum node_kind kind, struct span first) {
  return NEW(parser->compiler, struct node, .kind = kind, .span = first);
}

static struct node *finish(const struct parser *parser, struct node *node) {
  node->span = span_since(parser, node->span);
  return node;
}

/* Whether the next token, which could start a statement, belongs to this one instead. */
static bool continues_line(const struct parser *parser) {
  return !parser->token.starts_line || parser->brackets > 0;
}

node_array vd__parse_items(struct parser *parser, const char *closer) {
  node_array items = {0};
  parser->brackets++;
  while (vd__list_continues(parser, items.count, closer))
    APPEND(parser->compiler, &items, vd__parse_expression(parser));
  parser->brackets--;
  return items;
}

/* One expression, or a tuple of several, from the bracket that is next up to `closer`. */
static struct node *parse_group(struct parser *parser, const char *closer) {
  struct node *tuple = begin(parser, NODE_TUPLE, vd__advance(parser).span);
  if (at(parser, closer))
    vd__reject_token(parser, "an expression");
  tuple->items = vd__parse_items(parser, closer);
  const struct span whole = finish(parser, tuple)->span;
  if (tuple->items.count == 1) {
    *tuple = *tuple->items.items[0];
    if (*closer == ')')
      tuple->span = whole;
  }
  return tuple;
}

static const struct node *parse_literal(struct parser *parser, enum node_kind kind) {
  struct node *node = begin(parser, kind, parser->token.span);
  node->literal = vd__advance(parser).literal;
  return node;
}

static const struct node *parse_collection(struct parser *parser, enum node_kind kind) {
  struct node *node = begin(parser, kind, vd__advance(parser).span);
  node->items = vd__parse_items(parser, kind == NODE_LIST ? "]" : "}");
  return finish(parser, node);
}

static enum operation quantifier_at(const struct parser *parser) {
  const enum operation operation = at(parser, "forall")   ? OPERATOR_FORALL
                                   : at(parser, "exists") ? OPERATOR_EXISTS
                                   : at(parser, "sum")    ? OPERATOR_SUM
                                                          : OPERATOR_NONE;
  if (operation == OPERATOR_NONE)
    return OPERATOR_NONE;
  const struct token variable = peek(parser);
  const bool binds =
      variable.kind == TOKEN_WORD && vd__token_is(vd__lex(parser->compiler, variable.span), "in");
  return binds ? operation : OPERATOR_NONE;
}

/* The body of `sum` stops before a comparison, so `sum x in c: x == total` compares the sum. */
static const struct node *parse_quantifier(struct parser *parser, enum operation operation) {
  struct node *node = begin(parser, NODE_QUANTIFIER, vd__advance(parser).span);
  node->operation = operation;
  node->name = vd__expect_name(parser, "a variable's name");
  vd__expect(parser, "in");
  node->left = parse_binary(parser, BINDS_OR);
  vd__expect(parser, ":");
  node->right =
      operation == OPERATOR_SUM ? parse_binary(parser, BINDS_SHIFT) : vd__parse_expression(parser);
  return finish(parser, node);
}

static const struct node *parse_word(struct parser *parser) {
  const enum operation quantifier = quantifier_at(parser);
  if (quantifier != OPERATOR_NONE)
    return parse_quantifier(parser, quantifier);
  struct node *node = begin(parser, NODE_NAME, parser->token.span);
  node->name = vd__expect_name(parser, "an expression");
  if (continues_line(parser) && vd__accept(parser, "(")) {
    node->kind = NODE_CALL;
    node->items = vd__parse_items(parser, ")");
  }
  return finish(parser, node);
}

static const struct node *parse_primary(struct parser *parser) {
  switch (parser->token.kind) {
  case TOKEN_INTEGER:
    return parse_literal(parser, NODE_INTEGER);
  case TOKEN_FLOAT:
    return parse_literal(parser, NODE_FLOAT);
  case TOKEN_DURATION:
    return parse_literal(parser, NODE_DURATION);
  case TOKEN_STRING:
    return parse_literal(parser, NODE_STRING);
  default:
    if (at(parser, "("))
      return parse_group(parser, ")");
    if (at(parser, "[") || at(parser, "{"))
      return parse_collection(parser, at(parser, "[") ? NODE_LIST : NODE_SET);
    return parse_word(parser);
  }
}

static const struct node *parse_postfix(struct parser *parser) {
  const struct node *left = parse_primary(parser);
  while (at(parser, ".") || (at(parser, "[") && continues_line(parser))) {
    struct node *node = begin(parser, NODE_INDEX, left->span);
    node->left = left;
    if (!vd__accept(parser, ".")) {
      node->right = parse_group(parser, "]");
    } else if (parser->token.kind == TOKEN_INTEGER) {
      node->kind = NODE_POSITION;
      node->literal = vd__advance(parser).literal;
    } else {
      node->kind = NODE_MEMBER;
      node->name = vd__expect_name(parser, "a field's name");
    }
    left = finish(parser, node);
  }
  return left;
}

static const struct node *parse_unary(struct parser *parser) {
  const enum operation operation = at(parser, "-")   ? OPERATOR_NEGATE
                                   : at(parser, "!") ? OPERATOR_NOT
                                   : at(parser, "~") ? OPERATOR_COMPLEMENT
                                                     : OPERATOR_NONE;
  const struct node *result;
  vd__descend(parser->compiler, parser->token.span);
  if (operation != OPERATOR_NONE) {
    struct node *node = begin(parser, NODE_UNARY, vd__advance(parser).span);
    node->operation = operation;
    node->left = parse_unary(parser);
    result = finish(parser, node);
  } else {
    result = vd__accept(parser, "+") ? parse_unary(parser) : parse_postfix(parser);
  }
  ascend(parser->compiler);
  return result;
}

static const struct binary_operator *binary_operator_at(const struct parser *parser) {
  if (parser->token.kind == TOKEN_WORD && !continues_line(parser))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
    if (at(parser, binary_operators[i].spelling))
      return &binary_operators[i];
  return NULL;
}

static const struct node *parse_binary(struct parser *parser, enum precedence loosest) {
  const struct node *left = parse_unary(parser);
  const struct binary_operator *found;
  while ((found = binary_operator_at(parser)) && found->precedence >= loosest) {
    struct node *node = begin(parser, NODE_BINARY, left->span);
    node->operation = found->operation;
    node->name.symbol = vd__intern(parser->compiler, found->spelling, strlen(found->spelling));
    node->name.span = vd__advance(parser).span;
    node->left = left;
    vd__descend(parser->compiler, node->name.span);
    node->right = parse_binary(parser, found->precedence + 1);
    ascend(parser->compiler);
    left = finish(parser, node);
  }
  return left;
}

const struct node *vd__parse_sum(struct parser *parser) {
  return parse_binary(parser, BINDS_SUM);
}

const struct node *vd__parse_expression(struct parser *parser) {
  const struct node *condition = parse_binary(parser, BINDS_OR);
  if (!vd__accept(parser, "?"))
    return condition;
  struct node *node = begin(parser, NODE_CHOICE, condition->span);
  vd__descend(parser->compiler, parser->previous);
  node->condition = condition;
  node->left = vd__parse_expression(parser);
  vd__expect(parser, ":");
  node->right = vd__parse_expression(parser);
  ascend(parser->compiler);
  return finish(parser, node);
}
