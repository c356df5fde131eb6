/* Parses a property. */
#include "monitor/lang/parse/formula_syntax.h"

struct formula_parser {
  struct parser *parser;
  struct formula_reading *reading;
  bool is_in_braces; /* where there are no sequences */
};

typedef const struct formula_syntax *operand_parser(struct formula_parser *reader);

static operand_parser parse_choice, parse_prefixed, parse_implication;

/* It is finished once its last token has been taken. */
static struct formula_syntax *begin(struct formula_parser *reader, enum formula_kind kind,
                                    struct span first) {
  return NEW(reader->parser->compiler, struct formula_syntax, .kind = kind, .span = first);
}

static struct formula_syntax *finish(struct formula_parser *reader,
                                     struct formula_syntax *formula) {
  formula->span = span_since(reader->parser, formula->span);
  return formula;
}

static struct formula_syntax *take_keyword(struct formula_parser *reader, enum formula_kind kind) {
  return begin(reader, kind, vd__advance(reader->parser).span);
}

static const struct formula_syntax *parse_nested(struct formula_parser *reader,
                                                 operand_parser *parse) {
  vd__descend(reader->parser->compiler, reader->parser->token.span);
  const struct formula_syntax *formula = parse(reader);
  ascend(reader->parser->compiler);
  return formula;
}

static void refuse_sequence(struct formula_parser *reader, const struct formula_syntax *operand) {
  if (!is_regular(operand->kind))
    return;
  if (!reader->reading->prefers_sequences)
    vd__reject(reader->parser->compiler, operand->span,
               "only single actions can stand here, and this is a sequence of them");
  reader->reading->is_impossible = true;
}

static const struct formula_syntax *parse_chain(struct formula_parser *reader, const char *spelling,
                                                enum formula_kind kind, operand_parser *parse) {
  const struct formula_syntax *left = parse(reader);
  while (vd__accept(reader->parser, spelling)) {
    struct formula_syntax *both = begin(reader, kind, left->span);
    both->left = left;
    both->right = parse(reader);
    if (!is_regular(kind)) {
      refuse_sequence(reader, both->left);
      refuse_sequence(reader, both->right);
    }
    left = finish(reader, both);
  }
  return left;
}

static const struct formula_syntax *parse_group(struct formula_parser *reader,
                                                operand_parser *parse) {
  struct formula_syntax *group = take_keyword(reader, FORMULA_TRUE);
  const struct span opening = group->span;
  *group = *parse_nested(reader, parse);
  vd__expect(reader->parser, ")");
  group->span = opening;
  return finish(reader, group);
}

static const struct formula_syntax *parse_negation(struct formula_parser *reader,
                                                   operand_parser *parse) {
  struct formula_syntax *negation = take_keyword(reader, FORMULA_NOT);
  negation->left = parse_nested(reader, parse);
  refuse_sequence(reader, negation->left);
  return finish(reader, negation);
}

/* Actions and their sequences. */

static const struct {
  const char *word;
  enum formula_kind kind;
} action_keywords[] = {
    {"true", FORMULA_TRUE}, {"false", FORMULA_FALSE}, {"tau", FORMULA_TAU}, {"nil", FORMULA_NIL}};

static enum formula_kind kind_of_action(struct token token) {
  for (size_t i = 0; i < COUNT_OF(action_keywords); i++)
    if (vd__token_is(token, action_keywords[i].word))
      return action_keywords[i].kind;
  return FORMULA_PATTERN;
}

/* Whether the word that was just taken is a target. */
static bool is_target(struct formula_parser *reader, struct name word) {
  struct parser *parser = reader->parser;
  if (!at(parser, ".") || !are_adjacent(word.span, parser->token.span))
    return false;
  const struct token next = peek(parser);
  if (next.kind != TOKEN_WORD || kind_of_action(next) != FORMULA_PATTERN ||
      !are_adjacent(parser->token.span, next.span))
    return false;
  if (reader->is_in_braces || is_named(word, "_"))
    return true;
  if (reader->reading->prefers_sequences || word.symbol->event || word.symbol->protocols.first)
    return false;
  return reader->reading->has_guessed = true;
}

static struct node *parse_name(struct parser *parser) {
  const struct name name = vd__expect_name(parser, "an action");
  return NEW(parser->compiler, struct node, .kind = NODE_NAME, .span = name.span, .name = name);
}

static const struct formula_syntax *parse_pattern(struct formula_parser *reader) {
  struct parser *parser = reader->parser;
  struct formula_syntax *pattern = begin(reader, FORMULA_PATTERN, parser->token.span);
  if (parser->token.kind == TOKEN_STRING) {
    pattern->node = NEW(parser->compiler, struct node, .kind = NODE_STRING, .span = pattern->span,
                        .literal = vd__advance(parser).literal);
    return pattern;
  }
  struct node *node = parse_name(parser);
  if (is_target(reader, node->name)) {
    pattern->target = node;
    vd__advance(parser);
    node = parse_name(parser);
  }
  if (vd__accept(parser, "(")) {
    node->kind = NODE_CALL;
    node->items = vd__parse_items(parser, ")");
  }
  pattern->node = node;
  return finish(reader, pattern);
}

