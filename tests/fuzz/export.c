/* Reads back the JSON Lines of `vedette show`, prints its events and checks them. */
#include "tests/fuzz/run.h"
#include "tools/input/import.h"

static enum reader_status next(void *import, struct event *event, vd_duration *longest) {
  const enum reader_status status = import_next(import, event);
  *longest = import_longest(import);
  return status;
}

static void try_export(struct line_source *source) {
  struct text error = {0};
  struct import *import = import_open(source, &error);
  require_reason(!import || !check_run((struct run){import, next, import_declarations(import),
                                                    import_has_beginning(import)}),
                 &error);
  import_free(import);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct line_source source = {
      .lines = {.descriptor = memory_file_of(data, size).descriptor, .name = "input"}};
  if (line_source_next(&source, size) && is_export_header(source.line))
    try_export(&source);
  line_source_free(&source);
  close(source.lines.descriptor);
  return 0;
}
