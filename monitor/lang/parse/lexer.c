/* Splits .vd or Rebeca text into tokens. Nothing here depends on the locale. */
#include "monitor/lang/parse/lexer.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "monitor/lang/suggest.h"

#define LARGEST_MAGNITUDE (UINT64_C(1) << 63)

struct lexer {
  struct compiler *compiler;
  const struct source *source; /* holds no NUL but its terminator */
  const char *start;           /* of the token */
  const char *at;
  uint32_t line;
};

static struct span scanned(const struct lexer *lexer) {
  return (struct span){.source = lexer->source,
                       .offset = (uint32_t)(lexer->start - lexer->source->bytes),
                       .length = (uint32_t)(lexer->at - lexer->start),
                       .line = lexer->line};
}

static bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

static bool is_word_part(char byte) {
  return is_digit(byte) || byte == '_' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* 16 or more if it is no digit. */
static unsigned digit_value(char byte) {
  if (is_digit(byte))
    return (unsigned)(byte - '0');
  return is_word_part(byte) ? (unsigned)((byte | 0x20) - 'a' + 10) : 16;
}

static bool skip(struct lexer *lexer, const char *text) {
  if (*lexer->at != *text || strncmp(lexer->at, text, strlen(text)) != 0)
    return false;
  lexer->at += strlen(text);
  return true;
}

static void skip_while(struct lexer *lexer, bool (*is_wanted)(char)) {
  while (is_wanted(*lexer->at))
    lexer->at++;
}

static void skip_block_comment(struct lexer *lexer) {
  const struct span opening = scanned(lexer);
  for (; !skip(lexer, "*/"); lexer->at++) {
    if (*lexer->at == '\0')
      vd__reject(lexer->compiler, opening, "this comment is never closed");
    lexer->line += *lexer->at == '\n';
  }
}

static void skip_blanks(struct lexer *lexer) {
  for (;;) {
    lexer->at += strspn(lexer->at, " \t\r\f");
    lexer->start = lexer->at;
    if (skip(lexer, "\n"))
      lexer->line++;
    else if (skip(lexer, "//"))
      lexer->at += strcspn(lexer->at, "\n");
    else if (skip(lexer, "/*"))
      skip_block_comment(lexer);
    else
      return;
  }
}

static uint64_t scan_digits(struct lexer *lexer, unsigned base, bool *overflows) {
  uint64_t value = 0;
  for (unsigned digit; (digit = digit_value(*lexer->at)) < base; lexer->at++) {
    *overflows |= value > (LARGEST_MAGNITUDE - digit) / base;
    value = value * base + digit;
    const size_t gap = lexer->compiler->dialect == DIALECT_JAVA ? strspn(lexer->at + 1, "_") : 0;
    lexer->at += digit_value(lexer->at[1 + gap]) < base ? gap : 0;
  }
  return value;
}

static bool at_fraction_or_exponent(const char *at) {
  if ((at[0] | 0x20) == 'e')
    return is_digit(at[at[1] == '+' || at[1] == '-' ? 2 : 1]);
  return at[0] == '.' && is_digit(at[1]);
}

static double scan_float(struct lexer *lexer) {
  const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  if (!plain)
    vd__reject_out_of_memory(lexer->compiler);
  char *end;
  const double value = strtod_l(lexer->start, &end, plain);
  freelocale(plain);
  lexer->at = end;
  return value;
}

static const struct {
  const char *name;
  vd_duration length;
} units[] = {
    {"ns", 1},
    {"us", VD_MICROSECONDS(1)},
    {"ms", VD_MILLISECONDS(1)},
    {"s", VD_SECONDS(1)},
    {"min", VD_SECONDS(60)},
    {"m", VD_SECONDS(60)},
    {"h", VD_SECONDS(3600)},
};

vd_duration vd__time_unit(const char *word, size_t length) {
  for (size_t i = 0; i < COUNT_OF(units); i++)
    if (strlen(units[i].name) == length && memcmp(word, units[i].name, length) == 0)
      return units[i].length;
  return 0;
}

const char *vd__suggest_time_unit(struct compiler *compiler, const char *word, size_t length) {
  struct suggestion suggestion = vd__suggestion_for(vd__intern(compiler, word, length)->text);
  for (size_t i = 0; i < COUNT_OF(units); i++)
    vd__consider(&suggestion, units[i].name);
  return vd__did_you_mean(compiler, &suggestion);
}

static uint64_t scan_unit(struct lexer *lexer) {
  const char *word = lexer->at;
  skip_while(lexer, is_word_part);
  const vd_duration unit = vd__time_unit(word, (size_t)(lexer->at - word));
  if (unit == 0)
    vd__reject(lexer->compiler, scanned(lexer),
               "this is neither a number nor a duration in ns, us, ms, s, min or h%s",
               vd__suggest_time_unit(lexer->compiler, word, (size_t)(lexer->at - word)));
  return (uint64_t)unit;
}

static bool scale_to_duration(struct token *token, uint64_t unit) {
  const long double count =
      token->kind == TOKEN_FLOAT ? token->literal.real : (long double)token->literal.magnitude;
  const long double nanoseconds = roundl(count * (long double)unit);
  if (nanoseconds >= (long double)LARGEST_MAGNITUDE)
    return false;
  token->kind = TOKEN_DURATION;
  token->literal.magnitude = (uint64_t)nanoseconds;
  return true;
}

/* After a dot a number is a position, so that `t.0.1` holds no float. */
static void scan_number(struct lexer *lexer, struct token *token, bool follows_dot) {
  const bool is_hexadecimal =
      lexer->at[0] == '0' && (lexer->at[1] | 0x20) == 'x' && digit_value(lexer->at[2]) < 16;
  bool overflows = false;
  lexer->at += is_hexadecimal ? 2 : 0;
  token->kind = TOKEN_INTEGER;
  token->literal.magnitude = scan_digits(lexer, is_hexadecimal ? 16 : 10, &overflows);
  if (!is_hexadecimal && !follows_dot && at_fraction_or_exponent(lexer->at)) {
    token->kind = TOKEN_FLOAT;
    token->literal.real = scan_float(lexer);
    overflows = isinf(token->literal.real);
  } else if (lexer->start[0] == '0' && is_digit(lexer->start[1])) {
    vd__reject(lexer->compiler, scanned(lexer), "a number cannot start with 0: there is no octal");
  }
  if (is_word_part(*lexer->at))
    overflows |= !scale_to_duration(token, scan_unit(lexer));
  if (overflows)
    vd__reject(lexer->compiler, scanned(lexer), "this number is too large");
}

static void scan_java_number(struct lexer *lexer, struct token *token) {
  const char prefix = (char)(lexer->at[0] == '0' ? lexer->at[1] | 0x20 : 0);
  const char *end = lexer->at + strspn(lexer->at, "0123456789");
  bool overflows = false;
  if (*end == '.' || at_fraction_or_exponent(end) || (*end && strchr("fFdD", *end))) {
    *token = (struct token){TOKEN_FLOAT, .literal.real = scan_float(lexer)};
    lexer->at += *lexer->at && strchr("fFdD", *lexer->at);
  } else {
    const unsigned base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : is_digit(prefix) ? 8 : 10;
    lexer->at += (base == 16 || base == 2) && digit_value(lexer->at[2]) < base ? 2 : 0;
    *token =
        (struct token){TOKEN_INTEGER, .literal.magnitude = scan_digits(lexer, base, &overflows)};
  }
  const bool is_malformed = is_word_part(*lexer->at);
  skip_while(lexer, is_word_part);
  if (is_malformed || overflows)
    vd__reject(lexer->compiler, scanned(lexer), "this number is %s",
               overflows ? "too large" : "malformed");
}

/* What the escape stands for, just after its backslash. */
static char scan_escape(struct lexer *lexer) {
  static const char letters[] = "nrt0\\\"'";
  static const char meanings[] = "\n\r\t\0\\\"'";
  const char *at = lexer->at;
  if (at[0] == 'x' && digit_value(at[1]) < 16 && digit_value(at[2]) < 16) {
    lexer->at += 3;
    return (char)(digit_value(at[1]) << 4 | digit_value(at[2]));
  }
  const char *letter = at[0] != '\0' ? strchr(letters, at[0]) : NULL;
  if (!letter) {
    lexer->start = at - 1;
    vd__reject(lexer->compiler, scanned(lexer),
               "unknown escape: use \\n, \\r, \\t, \\0, \\\\, \\\" or \\xNN");
  }
  lexer->at++;
  return meanings[letter - letters];
}

static vd_bytes scan_string(struct lexer *lexer) {
  struct text *contents = &lexer->compiler->scratch;
  while (!skip(lexer, "\"")) {
    if (*lexer->at == '\0' || *lexer->at == '\n')
      vd__reject(lexer->compiler, scanned(lexer), "this string is not closed on its line");
    char byte = *lexer->at++;
    if (byte == '\\')
      byte = scan_escape(lexer);
    vd__text_append(contents, &byte, 1);
  }
  const size_t size = contents->length;
  return (vd_bytes){vd__keep_scratch(lexer->compiler), size};
}

/* The same for a Java character, which can be wider than a byte. */
static uint64_t scan_java_escape(struct lexer *lexer) {
  if (skip(lexer, "b") || skip(lexer, "f"))
    return lexer->at[-1] == 'b' ? '\b' : '\f';
  const bool is_unicode = *lexer->at == 'u' && strspn(lexer->at + 1, "0123456789abcdefABCDEF") == 4;
  const size_t octal_digits = strspn(lexer->at, "01234567");
  if (!is_unicode && (octal_digits == 0 || octal_digits > 3))
    return (unsigned char)scan_escape(lexer);
  bool overflows = false;
  lexer->at += is_unicode;
  return scan_digits(lexer, is_unicode ? 16 : 8, &overflows) & UINT16_MAX;
}

/* After its opening quote. */
static uint64_t scan_character(struct lexer *lexer) {
  uint64_t code = (unsigned char)*lexer->at;
  lexer->at += code != 0;
  if (code == '\\')
    code = scan_java_escape(lexer);
  if (lexer->at[-1] == '\n' || !skip(lexer, "'"))
    vd__reject(lexer->compiler, scanned(lexer), "single quotes hold one ASCII character");
  return code;
}

/* Some characters come from other languages. Some that come with pasted text cannot be seen, or
 * pass for others. */
static _Noreturn void reject_character(struct lexer *lexer) {
  static const struct {
    const char *character;
    const char *advice;
  } lookalikes[] = {
      {"#", "unexpected character `#`: a comment starts with `//`"},
      {"'", "unexpected character `'`: a string goes between `\"`"},
      {"\u00A0", "this is a no-break space: use a plain space"},
      {"\u200B", "this is a zero-width space: delete it"},
      {"\uFEFF", "this is a byte order mark, which can only start a file: delete it"},
      {"\u201C", "this is a curly quote: use `\"`"},
      {"\u201D", "this is a curly quote: use `\"`"},
      {"\u2013", "this is an en dash: use `-`"},
      {"\u2212", "this is a typographic minus sign: use `-`"},
  };
  for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
    if (skip(lexer, lookalikes[i].character))
      vd__reject(lexer->compiler, scanned(lexer), "%s", lookalikes[i].advice);
  do
    lexer->at++;
  while ((*lexer->at & 0xC0) == 0x80 && lexer->at - lexer->start < 4);
  vd__text_escape(&lexer->compiler->scratch, lexer->start, scanned(lexer).length);
  vd__reject(lexer->compiler, scanned(lexer), "unexpected character `%s`",
             vd__keep_scratch(lexer->compiler));
}

static void scan_punctuation(struct lexer *lexer) {
  static const char *const compounds[] = {
      "<<=", ">>=", "->", "..", "==", "!=", "<=", ">=", "&&", "||",
      "<<",  ">>",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
  static const char *const java_only[] = {">>>=", ">>>", "++", "--", "@"};
  for (size_t i = 0; lexer->compiler->dialect == DIALECT_JAVA && i < COUNT_OF(java_only); i++)
    if (skip(lexer, java_only[i]))
      return;
  for (size_t i = 0; i < COUNT_OF(compounds); i++)
    if (skip(lexer, compounds[i]))
      return;
  if (!strchr("(){}[]<>,;:.=+-*/%&|^~!?", *lexer->at))
    reject_character(lexer);
  lexer->at++;
}

struct token vd__lex(struct compiler *compiler, struct span previous) {
  const char *before = previous.source->bytes + previous.offset;
  struct lexer lexer = {.compiler = compiler,
                        .source = previous.source,
                        .at = before + previous.length,
                        .line = previous.line};
  skip_blanks(&lexer);
  struct token token = {.starts_line = lexer.line != previous.line};
  const bool is_java = compiler->dialect == DIALECT_JAVA;
  if (is_java && is_digit(lexer.at[*lexer.at == '.'])) {
    scan_java_number(&lexer, &token);
  } else if (is_java && skip(&lexer, "'")) {
    token = (struct token){TOKEN_CHARACTER, .literal.magnitude = scan_character(&lexer)};
  } else if (is_digit(*lexer.at)) {
    scan_number(&lexer, &token, previous.length == 1 && *before == '.');
  } else if (is_word_part(*lexer.at)) {
    token.kind = TOKEN_WORD;
    skip_while(&lexer, is_word_part);
    if (scanned(&lexer).length > LIMIT_NAME_LENGTH)
      vd__reject(compiler, scanned(&lexer), "a name has at most %d characters", LIMIT_NAME_LENGTH);
  } else if (skip(&lexer, "\"")) {
    token.kind = TOKEN_STRING;
    token.literal.string = scan_string(&lexer);
  } else if (*lexer.at != '\0') {
    token.kind = TOKEN_PUNCTUATION;
    scan_punctuation(&lexer);
  }
  token.span = scanned(&lexer);
  return token;
}
