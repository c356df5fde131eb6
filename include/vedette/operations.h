/* Looking into a runtime while it runs. Any context may, and nothing is stopped for it. */
#ifndef VEDETTE_OPERATIONS_H
#define VEDETTE_OPERATIONS_H

#include "vedette/types.h"

VD_BEGIN_DECLARATIONS

/* Counts since vd_start. */
typedef struct vd_counters {
  uint64_t turns;
  uint64_t spawns;
  uint64_t stops;
  uint64_t failures;
  uint64_t restarts;
  uint64_t dead_letters;
  uint64_t refusals; /* sends that failed with VD_EFULL */
  uint64_t pauses;   /* of actors, host threads and reads, by overload */
  uint64_t timers_fired;
  uint64_t violations;
} vd_counters;

typedef struct vd_actor_info {
  const char *class_name;
  uint64_t waiting;   /* messages, of which the one that woke it may be left out */
  bool is_overloaded; /* so that those who send to it are paused */
  bool is_paused;     /* by the overload of another */
} vd_actor_info;

VD_API int vd_count_sized(vd_ctx *cx, vd_counters *counters, size_t size);
VD_API int vd_inspect_sized(vd_ctx *cx, vd_ref actor, vd_actor_info *info, size_t size);

static inline int vd_count(vd_ctx *cx, vd_counters *counters) {
  return vd_count_sized(cx, counters, sizeof *counters);
}

/* Fails with VD_EDEAD once the actor has stopped. */
static inline int vd_inspect(vd_ctx *cx, vd_ref actor, vd_actor_info *info) {
  return vd_inspect_sized(cx, actor, info, sizeof *info);
}

/* These two visit every actor, and give text that the caller frees with free(). */

/* The counters, and each class's actors and waiting messages, in Prometheus's text format. */
VD_API int vd_metrics(vd_ctx *cx, char **text);

/* The tree of actors, with a line for each that says what it is doing or waiting for. */
VD_API int vd_dump(vd_ctx *cx, char **text);

/* Has the flight recorder write what it holds to a new file, whose name it reports. A host waits,
 * and gets VD_ETRACE if that failed. An actor does not, and gets VD_EBUSY if actors have asked too
 * often lately. Without vd_config.trace_last it fails with VD_ENOENT. */
VD_API int vd_save_trace(vd_ctx *cx);

/* A message that reached no handler, since its target had stopped or does not take it. */
typedef struct vd_dead_letter {
  vd_ref to;
  const char *protocol; /* the actor or interface that declares the message */
  const char *message;
} vd_dead_letter;

/* Runs on any thread, and on several at once. It must not call the runtime. */
typedef void vd_dead_letter_callback(const vd_dead_letter *letter, void *data);

VD_END_DECLARATIONS

#endif
