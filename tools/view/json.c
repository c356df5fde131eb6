/* Builds and prints the one object of a command's --json output. */
#include "tools/view/json.h"

#include <string.h>

#include "base/text.h"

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

bool json_print(json_t *object) {
  const bool is_printed = object && json_dumpf(object, stdout, JSON_OUTPUT_FLAGS) == 0;
  json_decref(object);
  if (is_printed)
    putchar('\n');
  return is_printed || ferror(stdout); /* which is reported as what it is */
}
