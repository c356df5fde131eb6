/* Finds the requests in what a Redis client sends. Only a header line, which is short, is ever
 * scanned twice, and an unfinished request moves to the front of the buffer at most once. */
#include "parser.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "number.h"

#define PROTOCOL_ERROR "ERR Protocol error: "

enum { LONGEST_HEADER = LONGEST_NUMBER + sizeof "$\r\n" - 1 };

static char *text_of(const struct parser *parser) {
  return parser->input.data + parser->start;
}

static size_t available(const struct parser *parser) {
  return parser->input.size - parser->start;
}

static size_t word_count(const struct parser *parser) {
  return parser->words.size / sizeof(struct span);
}

static enum parse_result refuse(struct parser *parser, const char *error) {
  parser->error = error;
  return PARSE_ERROR;
}

static enum parse_result add_word(struct parser *parser, size_t offset, size_t size) {
  const struct span word = {(uint32_t)offset, (uint32_t)size};
  if (word_count(parser) == MOST_WORDS)
    return refuse(parser, PROTOCOL_ERROR "too many arguments");
  if (buffer_append(&parser->words, (vd_bytes){&word, sizeof word}) < 0)
    return refuse(parser, "OOM out of memory");
  return PARSE_OK;
}

/* Reads the next line, such as "$5\r\n", and says where it ends. */
static enum parse_result read_header(struct parser *parser, char mark, int64_t *number,
                                     size_t *end) {
  const char *line = text_of(parser) + parser->scanned;
  const size_t size = available(parser) - parser->scanned;
  if (size > 0 && line[0] != mark)
    return refuse(parser, PROTOCOL_ERROR "expected '$'");
  for (size_t i = 1; i < LONGEST_HEADER; i++) {
    if (i >= size)
      return PARSE_INCOMPLETE;
    if (line[i] != '\n')
      continue;
    *end = parser->scanned + i + 1;
    if (line[i - 1] == '\r' && number_parse((vd_bytes){line + 1, i - 2}, number))
      return PARSE_OK;
    break;
  }
  return refuse(parser, PROTOCOL_ERROR "invalid length");
}

static enum parse_result read_bulk(struct parser *parser) {
  int64_t size;
  size_t offset;
  const enum parse_result result = read_header(parser, '$', &size, &offset);
  if (result != PARSE_OK)
    return result;
  if (size < 0 || size > LONGEST_WORD)
    return refuse(parser, PROTOCOL_ERROR "invalid bulk length");
  const size_t end = offset + (size_t)size + 2;
  if (end > LONGEST_REQUEST)
    return refuse(parser, PROTOCOL_ERROR "the request is too long");
  if (end > available(parser))
    return PARSE_INCOMPLETE;
  if (memcmp(text_of(parser) + end - 2, "\r\n", 2) != 0)
    return refuse(parser, PROTOCOL_ERROR "expected CRLF after a bulk string");
  parser->scanned = end;
  return add_word(parser, offset, (size_t)size);
}

static enum parse_result read_array(struct parser *parser) {
  enum parse_result result = PARSE_OK;
  if (parser->promised == 0) {
    int64_t count;
    result = read_header(parser, '*', &count, &parser->scanned);
    if (result != PARSE_OK)
      return result;
    if (count > MOST_WORDS)
      return refuse(parser, PROTOCOL_ERROR "too many arguments");
    parser->promised = count < 0 ? 0 : (size_t)count;
  }
  while (result == PARSE_OK && word_count(parser) < parser->promised)
    result = read_bulk(parser);
  return result;
}

/* The functions on inline text may look ahead, since a newline ends it. */

static bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* Takes what follows a backslash between double quotes. */
static char take_escape(char **at) {
  const char *escape = (*at)++;
  if (*escape == 'x' && isxdigit((unsigned char)escape[1]) && isxdigit((unsigned char)escape[2])) {
    *at += 2;
    return (char)strtol((char[]){escape[1], escape[2], 0}, NULL, 16);
  }
  static const char letters[] = {'a', 'b', 'n', 'r', 't'};
  const char *letter = memchr(letters, *escape, sizeof letters);
  return *(letter ? &"\a\b\n\r\t"[letter - letters] : escape);
}

/* Takes a word and removes its quotes in place. Returns its new end, or NULL if it is malformed. */
static char *take_word(char **at) {
  char *end = *at;
  while (!is_blank(**at) && **at != '"' && **at != '\'')
    end = ++*at;
  if (is_blank(**at))
    return end;
  const char quote = *(*at)++;
  while (**at != quote && **at != '\n') {
    char c = *(*at)++;
    if (c == '\\' && (quote == '"' ? **at != '\n' : **at == '\''))
      c = take_escape(at);
    *end++ = c;
  }
  return **at == quote && is_blank(*++*at) ? end : NULL;
}

static enum parse_result split_line(struct parser *parser) {
  char *line = text_of(parser);
  enum parse_result result = PARSE_OK;
  for (char *at = line; result == PARSE_OK && *at != '\n';) {
    if (is_blank(*at)) {
      at++;
      continue;
    }
    const char *word = at;
    const char *end = take_word(&at);
    result = end ? add_word(parser, (size_t)(word - line), (size_t)(end - word))
                 : refuse(parser, PROTOCOL_ERROR "unbalanced quotes");
  }
  return result;
}

static enum parse_result read_inline(struct parser *parser) {
  const bool is_at_limit = available(parser) >= LONGEST_INLINE_REQUEST;
  const size_t size = is_at_limit ? LONGEST_INLINE_REQUEST : available(parser);
  const char *newline = memchr(text_of(parser) + parser->scanned, '\n', size - parser->scanned);
  parser->scanned = newline ? (size_t)(newline + 1 - text_of(parser)) : size;
  if (newline)
    return split_line(parser);
  return is_at_limit ? refuse(parser, PROTOCOL_ERROR "the request is too long") : PARSE_INCOMPLETE;
}

enum parse_result parser_next(struct parser *parser, struct request *request) {
  if (parser->error)
    return PARSE_ERROR;
  while (available(parser) > 0) {
    const enum parse_result result =
        *text_of(parser) == '*' ? read_array(parser) : read_inline(parser);
    if (result != PARSE_OK)
      return result;
    *request = (struct request){text_of(parser), (void *)parser->words.data, word_count(parser)};
    parser->start += parser->scanned;
    parser->scanned = parser->promised = parser->words.size = 0;
    /* An empty line or array is no request, and gets no reply. */
    if (request->word_count > 0)
      return PARSE_OK;
  }
  parser->start = 0;
  buffer_clear(&parser->input);
  return PARSE_INCOMPLETE;
}

int parser_feed(struct parser *parser, vd_bytes input) {
  if (parser->start > 0) {
    memmove(parser->input.data, text_of(parser), available(parser));
    parser->input.size -= parser->start;
    parser->start = 0;
  }
  return buffer_append(&parser->input, input);
}

void parser_free(struct parser *parser) {
  buffer_free(&parser->input);
  buffer_free(&parser->words);
}
