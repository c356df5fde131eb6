/* Parses statements. */
#include "monitor/lang/parse/parser.h"
#include "monitor/lang/suggest.h"

static const struct assignment_operator {
  const char *spelling;
  enum operation operation;
} assignment_operators[] = {
    {"=", OPERATOR_NONE},         {"+=", OPERATOR_ADD},          {"-=", OPERATOR_SUBTRACT},
    {"*=", OPERATOR_MULTIPLY},    {"/=", OPERATOR_DIVIDE},       {"%=", OPERATOR_REMAINDER},
    {"&=", OPERATOR_BIT_AND},     {"|=", OPERATOR_BIT_OR},       {"^=", OPERATOR_BIT_XOR},
    {"<<=", OPERATOR_SHIFT_LEFT}, {">>=", OPERATOR_SHIFT_RIGHT},
};

static const struct assignment_operator *as_assignment_operator(struct token token) {
  for (size_t i = 0; i < COUNT_OF(assignment_operators); i++)
    if (vd__token_is(token, assignment_operators[i].spelling))
      return &assignment_operators[i];
  return NULL;
}

/* Whether `keyword` is next, and is not the name of a variable that is being assigned. */
static bool at_keyword(struct parser *parser, const char *keyword) {
  if (!at(parser, keyword))
    return false;
  const struct token next = peek(parser);
  return !as_assignment_operator(next) && !vd__token_is(next, ".") &&
         !(are_adjacent(parser->token.span, next.span) && vd__token_is(next, "["));
}

/* Takes the statement's first token. */
static struct statement_syntax *begin(struct parser *parser, enum statement_form form) {
  return NEW(parser->compiler, struct statement_syntax, .form = form,
             .span = vd__advance(parser).span);
}

static const char *parse_reason(struct parser *parser) {
  if (!vd__accept(parser, ","))
    return NULL;
  if (parser->token.kind != TOKEN_STRING)
    vd__reject_token(parser, "a reason in quotes");
  const vd_bytes reason = vd__advance(parser).literal.string;
  vd__text_escape(&parser->compiler->scratch, reason.data, reason.size);
  return vd__keep_scratch(parser->compiler);
}

const struct statement_syntax *vd__parse_definition(struct parser *parser) {
  struct statement_syntax *statement = begin(parser, at(parser, "let") ? FORM_LET : FORM_VAR);
  statement->binder = vd__parse_binder(parser);
  if (vd__accept(parser, ":")) {
    statement->type = vd__parse_type(parser);
    if (!parser->token.starts_line && vd__accept(parser, "default"))
      statement->fallback = vd__parse_expression(parser);
  }
  if (vd__accept(parser, "="))
    statement->value = vd__parse_value(parser);
  else if (statement->form == FORM_LET || !statement->type)
    vd__reject_token(parser, statement->form == FORM_LET ? "`=`" : "`: type` or `= value`");
  statement->span = span_since(parser, statement->span);
  return statement;
}

const struct statement_syntax *vd__parse_check(struct parser *parser, enum failure_kind failure) {
  struct statement_syntax *statement = begin(parser, FORM_CHECK);
  statement->failure = failure;
  statement->value = vd__parse_value(parser);
  statement->span = span_since(parser, statement->span);
  statement->reason = parse_reason(parser);
  return statement;
}

const struct statement_syntax *vd__parse_transition(struct parser *parser) {
  struct statement_syntax *statement = begin(parser, FORM_TRANSITION);
  statement->name = vd__expect_name(parser, "a state's name");
  if (vd__accept(parser, "("))
    statement->arguments = vd__parse_items(parser, ")");
  statement->span = span_since(parser, statement->span);
  return statement;
}

static const struct statement_syntax *parse_removal(struct parser *parser,
                                                    enum statement_form form) {
  struct statement_syntax *statement = begin(parser, form);
  statement->target = vd__parse_expression(parser);
  statement->span = span_since(parser, statement->span);
  statement->reason = form == FORM_TAKE ? parse_reason(parser) : NULL;
  return statement;
}

static const struct statement_syntax *parse_if(struct parser *parser) {
  struct statement_syntax *statement = begin(parser, FORM_IF);
  statement->value = vd__parse_value(parser);
  vd__parse_block(parser, &statement->body);
  if (!at_keyword(parser, "else"))
    return statement;
  vd__descend(parser->compiler, vd__advance(parser).span);
  if (at(parser, "if"))
    APPEND(parser->compiler, &statement->alternative, parse_if(parser));
  else
    vd__parse_block(parser, &statement->alternative);
  ascend(parser->compiler);
  return statement;
}

static const struct statement_syntax *parse_for(struct parser *parser) {
  struct statement_syntax *statement = begin(parser, FORM_FOR);
  statement->binder = vd__parse_binder(parser);
  vd__expect_in(parser);
  statement->value = vd__parse_expression(parser);
  vd__parse_block(parser, &statement->body);
  return statement;
}

