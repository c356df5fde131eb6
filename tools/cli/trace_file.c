/* Opens the trace that a command line names. */
#include "tools/cli/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "tools/cli/command.h"

static const char *format_of(const char *path) {
  const char *dot = strrchr(path, '.');
  const bool is_log = dot && (strcmp(dot, ".csv") == 0 || strcmp(dot, ".jsonl") == 0);
  return is_log ? dot + 1 : "vdt";
}

bool trace_file_open(struct trace_file *trace, const char *path, const char *format) {
  format = format ? format : format_of(path);
  if (strcmp(format, "vdt") != 0) {
    complain("%s: the format `%s` is not supported in this release, which reads only `vdt`", path,
             format);
    return false;
  }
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

void trace_file_close(struct trace_file *trace) {
  vd__reader_free(trace->reader);
  vd__text_free(&trace->error);
  close(trace->descriptor);
}
