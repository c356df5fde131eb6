/* Opens the trace that a command line names. */
#ifndef TOOLS_CLI_TRACE_FILE_H
#define TOOLS_CLI_TRACE_FILE_H

#include "monitor/trace/reader.h"

/* It must not move while it is open. */
struct trace_file {
  int descriptor;
  struct reader *reader;
  struct text error; /* the diagnostic, after READER_FAILED */
};

/* `path` is "-" for standard input, and `format` is NULL to go by the path's extension. On failure
 * says why on standard error, and returns false. */
bool trace_file_open(struct trace_file *trace, const char *path, const char *format);

void trace_file_close(struct trace_file *trace);

#endif
