/* Making values, and writing them in the Redis protocol. */
#include "value.h"

#include "number.h"

/* What a reply can take besides its text: a mark, two numbers and two line ends. */
enum { MOST_FRAMING = 1 + 2 * (LONGEST_NUMBER + 2) };

Value string_value(vd_bytes text) {
  int64_t number;
  if (number_parse(text, &number))
    return (Value){.kind = Kind_Numeral, .number = number};
  return (Value){.kind = Kind_Text, .text = text};
}

/* These write into room that is reserved, and return the new end. */

static char *put_text(char *at, vd_bytes text) {
  if (text.size > 0)
    memcpy(at, text.data, text.size);
  at += text.size;
  *at++ = '\r';
  *at++ = '\n';
  return at;
}

static char *put_line(char *at, char mark, vd_bytes text) {
  *at++ = mark;
  return put_text(at, text);
}

static char *put_bulk(char *at, vd_bytes text) {
  char room[LONGEST_NUMBER];
  return put_text(put_line(at, '$', number_spell((int64_t)text.size, room)), text);
}

static char *put_value(char *at, Value value) {
  char room[LONGEST_NUMBER];
  switch (value.kind) {
  case Kind_Text:
    return put_bulk(at, value.text);
  case Kind_Numeral:
    return put_bulk(at, number_spell(value.number, room));
  case Kind_Integer:
    return put_line(at, ':', number_spell(value.number, room));
  case Kind_Status:
    return put_line(at, '+', value.text);
  case Kind_Error:
    return put_line(at, '-', value.text);
  case Kind_Nil:
    break;
  }
  return put_line(at, '$', number_spell(-1, room));
}

int value_encode(Value value, struct buffer *out) {
  const int error = buffer_reserve(out, value.text.size + MOST_FRAMING);
  if (!error)
    out->size = (size_t)(put_value(out->data + out->size, value) - out->data);
  return error;
}
