/* Chooses the events that a report shows. */
#ifndef MONITOR_CHECK_RECOLLECTION_H
#define MONITOR_CHECK_RECOLLECTION_H

#include "monitor/check/lane.h"

struct recollection {
  struct history history;
  const char *entry_of; /* the variable, if they are only those about one of its entries */
  size_t searched;      /* then, how many of the latest were looked at, if that is not all */
};

/* The events before a failure of `lane->spec`. `latest` is the one at fault, or NULL. */
struct recollection vd__recollect(const struct checker_lane *lane, const struct failure *failure,
                                  const struct note *latest);

/* The slice that has failed, or NULL if the failure is not about a key. */
static inline const struct slice *failed_slice(const struct checker_lane *lane) {
  return lane->spec->is_keyed ? lane->witness.slice : NULL;
}

#endif