static const struct formula_syntax *parse_action(struct formula_parser *reader) {
  if (at(reader->parser, "!"))
    return parse_negation(reader, parse_action);
  if (at(reader->parser, "("))
    return parse_group(reader, parse_choice);
  const enum formula_kind kind = kind_of_action(reader->parser->token);
  return kind == FORMULA_PATTERN ? parse_pattern(reader) : take_keyword(reader, kind);
}

static const struct formula_syntax *parse_common_actions(struct formula_parser *reader) {
  return parse_chain(reader, "&&", FORMULA_AND, parse_action);
}

static const struct formula_syntax *parse_repetition(struct formula_parser *reader) {
  struct parser *parser = reader->parser;
  const struct formula_syntax *left = parse_chain(reader, "||", FORMULA_OR, parse_common_actions);
  while (at(parser, "*") || at(parser, "+") || at(parser, "?")) {
    const enum formula_kind kind = at(parser, "*")   ? FORMULA_STAR
                                   : at(parser, "+") ? FORMULA_PLUS
                                                     : FORMULA_OPTION;
    struct formula_syntax *repetition = take_keyword(reader, kind);
    repetition->left = left;
    repetition->span = left->span;
    left = finish(reader, repetition);
  }
  return left;
}

static const struct formula_syntax *parse_sequence(struct formula_parser *reader) {
  return parse_chain(reader, ".", FORMULA_SEQUENCE, parse_repetition);
}

static const struct formula_syntax *parse_choice(struct formula_parser *reader) {
  return parse_chain(reader, "|", FORMULA_CHOICE, parse_sequence);
}

/* `{a}`, or NULL if that is not next. */
static const struct formula_syntax *parse_braces(struct formula_parser *reader) {
  if (!vd__accept(reader->parser, "{"))
    return NULL;
  reader->is_in_braces = true;
  const struct formula_syntax *action = parse_choice(reader);
  reader->is_in_braces = false;
  refuse_sequence(reader, action);
  vd__expect(reader->parser, "}");
  return action;
}

/* Formulas of states. */

static const struct formula_syntax *parse_modality(struct formula_parser *reader) {
  const bool is_box = at(reader->parser, "[");
  struct formula_syntax *modality = take_keyword(reader, FORMULA_MODALITY);
  modality->is_universal = is_box;
  modality->steps = parse_choice(reader);
  vd__expect(reader->parser, is_box ? "]" : ">");
  modality->left = parse_nested(reader, parse_prefixed);
  return finish(reader, modality);
}

/* From its keyword, or from the comma before a further variable, which makes an inner quantifier.
 */
static const struct formula_syntax *parse_quantifier(struct formula_parser *reader,
                                                     bool is_universal) {
  struct parser *parser = reader->parser;
  struct formula_syntax *quantifier = take_keyword(reader, FORMULA_QUANTIFIER);
  quantifier->is_universal = is_universal;
  quantifier->binder = vd__parse_binder(parser);
  vd__expect_in(parser);
  quantifier->node = vd__parse_expression(parser);
  vd__descend(parser->compiler, parser->token.span);
  if (at(parser, ",")) {
    quantifier->left = parse_quantifier(reader, is_universal);
  } else {
    vd__expect(parser, ":");
    quantifier->left = parse_implication(reader);
  }
  ascend(parser->compiler);
  return finish(reader, quantifier);
}

static const struct formula_syntax *parse_fixpoint(struct formula_parser *reader) {
  const bool is_greatest = at(reader->parser, "nu");
  struct formula_syntax *fixpoint = take_keyword(reader, FORMULA_FIXPOINT);
  fixpoint->is_universal = is_greatest;
  fixpoint->binder.name = vd__expect_name(reader->parser, "a variable's name");
  vd__expect(reader->parser, ":");
  fixpoint->left = parse_nested(reader, parse_implication);
  return finish(reader, fixpoint);
}

static struct formula_syntax *take_path_operator(struct formula_parser *reader,
                                                 enum formula_kind kind) {
  struct formula_syntax *formula = take_keyword(reader, kind);
  formula->is_universal = formula->span.source->bytes[formula->span.offset] == 'A';
  return formula;
}

static const struct formula_syntax *parse_until(struct formula_parser *reader) {
  struct formula_syntax *until = take_path_operator(reader, FORMULA_UNTIL);
  vd__expect(reader->parser, "[");
  until->left = parse_nested(reader, parse_implication);
  until->steps = parse_braces(reader);
  vd__expect(reader->parser, "U");
  until->last = parse_braces(reader);
  until->right = parse_nested(reader, parse_implication);
  vd__expect(reader->parser, "]");
  return finish(reader, until);
}

/* Only those starts of a formula that could never follow one. */
static bool is_at_operand(struct parser *parser) {
  static const char *const starts[] = {"true", "false", "<",  "[",  "(", "AF",
                                       "AG",   "AX",    "EF", "EG", "EX"};
  bool is_at = false;
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    is_at |= at(parser, starts[i]);
  return is_at;
}

