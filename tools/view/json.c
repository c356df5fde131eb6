/* Builds and prints the one object of a command's --json output. */
#include "tools/view/json.h"

#include <float.h>
#include <string.h>

json_t *json_from_text(const char *bytes) {
  json_t *string = json_string(bytes);
  if (string || !bytes)
    return string;
  struct text escaped = {0};
  vd__text_escape(&escaped, bytes, strlen(bytes));
  string = escaped.failed ? NULL : json_string(vd__text_string(&escaped));
  vd__text_free(&escaped);
  return string;
}

json_t *json_from_start(const struct text *text, size_t most) {
  if (text->failed)
    return NULL;
  if (text->length <= most)
    return json_string(vd__text_string(text));
  while (most > 0 && ((unsigned char)text->bytes[most] & 0xC0) == 0x80)
    most--;
  return json_sprintf("%.*s…", (int)most, text->bytes);
}

json_t *json_extend(json_t *array, json_t *item) {
  if (json_array_append_new(array, item) == 0)
    return array;
  json_decref(array);
  return NULL;
}

json_t *json_with(json_t *object, const char *name, json_t *value) {
  if (json_object_set_new(object, name, value) == 0)
    return object;
  json_decref(object);
  return NULL;
}

bool json_print(json_t *object) {
  const bool is_printed =
      object && json_dumpf(object, stdout, JSON_OUTPUT_FLAGS | JSON_REAL_PRECISION(DBL_DIG)) == 0;
  json_decref(object);
  if (is_printed)
    putchar('\n');
  return is_printed || ferror(stdout); /* which is reported as what it is */
}
