/* Parses expressions, by precedence climbing. */
#include <string.h>

#include "monitor/lang/parse/parser.h"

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
    {"or", OPERATOR_OR, BINDS_OR},
    {"and", OPERATOR_AND, BINDS_AND},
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
    {"not", OPERATOR_NOT, BINDS_ORDER}, /* of `not in` */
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
    APPEND(parser->compiler, &items, vd__parse_value(parser));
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

struct binder vd__parse_binder(struct parser *parser) {
  struct binder binder = {.span = parser->token.span};
  if (!vd__accept(parser, "(")) {
    binder.name = vd__expect_name(parser, "a variable's name");
    return binder;
  }
  vd__descend(parser->compiler, binder.span);
  do
    APPEND(parser->compiler, &binder.parts, vd__parse_binder(parser));
  while (vd__list_continues(parser, binder.parts.count, ")"));
  ascend(parser->compiler);
  binder.span = span_since(parser, binder.span);
  return binder.parts.count == 1 ? binder.parts.items[0] : binder;
}

void vd__expect_in(struct parser *parser) {
  if (at(parser, ","))
    vd__reject(parser->compiler, parser->token.span,
               "expected `in`: the parts of a tuple go in brackets, as in `(a, b) in pairs`, and "
               "each other variable needs its own `in`");
  vd__expect(parser, "in");
}

/* Whether a binder starts at this token, and `in` follows it. */
static bool starts_binding(const struct parser *parser, struct token token) {
  if (token.kind == TOKEN_WORD) {
    const struct token next = token_after(parser, token);
    return vd__token_is(next, "in") || (vd__token_is(next, ",") && !token.starts_line);
  }
  for (int depth = 0; depth <= LIMIT_NESTING; token = token_after(parser, token)) {
    if (vd__token_is(token, "("))
      depth++;
    else if (depth > 0 && vd__token_is(token, ")") && --depth == 0)
      return vd__token_is(token_after(parser, token), "in");
    else if (depth == 0 ||
             !(token.kind == TOKEN_WORD || vd__token_is(token, ",") || vd__token_is(token, ")")))
      return false;
  }
  return false;
}

static enum operation quantifier_at(struct parser *parser) {
  const enum operation operation = at(parser, "forall")   ? OPERATOR_FORALL
                                   : at(parser, "exists") ? OPERATOR_EXISTS
                                   : at(parser, "sum")    ? OPERATOR_SUM
                                                          : OPERATOR_NONE;
  if (operation == OPERATOR_NONE)
    return OPERATOR_NONE;
  const struct token next = peek(parser);
  const bool is_call = operation == OPERATOR_SUM && are_adjacent(parser->token.span, next.span);
  return !is_call && starts_binding(parser, next) ? operation : OPERATOR_NONE;
}

/* From its keyword, or from the comma before a further binder, which makes an inner quantifier.
 * The body of `sum` stops before a comparison, so `sum x in c: x == total` compares the sum. */
static const struct node *parse_quantifier(struct parser *parser, enum operation operation) {
  const bool is_inner = at(parser, ",");
  const struct span first = vd__advance(parser).span;
  struct node *node = begin(parser, NODE_QUANTIFIER, is_inner ? parser->token.span : first);
  const struct binder binder = vd__parse_binder(parser);
  node->operation = operation;
  node->binder = vd__compiler_copy(parser->compiler, &binder, sizeof binder);
  vd__expect_in(parser);
  node->left = parse_binary(parser, BINDS_OR);
  if (at(parser, ",")) {
    vd__descend(parser->compiler, parser->token.span);
    node->right = parse_quantifier(parser, operation);
    ascend(parser->compiler);
  } else {
    vd__expect(parser, ":");
    node->right = operation == OPERATOR_SUM ? parse_binary(parser, BINDS_SHIFT)
                                            : vd__parse_expression(parser);
  }
  return finish(parser, node);
}

/* The words that are operators may name variables, and no variable is followed by an operand. A
 * sign or a `[` could follow either, so the spaces around it decide. */
static bool has_operand_next(const struct parser *parser) {
  const struct token next = peek(parser);
  if (next.starts_line || next.kind == TOKEN_END || vd__token_is(next, "in"))
    return false;
  const bool is_apart = !are_adjacent(parser->token.span, next.span);
  if (vd__token_is(next, "-") || vd__token_is(next, "+")) {
    const struct token operand = token_after(parser, next);
    return is_apart && are_adjacent(next.span, operand.span) &&
           (operand.kind != TOKEN_PUNCTUATION || vd__token_is(operand, "("));
  }
  return next.kind != TOKEN_PUNCTUATION || vd__token_is(next, "!") || vd__token_is(next, "~") ||
         vd__token_is(next, "(") || (vd__token_is(next, "[") && is_apart) ||
         (vd__token_is(next, "{") && !vd__token_is(parser->token, "not"));
}

/* Whether the `not` that is next negates. Counts each that could be a call instead. */
static bool is_negation(struct parser *parser) {
  const struct token next = peek(parser);
  if (!vd__token_is(next, "(") || !are_adjacent(parser->token.span, next.span))
    return has_operand_next(parser);
  if (parser->calls_not || vd__token_is(token_after(parser, next), ")"))
    return false;
  parser->doubtful_nots++;
  return true;
}

