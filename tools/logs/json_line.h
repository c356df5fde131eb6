/* Parses one line of JSON Lines through jansson, and points errors into it. */
#ifndef TOOLS_LOGS_JSON_LINE_H
#define TOOLS_LOGS_JSON_LINE_H

#include <jansson.h>

#include "tools/logs/batch.h"

struct json_line {
  struct batch *batch;
  struct extent line;
  json_t *object;
  bool is_mended; /* so some of its values may be stand-ins */
};

static inline bool is_blank_or_comment(struct extent line) {
  const char *first = *line.start == '{' ? line.start : line.start + strspn(line.start, " \t");
  return first == line.end || *first == '#' || strncmp(first, "//", 2) == 0;
}

/* Sets `object`, which the caller releases. False, with an error in the batch, unless the line is
 * one JSON object. */
bool json_line_parse(struct json_line *line);

/* What a value of a mended line stands in for: a number that jansson cannot hold, as it is written,
 * or "" for a string with half a surrogate pair. NULL if it is no stand-in. */
const char *json_line_unmend(const json_t *value);

/* Whether `object`, which is part of the line, was written with `key` more than once. */
bool json_line_repeats(const struct json_line *line, json_t *object, const char *key);

/* Ends the batch with an error that points at the value of a key of the line's own object, or at
 * the line for NULL. Frees the message, and returns false. */
bool json_line_fail(const struct json_line *line, const char *key, struct text *message);

#endif
