/* What the tests of deadlines share: a program, and the verdicts on it, live and from its trace.
 * They work in the directory of set_up, and need no test framework. */
#ifndef TESTS_CHECK_DESK_H
#define TESTS_CHECK_DESK_H

#include <stdatomic.h>

#include "base/clock.h"
#include "desk.vd.h"
#include "tests/trace/support.h"

enum { SERVICE_LIMIT = 1 << 16 };

/* For each id, a time within which `serve` sent both of its messages. */
extern vd_duration service_times[SERVICE_LIMIT];

extern atomic_bool is_stalling;
extern atomic_int stalled_count;

struct verdicts {
  atomic_size_t count; /* of violations; while it may rise, the rest is not to be read */
  instant first_time;  /* when the first was reported */
  struct text lines;   /* `spec: message` for each */
  vd_exit_status status;
};

extern struct verdicts live;

/* Writes spec.vd. */
void write_specs(const char *specs);

/* Starts a runtime that reports to `live`. */
vd_ctx *start_run(vd_config config);

/* The same, and spawns the desk `/desk`. */
vd_ctx *start_desk(vd_config config, Desk_ref *desk);

/* Waits until there have been so many live violations. Aborts after a long time. */
void await_violations(size_t count);

/* Checks run.vdt against spec.vd. The caller frees `lines`. */
void check_offline(struct verdicts *offline);

/* Finishes the run, and makes sure that its trace gives the live violations, in any order. */
void finish_and_compare(vd_ctx *cx);

#endif