/* AF, AG, AX, or the same with E. */
static const struct formula_syntax *parse_temporal(struct formula_parser *reader,
                                                   enum formula_kind kind) {
  struct formula_syntax *formula = take_path_operator(reader, kind);
  const struct formula_syntax *action = parse_braces(reader);
  *(kind == FORMULA_UNTIL ? &formula->last : &formula->steps) = action;
  if (!action || kind == FORMULA_NEXT)
    *(kind == FORMULA_UNTIL ? &formula->right : &formula->left) =
        parse_nested(reader, parse_prefixed);
  else if (is_at_operand(reader->parser))
    vd__reject(reader->parser->compiler, reader->parser->token.span,
               kind == FORMULA_UNTIL
                   ? "no formula follows these braces: for one that holds after the action, "
                     "write `A[true U {a} F]` or `E[true U {a} F]`"
                   : "no formula follows these braces: join one with `&&`");
  return finish(reader, formula);
}

static const struct formula_syntax *parse_condition(struct formula_parser *reader) {
  struct parser *parser = reader->parser;
  if (parser->token.kind == TOKEN_END || (parser->token.starts_line && at(parser, "property")) ||
      (parser->token.kind == TOKEN_PUNCTUATION && !at(parser, "(") && !at(parser, "-")))
    vd__reject_token(parser, "a formula");
  struct formula_syntax *condition = begin(reader, FORMULA_CONDITION, parser->token.span);
  condition->node = vd__parse_comparison(parser);
  return finish(reader, condition);
}

/* It may turn out to start a condition, as in `(a + b) % 2 == 0`. */
static NOINLINE const struct formula_syntax *parse_bracketed(struct formula_parser *reader) {
  static const char *const operators[] = {
      "==", "!=", "<", "<=", ">", ">=", "in", "+", "-", "*", "/", "%"};
  const struct token opening = reader->parser->token;
  const struct formula_syntax *group = parse_group(reader, parse_implication);
  for (size_t i = 0; i < COUNT_OF(operators); i++) {
    if (group->kind == FORMULA_CONDITION && at(reader->parser, operators[i])) {
      reader->parser->token = opening;
      return parse_condition(reader);
    }
  }
  return group;
}

static const struct formula_syntax *parse_prefixed(struct formula_parser *reader) {
  struct parser *parser = reader->parser;
  if (at(parser, "!"))
    return parse_negation(reader, parse_prefixed);
  if (at(parser, "("))
    return parse_bracketed(reader);
  if (at(parser, "<") || at(parser, "["))
    return parse_modality(reader);
  if (at(parser, "true") || at(parser, "false"))
    return take_keyword(reader, kind_of_action(parser->token));
  if (at(parser, "forall") || at(parser, "exists"))
    return parse_quantifier(reader, at(parser, "forall"));
  if ((at(parser, "mu") || at(parser, "nu")) && peek(parser).kind == TOKEN_WORD)
    return parse_fixpoint(reader);
  if ((at(parser, "A") || at(parser, "E")) && vd__token_is(peek(parser), "["))
    return parse_until(reader);
  if (at(parser, "AF") || at(parser, "EF"))
    return parse_temporal(reader, FORMULA_UNTIL);
  if (at(parser, "AG") || at(parser, "EG"))
    return parse_temporal(reader, FORMULA_GLOBALLY);
  if (at(parser, "AX") || at(parser, "EX"))
    return parse_temporal(reader, FORMULA_NEXT);
  return parse_condition(reader);
}

static const struct formula_syntax *parse_conjunction(struct formula_parser *reader) {
  return parse_chain(reader, "&&", FORMULA_AND, parse_prefixed);
}

/* To the lexer, `=>` is two tokens. */
static const struct formula_syntax *parse_implication(struct formula_parser *reader) {
  struct parser *parser = reader->parser;
  const struct formula_syntax *left = parse_chain(reader, "||", FORMULA_OR, parse_conjunction);
  if (at(parser, "->"))
    vd__reject(parser->compiler, parser->token.span, "an implication is written `=>`");
  if (!at(parser, "=") || !vd__token_is(peek(parser), ">"))
    return left;
  vd__advance(parser);
  vd__advance(parser);
  struct formula_syntax *implication = begin(reader, FORMULA_IMPLIES, left->span);
  implication->left = left;
  implication->right = parse_nested(reader, parse_implication);
  return finish(reader, implication);
}

const struct formula_syntax *vd__parse_formula(struct parser *parser,
                                               struct formula_reading *reading) {
  return parse_implication(&(struct formula_parser){parser, .reading = reading});
}

const struct property_syntax *vd__parse_property(struct parser *parser) {
  struct property_syntax *property = NEW(parser->compiler, struct property_syntax,
                                         .name = vd__expect_name(parser, "a property's name"));
  if (at(parser, "("))
    property->parameters = vd__parse_parameters(parser);
  if (vd__accept(parser, "of"))
    property->subject = vd__expect_name(parser, "the name of a network or a spec");
  vd__expect(parser, "=");
  property->start = *parser;
  vd__parse_formula(parser, &(struct formula_reading){0});
  return property;
}
