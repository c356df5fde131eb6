/* Reads a trace once, and hands the selected events to a view. */
#include "tools/show/pass.h"

#include <inttypes.h>

#include "tools/complaint.h"
#include "tools/input/path.h"
#include "tools/input/trace_file.h"
#include "tools/out_of_memory.h"

struct pass {
  struct trace_file trace;
  struct cast cast;
  struct showing showing;
  struct selection *selection;
  struct show_view *view;
  enum reader_status status; /* READER_EVENT if the rest of the trace was not read */
  uint64_t shown_count;
  bool wants_tick; /* an event has been shown since the last */
  bool owes_tick;  /* the last was not shown */
};

static bool hand_over(struct pass *pass, struct event *event) {
  return pass->view->event(pass->view, &pass->showing, event) &&
         !ferror_unlocked(pass->showing.out);
}

/* Under a filter, only the ticks on either side of a selected event are shown. */
static bool take_tick(struct pass *pass, struct event *tick) {
  pass->showing.time = tick->time;
  pass->showing.events_before_tick = pass->showing.event_count;
  pass->owes_tick = pass->showing.is_filtered && !pass->wants_tick;
  pass->wants_tick = false;
  return pass->owes_tick || hand_over(pass, tick);
}

static bool show_event(struct pass *pass, struct event *event) {
  if (pass->owes_tick &&
      !hand_over(pass, &(struct event){.verb = VERB_TICK, .time = pass->showing.time}))
    return false;
  pass->owes_tick = false;
  pass->wants_tick = true;
  pass->shown_count++;
  return hand_over(pass, event);
}

static bool follow_life(struct pass *pass, const struct event *event) {
  if (!cast_follow(&pass->cast, event))
    return fail_for_memory(pass->showing.error);
  return event->verb != VERB_CREATE ||
         selection_meet(pass->selection, cast_find(&pass->cast, event->to), pass->showing.error);
}

static bool take_event(struct pass *pass, struct event *event) {
  if (UNLIKELY(event->verb == VERB_TICK))
    return take_tick(pass, event);
  pass->showing.event_count++;
  if (UNLIKELY(event->verb == VERB_CREATE || event->verb == VERB_STOP) && !follow_life(pass, event))
    return false;
  if (selection_has(pass->selection, &pass->cast, event))
    return show_event(pass, event);
  return !pass->view->skip || pass->view->skip(pass->view, &pass->showing, event);
}

static bool take_events(struct pass *pass) {
  struct showing *showing = &pass->showing;
  struct event event;
  while (!pass->view->has_enough && showing->event_count < pass->selection->last &&
         !trace_file_must_stop(&pass->trace, showing->event_count) &&
         (pass->status = vd__reader_next(pass->trace.reader, &event)) == READER_EVENT)
    if (!take_event(pass, &event))
      return false;
  /* Even if this pass is whole, one that it builds on may not have been. */
  showing->is_interrupted = was_interrupted();
  if (showing->is_interrupted)
    showing->why_cut = "the reading was interrupted";
  else if (pass->status == READER_CUT)
    showing->why_cut = vd__reader_why_cut(pass->trace.reader);
  if (pass->status == READER_FAILED)
    vd__text_add(showing->error, vd__text_string(&pass->trace.error));
  return pass->status != READER_FAILED;
}

/* A path that the whole trace lacks is a mistake. In a part of it, the actor may be yet to come. */
static bool account_for_filters(const struct pass *pass) {
  const struct showing *showing = &pass->showing;
  for (size_t i = 0; i < pass->selection->paths.count; i++) {
    const struct path_filter *filter = &pass->selection->paths.items[i];
    if (filter->is_found)
      continue;
    if (pass->status != READER_EVENT && !showing->is_interrupted) {
      complain("no actor in the trace has the path `%s`", filter->path);
      return false;
    }
    complain("note: no actor has the path `%s` by event %" PRIu64, filter->path,
             showing->event_count);
  }
  if (showing->is_filtered && pass->shown_count == 0 && !pass->view->has_enough &&
      !showing->is_interrupted)
    complain("note: none of the %" PRIu64 " events read passes the filters", showing->event_count);
  return true;
}

static bool run_pass(struct pass *pass) {
  struct show_view *view = pass->view;
  const struct showing *showing = &pass->showing;
  if (!cast_init(&pass->cast))
    return fail_for_memory(showing->error);
  return selection_begin(pass->selection, showing->declarations->schema, &pass->cast,
                         showing->error) &&
         (!view->begin || view->begin(view, showing)) && take_events(pass) &&
         (view->is_quiet || account_for_filters(pass)) && (!view->end || view->end(view, showing));
}

bool show_pass(const char *path, struct selection *selection, struct show_view *view, FILE *out,
               struct text *error) {
  struct selection everything = {.last = UINT64_MAX};
  struct pass pass = {
      .selection = selection ? selection : &everything, .view = view, .status = READER_EVENT};
  if (!trace_file_open(&pass.trace, path))
    return false;
  pass.showing = (struct showing){
      .name = input_name(path),
      .reader = pass.trace.reader,
      .declarations = vd__reader_declarations(pass.trace.reader),
      .cast = &pass.cast,
      .is_filtered = selection_is_partial(pass.selection),
      .out = out,
      .error = error,
      .time = UNTIMED,
  };
  const bool is_shown = run_pass(&pass);
  cast_free(&pass.cast);
  trace_file_close(&pass.trace);
  return is_shown;
}

bool show_pass_and_free(const char *path, struct selection *selection, struct show_view *view,
                        FILE *out, struct text *error) {
  if (!view)
    return fail_for_memory(error);
  const bool is_shown = show_pass(path, selection, view, out, error);
  view->free(view);
  return is_shown;
}
