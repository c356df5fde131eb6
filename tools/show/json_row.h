/* A JSON object that is only to be written, for those of which a trace has millions. jansson would
 * hash each key, and escape each name, again for every one. */
#ifndef TOOLS_SHOW_JSON_ROW_H
#define TOOLS_SHOW_JSON_ROW_H

#include <stdint.h>

#include "tools/view/json.h"

struct json_cell {
  const char *key; /* static, and with nothing to escape */
  enum { CELL_INTEGER, CELL_VALUE, CELL_REPEATED, CELL_ROW } kind;
  union {
    int64_t integer;
    json_t *value;
    const struct json_row *row;
  };
};

/* It is empty if its count is 0. No key may be added twice. */
struct json_row {
  size_t count;
  struct json_cell cells[16];
};

/* What jansson made of the values that were repeated lately. All zeroes is an empty one. */
struct json_memo {
  struct json_memo_entry {
    json_t *value; /* is held, so that no other gets its address */
    struct text text;
  } entries[4096];
};

/* These two take over the value, which is NULL if memory ran out. The second is for a string that
 * many rows share, and that never changes. */
void json_row_add(struct json_row *row, const char *key, json_t *value);
void json_row_add_repeated(struct json_row *row, const char *key, json_t *value);

void json_row_add_integer(struct json_row *row, const char *key, int64_t integer);

/* The inner row stays its owner's, to clear, and must last until the outer one is written. */
void json_row_add_row(struct json_row *row, const char *key, const struct json_row *inner);

/* Each appends compact JSON as jansson's `flags` say, and is false if memory ran out. */
bool json_dump_text(const json_t *value, size_t flags, struct text *output);
bool json_row_dump(const struct json_row *row, size_t flags, struct json_memo *memo,
                   struct text *output);

void json_row_clear(struct json_row *row);
void json_memo_free(struct json_memo *memo);

#endif
