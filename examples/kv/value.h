/* Making values, and writing them in the Redis protocol. A value borrows its text. */
#ifndef VALUE_H
#define VALUE_H

#include <string.h>

#include "buffer.h"
#include "kv.vd.h"

static inline Value integer_value(int64_t number) {
  return (Value){.kind = Kind_Integer, .number = number};
}

/* The text of these two is one line. That of an error starts with a code, such as "ERR". */

static inline Value status_value(const char *text) {
  return (Value){.kind = Kind_Status, .text = {text, strlen(text)}};
}

static inline Value error_value(const char *text) {
  return (Value){.kind = Kind_Error, .text = {text, strlen(text)}};
}

/* A Numeral if `text` spells a number, and otherwise Text. */
Value string_value(vd_bytes text);

/* Appends `value` to `out`, or fails with VD_ENOMEM. */
int value_encode(Value value, struct buffer *out);

#endif
