/* Gives each event a time, by spreading those between two ticks over the gap.
 *
 * It first surveys the trace for its ticks, so an event has the same time under any filter. Past
 * 1 MiB they wait in a nameless temporary file. */
#ifndef TOOLS_SHOW_TIMELINE_H
#define TOOLS_SHOW_TIMELINE_H

#include "tools/show/view.h"
#include "tools/spool.h"

/* A run of events with no tick among them. */
struct stretch {
  uint64_t before; /* how many events precede it */
  uint64_t count;
  uint64_t start; /* in nanoseconds; its first event is one step later */
  uint64_t step;  /* at least 2 */
};

struct timeline {
  struct show_view survey; /* it has no `free` */
  uint64_t last_wanted;
  struct spool stretches;
  uint64_t stored_count;
  uint64_t read_count;
  struct stretch stretch; /* that is being surveyed, and afterwards the one that was read last */
};

/* The survey ends at the first tick after event `last_wanted`. */
void timeline_init(struct timeline *timeline, uint64_t last_wanted);

/* Moves `stretch` on to the one that has the event, and gives its time. Numbers must not fall.
 * False, with a diagnostic, on failure. */
bool timeline_place(struct timeline *timeline, uint64_t number, uint64_t *time, struct text *error);

void timeline_free(struct timeline *timeline);

#endif
