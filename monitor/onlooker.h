/* Who follows a run beside the checker, to learn which of its events may not change places.
 *
 * Two events that the checker gives no scope in common, and of which neither is the stop of an
 * actor that the other names, get the same verdicts in either order. */
#ifndef MONITOR_ONLOOKER_H
#define MONITOR_ONLOOKER_H

#include "monitor/lang/unit.h"

/* Its owner embeds it. The functions run on the event's thread, maybe with locks held, and must not
 * call the observer. The last two may repeat themselves, and may be given actors that have stopped.
 */
struct onlooker {
  /* Comes first for each event, with its secrets in the clear; not for a cue or a tick. It may set
   * `event->number`, for reports. An emit with `is_dropped` takes that number and the next. */
  void (*event)(struct onlooker *onlooker, struct event *event);

  /* The event's order matters among those that get the same subject and kind. These stand for the
   * specs of that kind about `subject`, which is null for the whole run. With SPEC_COMPONENT they
   * also stand for how far `subject` is exposed, whether or not it heads a component. */
  void (*scope)(struct onlooker *onlooker, vd_ref subject, enum spec_scope kind);

  /* The check of the event asked whether `actor` had stopped. */
  void (*name)(struct onlooker *onlooker, vd_ref actor);
};

#endif
