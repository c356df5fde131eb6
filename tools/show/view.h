/* A view is one way to present a trace. `vedette show` reads and selects events, and hands them to
 * one. */
#ifndef TOOLS_SHOW_VIEW_H
#define TOOLS_SHOW_VIEW_H

#include <stdio.h>

#include "monitor/trace/reader.h"
#include "tools/show/cast.h"

/* One pass over a trace. All that it points to lasts until the view's `end` returns. */
struct showing {
  const char *name; /* of the trace, for messages */
  const struct reader *reader;
  const struct unit *declarations;
  struct cast *cast;
  bool is_filtered;   /* so that some events may not be shown */
  FILE *out;          /* whoever runs the view checks that it could be written */
  struct text *error; /* a note that is left here is printed too */

  uint64_t event_count; /* read so far, whether shown or not */
  instant time;         /* of the last tick, or UNTIMED */
  uint64_t events_before_tick;

  /* For `end`. */
  const char *why_cut; /* a clause, or NULL if the trace is whole or its rest was not needed */
  bool is_interrupted; /* so it counts as cut, and the reader may not have come to its end */
};

/* Its owner embeds it. A function that returns false has appended a diagnostic to `error`. */
struct show_view {
  /* A view that is first given a whole pass of its own, with every event; or NULL. */
  struct show_view *survey;

  /* May be NULL. */
  bool (*begin)(struct show_view *view, const struct showing *showing);

  /* Gets each selected event, and the ticks among them. The event is the view's to change. */
  bool (*event)(struct show_view *view, const struct showing *showing, struct event *event);

  /* Gets each event that is not selected. May be NULL. */
  bool (*skip)(struct show_view *view, const struct showing *showing, const struct event *event);

  /* Is not called after a failure, or if the trace is damaged. May be NULL. */
  bool (*end)(struct show_view *view, const struct showing *showing);

  /* Frees the view, and its survey. It is called last, whatever happened. */
  void (*free)(struct show_view *view);

  bool is_quiet;   /* a later pass will say what is amiss with the filters */
  bool has_enough; /* the view sets it to end the pass early */
};

#define NO_BEGINNING \
  "the trace lacks its beginning, and opens with the creates of the actors that it names"

/* Writes `text` and empties it. False if it is not whole, because memory ran out. */
bool showing_write(const struct showing *showing, struct text *text);

#endif
