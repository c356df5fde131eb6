/* Opens the trace that a command line names, and runs a checker over it. */
#include "tools/input/trace_file.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/complaint.h"
#include "tools/input/follow.h"
#include "tools/input/path.h"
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

/* An interruption needs no word. */
static bool give_up(struct trace_file *trace, const char *advice) {
  if (!was_interrupted()) {
    const char *reason = vd__text_string(&trace->error);
    struct text message = {0};
    vd__text_append(&message, reason, advice ? strcspn(reason, "\n") : strlen(reason));
    if (advice)
      vd__text_printf(&message, "; %s", advice);
    complain_with(&message);
  }
  trace_file_close(trace);
  return false;
}

static bool open_reader(struct trace_file *trace, int descriptor, const char *path,
                        struct reader_options options, const char *advice) {
  if (descriptor < 0)
    return false;
  *trace = (struct trace_file){.descriptor = descriptor};
  if (!options.is_ready && progress_begin(size_of(descriptor)))
    options.progress = show_progress;
  trace->reader = vd__reader_open_with(descriptor, input_name(path), options, &trace->error);
  return trace->reader || give_up(trace, advice);
}

bool trace_file_open(struct trace_file *trace, const char *path) {
  const int descriptor = input_open(path);
  const struct reader_options options = {.read = size_of(descriptor) > 0 ? read
                                                                         : read_until_interrupted};
  if (!open_reader(trace, descriptor, path, options, NULL))
    return false;
  trace->grace = was_interrupted() ? EVENTS_OF_GRACE : 0;
  return true;
}

bool trace_file_follow(struct trace_file *trace, const char *path) {
  const struct reader_options options = {.read = follow_read, .is_ready = follow_is_ready};
  return open_reader(trace, follow_open(path), path, options, NULL);
}

bool trace_file_adopt(struct trace_file *trace, int descriptor, const char *path,
                      const char *advice) {
  return open_reader(trace, descriptor, path,
                     (struct reader_options){.read = read_until_interrupted}, advice);
}

bool trace_file_import(struct trace_file *trace, struct line_source *source) {
  *trace = (struct trace_file){.descriptor = source->lines.descriptor};
  progress_begin(size_of(trace->descriptor));
  trace->import = import_open(source, &trace->error);
  return trace->import || give_up(trace, NULL);
}

bool trace_file_has_beginning(const struct trace_file *trace) {
  return trace->import ? import_has_beginning(trace->import)
                       : vd__reader_has_beginning(trace->reader);
}

const struct unit *trace_file_declarations(const struct trace_file *trace) {
  return trace->import ? import_declarations(trace->import)
                       : vd__reader_declarations(trace->reader);
}

static const char *why_cut(const struct trace_file *trace) {
  if (was_interrupted())
    return "the check was interrupted";
  return trace->import ? import_why_cut(trace->import) : vd__reader_why_cut(trace->reader);
}

void trace_file_doubt(const struct trace_file *trace, bool is_cut, struct text *doubt) {
  if (!trace_file_has_beginning(trace))
    vd__text_printf(doubt,
                    "the trace lacks its beginning, so what depends on that is not checked%s",
                    is_cut ? "; " : "");
  if (is_cut)
    vd__text_printf(doubt, "the trace is cut: %s", why_cut(trace));
}

/* After an interruption, the reader may not have come to its end. */
static vd_duration longest(const struct trace_file *trace) {
  if (was_interrupted())
    return VD_FOREVER;
  return trace->import ? import_longest(trace->import) : vd__reader_longest(trace->reader);
}

static enum reader_status next(struct trace_file *trace, struct event *event) {
  if (trace_file_must_stop(trace, trace->event_count))
    return READER_CUT;
  return UNLIKELY(trace->import) ? import_next(trace->import, event)
                                 : vd__reader_next(trace->reader, event);
}

/* True if the lane has findings. */
static bool check_event(struct trace_file *trace, struct checker_lane *lane, struct event *event) {
  if (UNLIKELY(event->verb == VERB_TICK))
    return vd__check_tick(lane, event->time, trace->event_count);
  if (UNLIKELY(++trace->event_count % CHECK_REVIEW == 0))
    trace->looks_ahead = trace->reader && vd__check_wants_foresight(lane);
  const struct event *coming =
      trace->looks_ahead ? vd__reader_peek(trace->reader, CHECK_RUN_LOOKAHEAD) : NULL;
  if (coming)
    vd__check_foresee(lane, coming);
  return vd__check_event(lane, event);
}

enum reader_status trace_file_check(struct trace_file *trace, struct checker_lane *lane) {
  enum reader_status status;
  for (struct event event; (status = next(trace, &event)) == READER_EVENT;) {
    if (check_event(trace, lane, &event))
      return status;
  }
  if (status == READER_FAILED && trace->import && was_interrupted())
    status = READER_CUT;
  if (status != READER_FAILED)
    vd__check_finish(lane, (struct run_end){.last_event = trace->event_count,
                                            .is_complete = status == READER_COMPLETE,
                                            .longest = longest(trace)});
  return status;
}

void trace_file_close(struct trace_file *trace) {
  progress_end();
  import_free(trace->import);
  vd__reader_free(trace->reader);
  vd__text_free(&trace->error);
  close(trace->descriptor);
}
