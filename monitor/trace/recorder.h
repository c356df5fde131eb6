/* Records a run as a .vdt file.
 *
 * Each thread appends to a lane of its own, and a background thread compresses and writes. Events
 * carry logical stamps, by which a reader merges the lanes into one causal order. */
#ifndef MONITOR_TRACE_RECORDER_H
#define MONITOR_TRACE_RECORDER_H

#include "monitor/event.h"
#include "monitor/ticker.h"

enum { RECORDER_LANE_LIMIT = 4096 };

struct recorder;
struct recorder_lane;

struct recorder_options {
  const char *path;            /* must not exist; %p is the process id, and %% a percent sign */
  uint64_t size_limit;         /* in bytes, of all its files together; or 0 */
  uint64_t window_size;        /* how many bytes a flight recorder keeps; 0 for any other */
  const struct schema *schema; /* must outlive the recorder */
  size_t lane_count;
  bool is_excerpt;      /* of a model's run, so that its end is not the run's */
  bool hides_addresses; /* the observer seals each `opaque` for it */

  /* What makes its ticks, or NULL. Once that stops, so must the lanes. */
  const struct ticker *ticker;

  /* Called once, with a line of text and no lock held, if the recording ends before the run.
   * It runs on the background thread, and must not call the recorder. */
  void (*ended)(const char *reason, void *data);

  /* The same, for what came of each save. */
  void (*saved)(const char *outcome, void *data);
  void *data;
};

/* Appends the `path` of those options that names this one, whatever % it has. */
void vd__recorder_protect(struct text *pattern, const char *path);

/* Creates the file with mode 0600 and writes its header, unless it is a flight recorder. On failure
 * returns NULL and appends a line to `error`. */
struct recorder *vd__recorder_open(const struct recorder_options *options, struct text *error);

/* One thread at a time may use a lane. */
struct recorder_lane *vd__recorder_lane(struct recorder *recorder, size_t index);

/* Appends `event`, and replaces its stamp with one that is unique, and greater than the stamp that
 * it came with, the lane's last, and every barrier. An emit's stamp goes in its passage too.
 * Never waits for the disk, so the caller may hold spinlocks. */
void vd__record(struct recorder_lane *lane, struct event *event);

/* Orders the lane's last event before every event, on any lane, recorded after this call. */
void vd__recorder_barrier(struct recorder_lane *lane);

/* The same for the event of that stamp, which may be another lane's. */
void vd__recorder_barrier_after(struct recorder_lane *lane, uint64_t stamp);

/* A stamp that is no earlier than any so far on the other lanes, found without looking at them.
 * Only one lane of a recorder may ask. */
uint64_t vd__recorder_catch_up(struct recorder_lane *lane);

/* Appends a tick that follows every event that is complete, and precedes all that have yet to
 * begin. `time` is no less than the last tick's. */
void vd__record_tick(struct recorder_lane *lane, instant time);

/* Waits while the lane is too far ahead of the disk. Call it between events, with no lock held. */
void vd__recorder_pace(struct recorder_lane *lane);

/* Writes every event recorded so far, so that a reader gets them all. Any thread, no lock held. */
void vd__recorder_flush(struct recorder *recorder);

/* The same, and sets whether vd__recorder_pace waits for each event, so that a crash loses none.
 * No lane may be in use. */
void vd__recorder_keep_up(struct recorder *recorder, bool keeps_up);

/* Ends the recording before the lane's next event, which needed more memory than there was. */
void vd__recorder_give_up(struct recorder_lane *lane);

/* Writes the rest and the end marker, and frees the recorder. No lane may be in use. */
void vd__recorder_close(struct recorder *recorder);

#endif