/* Rejects what starts at the next token, which is a word. */
static _Noreturn void reject_statement(struct parser *parser) {
  static const char *const habits[][2] = {
      {"elif", "write `else if`"},
      {"while", "the only loop is `for x in c`"},
      {"return", "a handler ends at its `}` or at a `->`"},
      {"break", "a `for` visits every entry, and `exists` can search"},
      {"continue", "put the rest of the loop in an `if`"},
  };
  struct compiler *compiler = parser->compiler;
  for (size_t i = 0; i < COUNT_OF(habits); i++)
    if (vd__token_is(parser->token, habits[i][0]))
      vd__reject(compiler, parser->token.span, "there is no `%s`: %s", habits[i][0], habits[i][1]);
  const char *keyword = vd__nearest_keyword(compiler, &parser->attempts);
  if (keyword)
    vd__reject(compiler, parser->token.span, "this is not a statement%s",
               vd__did_you_mean(compiler, &(struct suggestion){.best = keyword}));
  vd__reject(compiler, vd__parse_expression(parser)->span,
             "this is not a statement: expected an assignment, or a word such as `require`");
}

/* `++` and `--` are two tokens each, since `a--b` is a difference. */
static bool at_step(struct parser *parser) {
  const char *sign = at(parser, "+") ? "+" : "-";
  return at(parser, sign) && vd__token_is(peek(parser), sign) &&
         are_adjacent(parser->token.span, peek(parser).span);
}

/* Takes `++` or `--`, which makes an assignment with no `value`. */
static struct statement_syntax *begin_step(struct parser *parser) {
  const bool is_up = at(parser, "+");
  struct statement_syntax *statement = begin(parser, FORM_ASSIGNMENT);
  statement->operation = is_up ? OPERATOR_ADD : OPERATOR_SUBTRACT;
  statement->name.symbol = vd__intern(parser->compiler, is_up ? "++" : "--", 2);
  statement->name.span = span_through(statement->span, vd__advance(parser).span);
  return statement;
}

/* Takes the operator and the value. */
static struct statement_syntax *begin_assignment(struct parser *parser,
                                                 const struct assignment_operator *found) {
  struct statement_syntax *statement = begin(parser, FORM_ASSIGNMENT);
  statement->operation = found->operation;
  statement->name.symbol = symbol_for(parser->compiler, found->spelling);
  statement->name.span = statement->span;
  statement->value = vd__parse_value(parser);
  return statement;
}

static const struct statement_syntax *parse_assignment(struct parser *parser) {
  if (at_step(parser))
    vd__reject(parser->compiler, parser->token.span, "`++` and `--` follow their variable");
  if (parser->token.kind != TOKEN_WORD)
    vd__reject_token(parser, "a statement");
  struct parser start = *parser;
  const struct node *target = vd__parse_operand(parser);
  const struct assignment_operator *found = as_assignment_operator(parser->token);
  if (!found && !at_step(parser))
    reject_statement(&start);
  struct statement_syntax *statement = found ? begin_assignment(parser, found) : begin_step(parser);
  statement->target = target;
  statement->span = span_since(parser, target->span);
  return statement;
}

static const struct statement_syntax *parse_statement(struct parser *parser) {
  if (at(parser, "->"))
    return vd__parse_transition(parser);
  if (at_keyword(parser, "let") || at_keyword(parser, "var"))
    return vd__parse_definition(parser);
  if (at_keyword(parser, "require") || at_keyword(parser, "assume"))
    return vd__parse_check(parser, at(parser, "assume") ? FAILURE_ASSUME : FAILURE_REQUIRE);
  if (at_keyword(parser, "take") || at_keyword(parser, "delete"))
    return parse_removal(parser, at(parser, "take") ? FORM_TAKE : FORM_DELETE);
  if (at_keyword(parser, "if"))
    return parse_if(parser);
  if (at_keyword(parser, "for"))
    return parse_for(parser);
  return parse_assignment(parser);
}

/* Takes `return` before the result, for those who are used to it. */
static void parse_function_block(struct parser *parser, struct declaration *function) {
  const struct span opening = open_block(parser);
  while (vd__block_continues(parser, opening)) {
    if (function->value)
      vd__reject_token(parser, "`}` after the function's result");
    if (at_keyword(parser, "var") || at_keyword(parser, "if") || at_keyword(parser, "for") ||
        at_keyword(parser, "require"))
      vd__reject(parser->compiler, parser->token.span,
                 "a function holds only `let`s and then its result, which can choose with `?:`");
    if (at_keyword(parser, "let")) {
      APPEND(parser->compiler, &function->lets, vd__parse_definition(parser));
    } else {
      vd__accept(parser, "return");
      function->value = vd__parse_value(parser);
    }
    vd__end_line(parser);
  }
  if (!function->value)
    vd__reject(parser->compiler, parser->previous, "a function ends with its result");
}

struct declaration *vd__parse_function(struct parser *parser) {
  struct declaration *function =
      NEW(parser->compiler, struct declaration, .kind = DECLARATION_FUNCTION,
          .name = vd__expect_name(parser, "a function's name"));
  function->fields = vd__parse_parameters(parser);
  if (vd__accept(parser, "->"))
    function->result = vd__parse_type(parser);
  if (vd__accept(parser, "="))
    function->value = vd__parse_value(parser);
  else if (at(parser, "{"))
    parse_function_block(parser, function);
  else
    vd__reject_token(parser, function->result ? "`=` or `{`" : "`->`, `=` or `{`");
  return function;
}

void vd__parse_block(struct parser *parser, statement_syntax_array *block) {
  const struct span opening = open_block(parser);
  vd__descend(parser->compiler, opening);
  while (vd__block_continues(parser, opening)) {
    APPEND(parser->compiler, block, parse_statement(parser));
    vd__end_line(parser);
  }
  ascend(parser->compiler);
}
