/* Opens the trace that a command line names, and runs a checker over it. */
#include "tools/cli/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "tools/cli/command.h"

bool trace_file_open(struct trace_file *trace, const char *path) {
  const bool is_standard_input = strcmp(path, "-") == 0;
  const char *name = is_standard_input ? "(standard input)" : path;
  *trace = (struct trace_file){
      .descriptor = is_standard_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
  };
  if (trace->descriptor < 0) {
    complain("cannot open %s: %s", name, strerror(errno));
    return false;
  }
  trace->reader = vd__reader_open(trace->descriptor, name, &trace->error);
  if (trace->reader)
    return true;
  complain_with(&trace->error);
  trace_file_close(trace);
  return false;
}

enum reader_status trace_file_check(struct trace_file *trace, struct checker_lane *lane) {
  enum reader_status status;
  for (struct event event; (status = vd__reader_next(trace->reader, &event)) == READER_EVENT;) {
    trace->event_count++;
    vd__check_begin(lane, &event);
    if (vd__check_end(lane, &event))
      return status;
  }
  if (status != READER_FAILED)
    vd__check_finish(lane,
                     (struct run_end){trace->event_count, status == READER_COMPLETE, VD_FOREVER});
  return status;
}

void trace_file_close(struct trace_file *trace) {
  vd__reader_free(trace->reader);
  vd__text_free(&trace->error);
  close(trace->descriptor);
}
