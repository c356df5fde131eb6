/* Splits .vd or Rebeca text into tokens. No word is reserved, so keywords are the parser's
 * business. */
#ifndef MONITOR_LANG_PARSE_LEXER_H
#define MONITOR_LANG_PARSE_LEXER_H

#include "monitor/lang/compiler.h"

enum token_kind {
  TOKEN_END,
  TOKEN_WORD,
  TOKEN_PUNCTUATION,
  TOKEN_INTEGER,
  TOKEN_FLOAT,
  TOKEN_DURATION,
  TOKEN_STRING,
  TOKEN_CHARACTER,
};

union literal {
  uint64_t magnitude; /* of an integer, or of a duration in nanoseconds; at most 2^63 */
  double real;
  vd_bytes string; /* terminated, with its escapes replaced */
};

struct token {
  enum token_kind kind;
  struct span span;
  bool starts_line;
  union literal literal;
};

/* The token after `previous`. The first follows an empty span at the start of line 1. */
struct token vd__lex(struct compiler *compiler, struct span previous);

/* The length of a unit such as `ms`, or 0 if the word is none. */
vd_duration vd__time_unit(const char *word, size_t length);

/* The end of an error about a word that is no unit: a suggestion, or "". */
const char *vd__suggest_time_unit(struct compiler *compiler, const char *word, size_t length);

#endif
