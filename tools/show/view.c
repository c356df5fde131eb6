/* What views have in common. */
#include "tools/show/view.h"

#include "tools/out_of_memory.h"
#include "tools/progress.h"

bool showing_write(const struct showing *showing, struct text *text) {
  if (text->failed)
    return fail_for_memory(showing->error);
  if (text->length > 0)
    progress_make_way(showing->out);
  fwrite(vd__text_string(text), 1, text->length, showing->out);
  vd__text_clear(text);
  return true;
}
