/* Builds and prints the one object of a command's --json output. */
#ifndef TOOLS_VIEW_JSON_H
#define TOOLS_VIEW_JSON_H

#include <jansson.h>

#include "base/text.h"

/* ASCII, so that no character can drive a terminal. */
#define JSON_OUTPUT_FLAGS JSON_ENSURE_ASCII

/* A JSON string, even for bytes that are not UTF-8: those become \xNN. NULL for NULL, and if memory
 * ran out. */
json_t *json_from_text(const char *bytes);

/* A JSON string of valid UTF-8, with "…" for what lies past `most` bytes; or NULL. */
json_t *json_from_start(const struct text *text, size_t most);

/* Takes both, and gives the longer array, or NULL if either is. */
json_t *json_extend(json_t *array, json_t *item);

/* The same for an object and a new member. */
json_t *json_with(json_t *object, const char *name, json_t *value);

static inline void json_add(json_t **object, const char *name, json_t *value) {
  *object = json_with(*object, name, value);
}

/* Prints `object` on a line of standard output, and releases it. False if it is NULL, which is how
 * jansson says that memory ran out. */
bool json_print(json_t *object);

#endif
