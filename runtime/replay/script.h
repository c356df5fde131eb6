/* A trace as a replay takes it.
 *
 * Turns that overlapped on several workers are replayed whole, in the order that they began. A turn
 * has its lane to itself, so its records are the next ones of that lane, and those of other lanes
 * that are read meanwhile wait here. Records that are of no use to the replay are not kept. */
#ifndef RUNTIME_REPLAY_SCRIPT_H
#define RUNTIME_REPLAY_SCRIPT_H

#include <uv.h>

#include "base/list.h"
#include "monitor/trace/format.h"
#include "monitor/trace/reader.h"
#include "runtime/replay/cast.h"

/* A record, with its own copy of all that it points to but its passage. */
struct line {
  struct event event;
  uint64_t message;  /* the stamp of the emit that it is about, if any */
  uint64_t position; /* the number of the last event up to it */
  instant time;      /* of the last tick before it */
  struct link link;
  struct line *next_in_strand;
  struct strand *strand; /* NULL for what the runtime did between turns */
  struct member *player; /* if it begins a turn */
  uint64_t timer;        /* that made it, if it is such an emit */
  size_class grains;
  bool was_refused; /* an emit that found no room */
  bool was_blocked; /* the first host's emit, whose send lasts until a CUE_UNBLOCKED */
  bool is_goal;     /* to stop before */
};

/* The lines of one lane's turns, or of one host. All zeroes is a lane between turns. */
struct strand {
  struct line *first; /* of those that are not spent */
  struct line *last;
  struct line *spent; /* by its latest call, and not yet freed */
  bool is_host;
  uint64_t host_number;
  uv_thread_t thread;            /* that made a host's last call, or 0 */
  bool is_shared;                /* by threads */
  instant last_time;             /* of a host's last line that was spent */
  struct envelope *last_results; /* of a host's latest wait */

  /* As far as it has been read. */
  struct line *opening; /* of the replayed turn that it is in, or NULL */
  bool is_blocked;      /* so that its CUE_UNBLOCKED is kept */
  uint64_t firing;      /* the timer whose emit comes next, or 0 */
};

/* All zeroes but for the first four is at the start. */
struct script {
  struct reader *reader;
  struct cast *cast;
  uint64_t goal;    /* the number of an event, or 0 */
  bool keeps_drops; /* all, and not just those that have a payload to free */

  enum reader_status status;
  bool is_out_of_memory;
  bool is_impossible; /* no run could have made the last record, so it reads no further */
  struct list lines;  /* that are not spent, oldest first */
  size_t line_count;

  /* Of the last record that was read. */
  uint64_t stamp;
  uint64_t position;
  instant time;
  struct line *line; /* NULL if it was not kept */

  uint32_t host_lane;     /* 0 until the first cue says; the guest's is the one before */
  struct strand *speaker; /* the host that has that lane */
  struct table hosts;     /* from a host's number plus 1 to its strand */
  struct strand lanes[LANE_LIMIT];
};

/* Reads one more record. False at the end, if memory ran out, or if it is impossible. */
bool vd__script_read(struct script *script);

/* NULL if memory ran out. */
struct strand *vd__script_host(struct script *script, uint64_t number);

/* For a host that has detached. */
void vd__script_forget_host(struct script *script, struct strand *host);

void vd__script_free(struct script *script);

/* NULL if it has no more. */
static inline struct line *script_next_of(struct script *script, const struct strand *strand) {
  while (!strand->first && vd__script_read(script))
    continue;
  return strand->first;
}

/* The oldest line that is not spent, or NULL at the end. */
static inline struct line *script_front(struct script *script) {
  while (!script->lines.first && vd__script_read(script))
    continue;
  return script->lines.first ? CONTAINER_OF(script->lines.first, struct line, link) : NULL;
}

/* For a line that is the first of its strand, or has none. It is then the caller's to free. */
static inline void script_spend(struct script *script, struct line *line) {
  list_remove(&script->lines, &line->link);
  script->line_count--;
  if (line->strand)
    line->strand->first = line->next_in_strand;
  if (line == script->line)
    script->line = NULL;
}

/* Takes NULL too. */
static inline void line_free(const struct script *script, struct line *line) {
  if (line)
    heap_free(script->cast->heap, line, line->grains);
}

/* Whether it happened inside a call of the first host's. */
static inline bool line_is_hosted(const struct script *script, const struct line *line) {
  return stamp_lane(line->event.stamp) + 1 == script->host_lane;
}

static inline bool line_is_of_host(const struct line *line) {
  return line->strand && line->strand->is_host;
}

#endif
