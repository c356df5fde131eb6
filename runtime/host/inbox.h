/* The tasks that the first host runs, in the guest's context: those of hosted actors, which workers
 * pass on, or in a manual runtime all of them. */
#ifndef RUNTIME_HOST_INBOX_H
#define RUNTIME_HOST_INBOX_H

#include "runtime/sched/deque.h"

struct runtime;

struct inbox {
  /* The lock of the first host's waiter guards these. */
  struct task *first;
  struct task *last;
  int descriptor; /* an eventfd that is readable while there is a task; -1 until it is asked for */

  bool is_running; /* the first host's */
};

/* From any thread. */
void vd__inbox_put(struct runtime *runtime, struct task *task);

/* The rest is for the first host. */

/* Takes one step of the oldest task. False if there is none. */
bool vd__inbox_step(struct runtime *runtime);

/* Takes steps for about a millisecond. False if it found no more. */
bool vd__inbox_run(struct runtime *runtime);

bool vd__inbox_is_empty(struct runtime *runtime);

#endif
