/* The cursor over tokens that the parts of the parser share. */
#include "monitor/lang/parse/parser.h"

#include <string.h>

#include "monitor/lang/suggest.h"

bool vd__token_is(struct token token, const char *spelling) {
  const char *text = token.span.source->bytes + token.span.offset;
  return text[0] == spelling[0] && strncmp(text, spelling, token.span.length) == 0 &&
         spelling[token.span.length] == '\0';
}

bool vd__at(struct parser *parser, const char *spelling) {
  struct attempts *attempts = &parser->attempts;
  const bool is_keyword = spelling[0] >= 'a' && spelling[0] <= 'z';
  if (is_keyword && attempts->count < COUNT_OF(attempts->keywords))
    attempts->keywords[attempts->count++] = spelling;
  return vd__token_is(parser->token, spelling);
}

struct token vd__advance(struct parser *parser) {
  const struct token taken = parser->token;
  parser->previous = taken.span;
  parser->token = peek(parser);
  parser->previous_attempts = parser->attempts;
  parser->attempts.word = parser->token.kind == TOKEN_WORD ? parser->token.span : (struct span){0};
  parser->attempts.count = 0;
  return taken;
}

struct parser vd__parser_after(struct compiler *compiler, struct span previous) {
  struct parser parser = {.compiler = compiler, .token.span = previous};
  vd__advance(&parser);
  return parser;
}

bool vd__accept(struct parser *parser, const char *spelling) {
  if (!at(parser, spelling))
    return false;
  vd__advance(parser);
  return true;
}

const char *vd__nearest_keyword(struct compiler *compiler, const struct attempts *attempts) {
  const struct span span = attempts->word;
  if (!span.source)
    return NULL;
  struct suggestion suggestion =
      vd__suggestion_for(vd__intern(compiler, span.source->bytes + span.offset, span.length)->text);
  for (size_t i = 0; i < attempts->count; i++) {
    if (strcmp(attempts->keywords[i], suggestion.word) == 0)
      return NULL;
    vd__consider(&suggestion, attempts->keywords[i]);
  }
  return suggestion.best;
}

/* A misspelt keyword often passes for a name, and then the word after it is the surprise. */
static const char *suggest_keyword(struct parser *parser) {
  struct compiler *compiler = parser->compiler;
  const struct span before = parser->previous;
  const char *keyword = vd__nearest_keyword(compiler, &parser->attempts);
  if (keyword)
    return vd__did_you_mean(compiler, &(struct suggestion){.best = keyword});
  if (parser->token.kind == TOKEN_WORD &&
      (keyword = vd__nearest_keyword(compiler, &parser->previous_attempts)))
    vd__text_printf(&compiler->scratch, ": did you mean `%s` in place of `%.*s`?", keyword,
                    (int)before.length, before.source->bytes + before.offset);
  return vd__keep_scratch(compiler);
}

void vd__reject_token(struct parser *parser, const char *wanted) {
  const struct span span = parser->token.span;
  if (parser->token.kind == TOKEN_END)
    vd__reject(parser->compiler, parser->previous, "expected %s, but the file ends here", wanted);
  if (parser->token.kind == TOKEN_STRING)
    vd__reject(parser->compiler, span, "expected %s, but found a string", wanted);
  const char *suggestion = suggest_keyword(parser);
  /* Rebeca's single quotes may hold a control character. */
  vd__text_escape(&parser->compiler->scratch, span.source->bytes + span.offset,
                  MIN(span.length, LIMIT_NAME_LENGTH));
  vd__reject(parser->compiler, span, "expected %s, but found `%s`%s", wanted,
             vd__keep_scratch(parser->compiler), suggestion);
}

void vd__expect(struct parser *parser, const char *spelling) {
  if (vd__accept(parser, spelling))
    return;
  vd__text_printf(&parser->compiler->scratch, "`%s`", spelling);
  vd__reject_token(parser, vd__keep_scratch(parser->compiler));
}

struct name vd__expect_name(struct parser *parser, const char *wanted) {
  if (parser->token.kind != TOKEN_WORD)
    vd__reject_token(parser, wanted);
  const struct span span = vd__advance(parser).span;
  const char *text = span.source->bytes + span.offset;
  return (struct name){vd__intern(parser->compiler, text, span.length), span};
}

void vd__end_line(struct parser *parser) {
  const bool has_ended = parser->token.starts_line || parser->token.kind == TOKEN_END ||
                         at(parser, ";") || at(parser, "}") ||
                         parser->previous.source->bytes[parser->previous.offset] == '}';
  if (!has_ended)
    vd__reject_token(parser, "a new line or `;`");
}

bool vd__block_continues(struct parser *parser, struct span opening) {
  while (vd__accept(parser, ";"))
    continue;
  if (parser->token.kind == TOKEN_END)
    vd__reject(parser->compiler, opening, "this `{` is never closed");
  return !vd__accept(parser, "}");
}

bool vd__list_continues(struct parser *parser, size_t count, const char *closer) {
  const bool is_separated =
      count == 0 || vd__accept(parser, ",") || vd__accept(parser, ";") || parser->token.starts_line;
  if (vd__accept(parser, closer))
    return false;
  if (!is_separated) {
    vd__text_printf(&parser->compiler->scratch, "`,` or `%s`", closer);
    vd__reject_token(parser, vd__keep_scratch(parser->compiler));
  }
  return true;
}
