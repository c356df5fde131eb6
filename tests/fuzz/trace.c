/* Reads a trace, prints its events and checks them. Inputs are real .vdt files, which
 * trace_mutator.c changes behind their checksums and compression. */
#include "tests/fuzz/run.h"

static enum reader_status next(void *reader, struct event *event, vd_duration *longest) {
  const enum reader_status status = vd__reader_next(reader, event);
  if (status == READER_COMPLETE || status == READER_CUT)
    *longest = vd__reader_longest(reader);
  return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const struct memory_file file = memory_file_of(data, size);
  struct text error = {0};
  struct reader *reader = vd__reader_open_with(file.descriptor, "input",
                                               (struct reader_options){.wants_cues = true}, &error);
  require_reason(!reader || !check_run((struct run){reader, next, vd__reader_declarations(reader),
                                                    vd__reader_has_beginning(reader)}),
                 &error);
  vd__reader_free(reader);
  close(file.descriptor);
  return 0;
}
