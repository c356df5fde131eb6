/* Tells which events are about the same entry of a collection. A spec without `each` has no history
 * for each key, so its reports pick their events out of the latest by this. It costs nothing until
 * there is a report. */
#ifndef MONITOR_LANG_INSTANCE_THEME_H
#define MONITOR_LANG_INSTANCE_THEME_H

#include "monitor/lang/ir.h"
#include "monitor/lang/unit.h"

/* The entry that a failure is about. */
struct theme {
  const struct automaton *automaton;
  const struct variable *variable; /* NULL if it is about no entry in particular */
  struct remnant parts[TOPIC_PARTS];
};

/* `anchor` is the event at fault, or the one that opened the obligation. It must outlast the
 * theme. */
struct theme vd__theme_of(const struct spec *spec, const struct failure *failure,
                          const struct note *anchor);

bool vd__is_on_theme(const struct theme *theme, const struct note *note);

#endif
