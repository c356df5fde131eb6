/* What views have in common. */
#include "tools/show/view.h"

#include "tools/out_of_memory.h"

bool showing_write(const struct showing *showing, struct text *text) {
  if (text->failed)
    return fail_for_memory(showing->error);
  fwrite(vd__text_string(text), 1, text->length, showing->out);
  vd__text_clear(text);
  return true;
}
