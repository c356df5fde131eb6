/* Counters and queue depths for the runtime's own use, which leaves no cue. */
#ifndef RUNTIME_OPERATIONS_METRICS_H
#define RUNTIME_OPERATIONS_METRICS_H

#include "runtime/runtime.h"

vd_counters vd__count(struct runtime *runtime);

/* False if it has stopped. */
bool vd__inspect(const struct runtime *runtime, vd_ref ref, vd_actor_info *info);

#endif
