/* The cursor over tokens that the parts of the recursive-descent parser share.
 *
 * A newline is no token. It ends a declaration or a statement where one can end, and is otherwise
 * a blank. Words and punctuation alike are asked for by their spelling. */
#ifndef MONITOR_LANG_PARSE_PARSER_H
#define MONITOR_LANG_PARSE_PARSER_H

#include "monitor/lang/parse/syntax.h"

/* The keywords that a word was tested for. If it leads to an error, one of them may be meant. */
struct attempts {
  struct span word; /* with no source if the token is no word */
  const char *keywords[24];
  size_t count;
};

struct parser {
  struct compiler *compiler;
  struct token token;                /* the next to be taken */
  struct span previous;              /* of the last taken */
  unsigned brackets;                 /* how many are open around the expression being parsed */
  bool calls_not;                    /* `not(` starts a call, and no negation */
  size_t doubtful_nots;              /* how often `not(` was taken for a negation */
  struct attempts attempts;          /* on `token` */
  struct attempts previous_attempts; /* on the last taken */
};

/* At the token after `previous`, as vd__lex takes that. */
struct parser vd__parser_after(struct compiler *compiler, struct span previous);

bool vd__token_is(struct token token, const char *spelling);

/* Whether the next token is spelled so. A keyword is noted among the attempts. */
bool vd__at(struct parser *parser, const char *spelling);
struct token vd__advance(struct parser *parser);
bool vd__accept(struct parser *parser, const char *spelling);
void vd__expect(struct parser *parser, const char *spelling);

/* `wanted` is a phrase for the error, such as "a field's name". */
struct name vd__expect_name(struct parser *parser, const char *wanted);
_Noreturn void vd__reject_token(struct parser *parser, const char *wanted);

/* The keyword that the word is near to, or NULL. */
const char *vd__nearest_keyword(struct compiler *compiler, const struct attempts *attempts);

/* Demands a newline, a `;`, or the end of the enclosing block. */
void vd__end_line(struct parser *parser);

/* Drives a loop over the lines of a block: skips `;`, and takes the `}` when it comes. */
bool vd__block_continues(struct parser *parser, struct span opening);

/* Drives a loop over a list, of which `count` items have been parsed. They are separated by commas,
 * newlines or `;`. Takes `closer` when it comes. */
bool vd__list_continues(struct parser *parser, size_t count, const char *closer);

static inline bool at(struct parser *parser, const char *spelling) {
  return vd__at(parser, spelling);
}

/* The token after the next. */
static inline struct token peek(const struct parser *parser) {
  return vd__lex(parser->compiler, parser->token.span);
}

static inline struct token token_after(const struct parser *parser, struct token token) {
  return vd__lex(parser->compiler, token.span);
}

static inline bool are_adjacent(struct span first, struct span second) {
  return second.offset == first.offset + first.length;
}

static inline struct span span_since(const struct parser *parser, struct span first) {
  return span_through(first, parser->previous);
}

static inline struct span open_block(struct parser *parser) {
  vd__expect(parser, "{");
  return parser->previous;
}

const struct node *vd__parse_expression(struct parser *parser);

/* An expression that no assignment can follow, so that `=` after it is a slip. */
const struct node *vd__parse_value(struct parser *parser);

/* An expression with no operator outside brackets. */
const struct node *vd__parse_operand(struct parser *parser);

struct binder vd__parse_binder(struct parser *parser);

/* The `in` after the binder of a `for` or a quantifier. */
void vd__expect_in(struct parser *parser);

/* An expression whose operators all bind tighter than a shift, so that `>` and `..` end it. */
const struct node *vd__parse_sum(struct parser *parser);

/* An expression whose operators all bind as tightly as `==`. */
const struct node *vd__parse_comparison(struct parser *parser);

/* The expressions up to `closer`, after the bracket that opened them. */
node_array vd__parse_items(struct parser *parser, const char *closer);

const struct type_syntax *vd__parse_type(struct parser *parser);

/* `(name: type, …)` */
field_syntax_array vd__parse_parameters(struct parser *parser);

/* Appends the statements between braces. */
void vd__parse_block(struct parser *parser, statement_syntax_array *block);

/* Each of these starts at its keyword, or at its arrow. */
const struct statement_syntax *vd__parse_definition(struct parser *parser);
const struct statement_syntax *vd__parse_check(struct parser *parser, enum failure_kind failure);
const struct statement_syntax *vd__parse_transition(struct parser *parser);

/* What follows a verb that has a message. */
void vd__parse_message_pattern(struct parser *parser, struct handler_syntax *handler);

/* What follows the pattern, whose first token is the handler's span so far. */
void vd__finish_handler(struct parser *parser, struct handler_syntax *handler);

/* After the word `function`. */
struct declaration *vd__parse_function(struct parser *parser);

/* Each of these starts after its keyword. */
const struct spec_syntax *vd__parse_spec(struct parser *parser);
const struct spec_syntax *vd__parse_abstraction(struct parser *parser);
const struct map_syntax *vd__parse_map(struct parser *parser);
const struct network_syntax *vd__parse_network(struct parser *parser);
const struct property_syntax *vd__parse_property(struct parser *parser);

#endif
