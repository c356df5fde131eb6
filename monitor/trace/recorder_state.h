/* What the recorder's own files share. */
#ifndef MONITOR_TRACE_RECORDER_STATE_H
#define MONITOR_TRACE_RECORDER_STATE_H

#include <uv.h>

#include "monitor/trace/recorder_lane.h"
#include "monitor/trace/saver.h"

/* When the next round should begin. A higher demand overrides a lower one. */
enum demand { DEMAND_NONE, DEMAND_SOON, DEMAND_NOW, DEMAND_LAST };

/* What a flight recorder is to do after a round. */
struct save_order {
  unsigned causes; /* a bit for each that it is to save for */
  bool has_run_ended;
};

struct recorder {
  struct lane_commons commons;

  alignas(CACHE_LINE) struct saver *saver; /* NULL unless it is one */
  size_t lane_count;
  void (*ended)(const char *reason, void *data);
  void *data;

  /* Never held across a write, since a thread that holds spinlocks may need it. */
  alignas(CACHE_LINE) uv_mutex_t mutex;
  uv_cond_t demand_rose;
  uv_cond_t round_finished;
  enum demand demand;
  uint64_t rounds_begun;
  uint64_t rounds_finished;
  struct save_order save_order; /* for the next round */

  /* The writer's. */
  uv_thread_t writer;
  struct output output;
  uint64_t start_time;
  uint64_t watermark;
  struct window window; /* but any thread uses its census */

  struct recorder_lane lanes[];
};

/* Takes the mutex. */
void vd__recorder_demand(struct recorder *recorder, enum demand demand);

/* These two are in flight_recorder.c, and are for a flight recorder's writer. */

/* Ends a round whose blocks are staged, and none of whose clocks is above `highest`. */
void vd__recorder_keep_round(struct recorder *recorder, struct watermark mark, uint64_t highest);

void vd__recorder_queue_save(struct recorder *recorder, struct save_order order);

#endif
