/* Finds the requests in what a Redis client sends: arrays of bulk strings, and inline commands.
 * The input may be split anywhere, and the time taken is linear in its size. */
#ifndef PARSER_H
#define PARSER_H

#include "buffer.h"

enum {
  MOST_WORDS = 1024,                  /* of a request, with the command's name */
  LONGEST_WORD = 1024 * 1024,         /* and so the longest key or value */
  LONGEST_REQUEST = 2 * LONGEST_WORD, /* as it is sent */
  LONGEST_INLINE_REQUEST = 64 * 1024, /* with its newline */
};

struct span {
  uint32_t offset;
  uint32_t size;
};

/* Has at least one word. It is valid until its parser is next used. */
struct request {
  const char *text;
  const struct span *words;
  size_t word_count;
};

static inline vd_bytes request_word(const struct request *request, size_t index) {
  return (vd_bytes){request->text + request->words[index].offset, request->words[index].size};
}

/* All zeroes is a new parser. */
struct parser {
  struct buffer input;
  size_t start;        /* of the current request, in `input` */
  size_t scanned;      /* how much of that request is never looked at again */
  size_t promised;     /* how many words its header announced, or 0 before that */
  struct buffer words; /* a span for each that has come, counted from `start` */
  const char *error;   /* the reply to give after PARSE_ERROR */
};

enum parse_result {
  PARSE_OK,
  PARSE_INCOMPLETE,
  PARSE_ERROR, /* is final, since nothing tells where the next request starts */
};

/* Copies more input, or fails with VD_ENOMEM. If each feed follows a PARSE_INCOMPLETE, the parser
 * holds no more than the longest request and one feed. */
int parser_feed(struct parser *parser, vd_bytes input);

enum parse_result parser_next(struct parser *parser, struct request *request);

void parser_free(struct parser *parser);

#endif
