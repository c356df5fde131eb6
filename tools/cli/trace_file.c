/* Opens the trace that a command line names, and runs a checker over it. */
#include "tools/cli/trace_file.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/cli/command.h"
#include "tools/progress.h"

static void show_progress(uint64_t bytes, uint64_t events, bool is_over) {
  if (is_over)
    progress_end();
  else
    progress_advance(bytes, events);
}

/* 0 if it is not known. */
static uint64_t size_of(int descriptor) {
  struct stat status;
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

bool trace_file_open(struct trace_file *trace, const char *path, const char *advice) {
  *trace = (struct trace_file){.descriptor = input_open(path)};
  if (trace->descriptor < 0)
    return false;
  const struct reader_options options = {
      .progress = progress_begin(size_of(trace->descriptor)) ? show_progress : NULL};
  trace->reader = vd__reader_open_with(trace->descriptor, input_name(path), options, &trace->error);
  if (trace->reader)
    return true;
  const char *reason = vd__text_string(&trace->error);
  struct text message = {0};
  vd__text_append(&message, reason, advice ? strcspn(reason, "\n") : strlen(reason));
  if (advice)
    vd__text_printf(&message, "; %s", advice);
  complain_with(&message);
  trace_file_close(trace);
  return false;
}

/* True if the lane has findings. */
static bool check_event(struct trace_file *trace, struct checker_lane *lane, struct event *event) {
  if (UNLIKELY(event->verb == VERB_TICK))
    return vd__check_tick(lane, event->time, trace->event_count);
  trace->event_count++;
  return vd__check_event(lane, event);
}

enum reader_status trace_file_check(struct trace_file *trace, struct checker_lane *lane) {
  enum reader_status status;
  for (struct event event; (status = vd__reader_next(trace->reader, &event)) == READER_EVENT;) {
    if (check_event(trace, lane, &event))
      return status;
  }
  if (status != READER_FAILED)
    vd__check_finish(lane, (struct run_end){.last_event = trace->event_count,
                                            .is_complete = status == READER_COMPLETE,
                                            .longest = vd__reader_longest(trace->reader)});
  return status;
}

void trace_file_close(struct trace_file *trace) {
  progress_end();
  vd__reader_free(trace->reader);
  vd__text_free(&trace->error);
  close(trace->descriptor);
}
