/* Turns events into JSON without loss, in forms that survive tools whose numbers are doubles. */
#ifndef TOOLS_SHOW_TO_JSON_H
#define TOOLS_SHOW_TO_JSON_H

#include "tools/show/json_row.h"
#include "tools/show/view.h"

/* An actor that was written lately. `json` is a reference to it, and owns the other two. */
struct spelling {
  vd_ref actor;
  uint64_t serial; /* of its role */
  json_t *json;
  json_t *path;
  json_t *id;
};

/* All zeroes is a new one. It serves one pass, and shares the strings that events repeat. */
struct json_writer {
  struct text output;
  struct text path;
  struct table names;
  struct json_memo memo;
  struct spelling actors[1024]; /* by slot */
  int precision;                /* the digits that the floats made since the last write need */
  bool is_embedding;            /* an object is written without its braces */
};

/* Those that make JSON return NULL if memory ran out, and those that take it accept that. */

json_t *integer_to_json(int64_t integer);
json_t *path_to_json(struct json_writer *writer, const struct cast *cast, vd_ref actor);
json_t *role_to_json(struct json_writer *writer, const struct role *role);

/* For a name that is static or declared, and so is known by its address. */
json_t *name_to_json(struct json_writer *writer, const char *name);

/* Makes `row` an event or a tick, as a line of an export. */
void event_to_row(struct json_writer *writer, const struct showing *showing,
                  const struct event *event, struct json_row *row);

/* What every object of `--json` has, at the end of a pass that showed so many events. */
json_t *summary_to_json(const struct showing *showing, uint64_t event_count);

/* Writes `value` on one line between two strings, and releases it. */
bool json_write(struct json_writer *writer, const struct showing *showing, const char *before,
                json_t *value, const char *after);

/* The same for a row, which it clears. */
bool json_write_row(struct json_writer *writer, const struct showing *showing, const char *before,
                    struct json_row *row, const char *after);

void json_writer_free(struct json_writer *writer);

#endif