/* As in Python, `not` covers a whole comparison. */
static const struct node *parse_not(struct parser *parser) {
  struct node *node = begin(parser, NODE_UNARY, vd__advance(parser).span);
  node->operation = OPERATOR_NOT;
  node->left = parse_binary(parser, BINDS_BIT_OR);
  return finish(parser, node);
}

static const struct node *parse_word(struct parser *parser) {
  const enum operation quantifier = quantifier_at(parser);
  if (quantifier != OPERATOR_NONE)
    return parse_quantifier(parser, quantifier);
  if (at(parser, "not") && is_negation(parser))
    return parse_not(parser);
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

static _Noreturn void reject_method(struct parser *parser, struct name method) {
  static const struct {
    const char *methods; /* each between spaces */
    const char *advice;
  } habits[] = {
      {" add append insert push push_back extend ", "`c += x`"},
      {" remove discard erase ", "`c -= x`, or `take c[x]` if it must be there"},
      {" pop popleft pop_front ", "`q.first` to read the entry, and `take q` to remove it"},
      {" clear ", "`c = {}`"},
      {" size len length count ", "`size(c)`"},
      {" empty is_empty isEmpty ", "`size(c) == 0`"},
      {" contains has has_key includes ", "`x in c`, or `contains(s, part)` for a string"},
      {" get at ", "`m[k]`"},
      {" put set ", "`m[k] = v`"},
      {" keys values items ", "`k in m`, which ranges over the keys, and `m[k]`"},
      {" first last front back ", "`q.first` or `q.last`"},
      {" starts_with startswith startsWith ", "`starts_with(s, prefix)`"},
      {" ends_with endswith endsWith ", "`ends_with(s, suffix)`"},
  };
  vd__text_printf(&parser->compiler->scratch, " %s ", method.symbol->text);
  const char *word = vd__keep_scratch(parser->compiler);
  const char *advice = "a call as `f(x)`";
  for (size_t i = 0; i < COUNT_OF(habits); i++)
    if (strstr(habits[i].methods, word))
      advice = habits[i].advice;
  vd__reject(parser->compiler, method.span, "there are no methods: write %s", advice);
}

const struct node *vd__parse_operand(struct parser *parser) {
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
      if (at(parser, "(") && !parser->token.starts_line)
        reject_method(parser, node->name);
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
    result = vd__accept(parser, "+") ? parse_unary(parser) : vd__parse_operand(parser);
  }
  ascend(parser->compiler);
  return result;
}

/* Whether the next token, if it is spelled as an operator, is one. */
static bool can_be_operator(const struct parser *parser) {
  const struct token token = parser->token;
  if (vd__token_is(token, "not"))
    return vd__token_is(peek(parser), "in");
  if (token.kind != TOKEN_WORD || !token.starts_line)
    return true;
  return (vd__token_is(token, "in") && continues_line(parser)) || has_operand_next(parser);
}

static const struct binary_operator *binary_operator_at(struct parser *parser) {
  if (!can_be_operator(parser))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
    if (at(parser, binary_operators[i].spelling))
      return &binary_operators[i];
  return NULL;
}

static const struct node *climb(struct parser *parser, enum precedence loosest) {
  const struct node *left = parse_unary(parser);
  const struct binary_operator *found;
  while ((found = binary_operator_at(parser)) && found->precedence >= loosest) {
    struct node *node = begin(parser, NODE_BINARY, left->span);
    node->operation = found->operation;
    node->name.symbol = symbol_for(parser->compiler, found->spelling);
    node->name.span = vd__advance(parser).span;
    node->left = left;
    if (found->operation == OPERATOR_NOT) {
      node->operation = OPERATOR_IN;
      vd__advance(parser);
    }
    vd__descend(parser->compiler, node->name.span);
    node->right = parse_binary(parser, found->precedence + 1);
    ascend(parser->compiler);
    left = finish(parser, node);
    if (found->operation == OPERATOR_NOT)
      left = NEW(parser->compiler, struct node, .kind = NODE_UNARY, .operation = OPERATOR_NOT,
                 .span = left->span, .left = left);
  }
  return left;
}

/* Parses what was just taken once more, from `first`, with each `not(` as a call. */
static NOINLINE const struct node *add_call_reading(const struct parser *parser, struct token first,
                                                    enum precedence loosest,
                                                    const struct node *node) {
  struct parser again = {.compiler = parser->compiler,
                         .token = first,
                         .previous = first.span,
                         .brackets = parser->brackets,
                         .calls_not = true};
  struct node *both = vd__compiler_copy(parser->compiler, node, sizeof *node);
  both->call_reading = climb(&again, loosest);
  return again.previous.offset == parser->previous.offset ? both : node;
}

/* A declaration of `not` may come later or from an import, so the checker picks the reading. */
static const struct node *parse_binary(struct parser *parser, enum precedence loosest) {
  const struct token first = parser->token;
  const size_t doubts_before = parser->doubtful_nots;
  const struct node *node = climb(parser, loosest);
  return parser->doubtful_nots == doubts_before ? node
                                                : add_call_reading(parser, first, loosest, node);
}

const struct node *vd__parse_value(struct parser *parser) {
  const struct node *value = vd__parse_expression(parser);
  if (at(parser, "="))
    vd__reject(parser->compiler, parser->token.span, "%s",
               vd__token_is(peek(parser), ">") ? "there is no `=>`: write `!a || b`"
                                               : "`=` assigns: write `==` to compare");
  return value;
}

const struct node *vd__parse_comparison(struct parser *parser) {
  return parse_binary(parser, BINDS_EQUALITY);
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
