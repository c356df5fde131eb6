/* Writes a flight recorder's snapshots to numbered files, on a thread of its own, so that a slow
 * disk holds up no recording. Any thread may call it. */
#ifndef MONITOR_TRACE_SAVER_H
#define MONITOR_TRACE_SAVER_H

#include "monitor/trace/flight_recorder.h"
#include "monitor/trace/window.h"

struct saver;

/* On failure returns NULL and appends a line to `error`. */
struct saver *vd__saver_open(const struct recorder_options *options, struct text *error);

/* Whether a save for this cause may be made now, which it then counts as made. */
bool vd__saver_admit(struct saver *saver, enum save_cause cause);

/* Takes over `snapshot`, which is NULL if memory ran out. `causes` has a bit for each. */
void vd__saver_queue(struct saver *saver, struct snapshot *snapshot, unsigned causes,
                     enum ending ending);

/* Waits for all that is queued. True if the last of it was written. */
bool vd__saver_drain(struct saver *saver);

/* Writes what is queued first. Takes NULL too. */
void vd__saver_close(struct saver *saver);

#endif
