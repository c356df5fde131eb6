/* Parses statements. */
#include "monitor/lang/parser.h"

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
static bool at_keyword(const struct parser *parser, const char *keyword) {
  if (!at(parser, keyword))
    return false;
  const struct token next = peek(parser);
  const bool is_adjacent = next.span.offset == parser->token.span.offset + strlen(keyword);
  return !as_assignment_operator(next) && !vd__token_is(next, ".") &&
         !(is_adjacent && vd__token_is(next, "["));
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
  statement->name = vd__expect_name(parser, "a variable's name");
  if (vd__accept(parser, ":")) {
    statement->type = vd__parse_type(parser);
    if (!parser->token.starts_line && vd__accept(parser, "default"))
      statement->fallback = vd__parse_expression(parser);
  }
  if (vd__accept(parser, "="))
    statement->value = vd__parse_expression(parser);
  else if (statement->form == FORM_LET || !statement->type)
    vd__reject_token(parser, statement->form == FORM_LET ? "`=`" : "`: type` or `= value`");
  statement->span = span_since(parser, statement->span);
  return statement;
}

const struct statement_syntax *vd__parse_check(struct parser *parser, enum failure_kind failure) {
  struct statement_syntax *statement = begin(parser, FORM_CHECK);
  statement->failure = failure;
  statement->value = vd__parse_expression(parser);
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
  statement->value = vd__parse_expression(parser);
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
  statement->name = vd__expect_name(parser, "a variable's name");
  vd__expect(parser, "in");
  statement->value = vd__parse_expression(parser);
  vd__parse_block(parser, &statement->body);
  return statement;
}

static const struct statement_syntax *parse_assignment(struct parser *parser) {
  if (parser->token.kind != TOKEN_WORD)
    vd__reject_token(parser, "a statement");
  const struct node *target = vd__parse_expression(parser);
  const struct assignment_operator *found = as_assignment_operator(parser->token);
  if (!found)
    vd__reject(parser->compiler, target->span,
               "this is not a statement: expected an assignment, or a word such as `require`");
  struct statement_syntax *statement = begin(parser, FORM_ASSIGNMENT);
  statement->operation = found->operation;
  statement->name.symbol = vd__intern(parser->compiler, found->spelling, strlen(found->spelling));
  statement->name.span = statement->span;
  statement->target = target;
  statement->value = vd__parse_expression(parser);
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

void vd__parse_block(struct parser *parser, statement_syntax_array *block) {
  const struct span opening = open_block(parser);
  vd__descend(parser->compiler, opening);
  while (vd__block_continues(parser, opening)) {
    APPEND(parser->compiler, block, parse_statement(parser));
    vd__end_line(parser);
  }
  ascend(parser->compiler);
}
