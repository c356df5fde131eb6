/* Parses once what each run needs. */
#include "runtime/control/primer.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/classes.h"
#include "runtime/control/nursery.h"

static bool is_prepared;
static struct unit *declarations;
static struct unit *specs;

/* The program may have changed its working folder. */
static bool means_the_same(const struct reading_list *list) {
  char whole[PATH_MAX];
  return realpath(list->spec_path, whole) && strcmp(whole, list->whole_spec_path) == 0;
}

void vd__primer_prepare(void) {
  const struct reading_list *list = &vd__nursery_board()->reading_list;
  if (is_prepared)
    return;
  is_prepared = true;
  struct text ignored = {0};
  declarations = vd__declarations_parse(list->declarations, &ignored);
  if (declarations && means_the_same(list))
    specs = vd__unit_load(list->spec_path, declarations->schema, &ignored);
  vd__text_free(&ignored);
}

struct unit *vd__primer_lend_declarations(const struct text *text) {
  struct board *board = vd__nursery_board();
  if (!board || text->length >= sizeof board->reading_list.declarations)
    return NULL;
  if (!is_prepared)
    memcpy(board->reading_list.declarations, vd__text_string(text), text->length + 1);
  return strcmp(board->reading_list.declarations, vd__text_string(text)) == 0 ? declarations : NULL;
}

struct unit *vd__primer_lend_specs(const char *path, const struct schema *schema) {
  struct reading_list *list = &vd__nursery_board()->reading_list;
  if (!is_prepared && realpath(path, list->whole_spec_path))
    COPY_TEXT(list->spec_path, path);
  return specs && schema == declarations->schema && strcmp(path, list->spec_path) == 0 ? specs
                                                                                       : NULL;
}
