/* What the kernel says of the process's threads. A host that is outside the runtime may be on its
 * way to its next call, or blocked in a join or on a lock, and only the kernel can tell which. */
#ifndef RUNTIME_CONTROL_THREADS_H
#define RUNTIME_CONTROL_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Just after a fork, any other thread is a tool's, such as ThreadSanitizer's. It is left out from
 * then on. */
void vd__threads_note_bystander(void);

size_t vd__thread_count(void);

struct thread_set {
  const pid_t *threads;
  size_t count;
};

/* Whether all but the caller and those that are known to be parked were blocked at one moment. One
 * that sleeps for a time is not. */
bool vd__threads_are_still(struct thread_set parked);

#endif
