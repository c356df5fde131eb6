/* Opens the trace that a command line names, and runs a checker over it. While a long one is read,
 * a terminal shows a progress bar: whoever prints meanwhile first calls progress_make_way. */
#ifndef TOOLS_INPUT_TRACE_FILE_H
#define TOOLS_INPUT_TRACE_FILE_H

#include "monitor/check/checker.h"
#include "monitor/trace/reader.h"
#include "tools/input/import.h"
#include "tools/interruption.h"

/* It must not move while it is open. */
struct trace_file {
  int descriptor;
  struct reader *reader;
  struct import *import; /* in its place, for an export */
  uint64_t event_count;  /* checked so far */
  uint64_t grace;        /* so many events are read even after an interruption */
  bool looks_ahead;
  struct text error; /* the diagnostic, after READER_FAILED */
};

/* These four return false after saying why, or in silence if was_interrupted. An interruption that
 * comes after the declarations cuts the trace. */

/* `path` is "-" for standard input. */
bool trace_file_open(struct trace_file *trace, const char *path);

/* For a trace that is still being written, or yet to be created. */
bool trace_file_follow(struct trace_file *trace, const char *path);

/* For an input that is open, and for an export that is at its first line. Each takes over the
 * descriptor, even on failure. Any `advice` follows the reason for that. */
bool trace_file_adopt(struct trace_file *trace, int descriptor, const char *path,
                      const char *advice);
bool trace_file_import(struct trace_file *trace, struct line_source *source);

bool trace_file_has_beginning(const struct trace_file *trace);
const struct unit *trace_file_declarations(const struct trace_file *trace);

/* Whoever takes events from the reader asks this first, with how many it has had. A few bytes can
 * hold seconds of work, so it is not enough that an interruption ends the input. */
static inline bool trace_file_must_stop(const struct trace_file *trace, uint64_t event_count) {
  enum { EVENTS_PER_LOOK = 256 };
  return UNLIKELY(event_count % EVENTS_PER_LOOK == 0) && event_count >= trace->grace &&
         was_interrupted();
}

/* Appends why the trace cannot pass, if it cannot. */
void trace_file_doubt(const struct trace_file *trace, bool is_cut, struct text *doubt);

/* Checks events until the lane has findings, which gives READER_EVENT, or the trace ends. Unless it
 * is damaged, the check is then finished too. */
enum reader_status trace_file_check(struct trace_file *trace, struct checker_lane *lane);

void trace_file_close(struct trace_file *trace);

#endif
