/* What the tests of overload, hosts and operations share, beyond the puppet. */
#ifndef TESTS_HOST_SCENE_H
#define TESTS_HOST_SCENE_H

#include <pthread.h>
#include <stdio.h>

#include "scene.vd.h"
#include "tests/runtime/puppet.h"

/* A small overload mark, in small messages and in bytes. */
enum { MARK = 64, LETTER_BYTES = 64, MARK_BYTES = MARK * LETTER_BYTES };

#define STALL_PERIOD VD_MILLISECONDS(250)

#define EVENTUALLY(condition)                                                          \
  for (const vd_duration since = now(); !(condition); sleep_for(VD_MICROSECONDS(100))) \
  cr_assert_lt(now() - since, PATIENTLY, "never true: %s", #condition)

/* Drips that pipes have poured, that have reached the end of a line, and the most between them. */
extern atomic_long poured;
extern atomic_long dripped;
extern atomic_long most_under_way;

/* The end of a line computes for this long over each drip. */
extern _Atomic(vd_duration) drip_time;

/* Starts a runtime that ignores the environment, and whose reports go to the journal. */
vd_ctx *open_scene(vd_config config);

/* `next` may be null. */
Pipe_ref lay_pipe(vd_ctx *cx, const char *name, Pipe_ref next);
Pipe_ref lay_end(vd_ctx *cx, const char *name);

/* Sends drips from `cx` itself, and counts them as poured. */
void pour_into(vd_ctx *cx, Pipe_ref pipe, int64_t count);

/* Holds a pipe in a call to the puppet "/valve", so that it takes nothing until open_valve. */
Puppet_ref shut_valve(vd_ctx *host, Pipe_ref pipe);
void open_valve(vd_ctx *host, Puppet_ref valve);

/* Calls `stall` on the puppet whose id is its value. */
act call_valve;

/* Counts as a drip at the end of a line. */
act count_drip;

vd_actor_info info_of(vd_ctx *cx, vd_ref actor);
vd_counters counters_of(vd_ctx *cx);

/* The text lasts until the next call. */
const char *text_of(vd_ctx *cx, int (*describe)(vd_ctx *cx, char **text));

/* The processor time of the whole process. */
vd_duration cpu_time(void);

#endif
