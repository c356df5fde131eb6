/* What the kernel says of the process's threads. A host that is outside the runtime may be on its
 * way to its next call, or blocked in a join or on a lock, and only the kernel can tell which. */
#ifndef RUNTIME_CONTROL_THREADS_H
#define RUNTIME_CONTROL_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Just after a fork, any other thread is a tool's, such as ThreadSanitizer's. Those are left out
 * from then on. */
void vd__threads_note_bystanders(void);

size_t vd__thread_count(void);

enum stir {
  STIR_NONE,     /* they were all blocked at one moment */
  STIR_SLEEPING, /* one sleeps for a time */
  STIR_RUNNING,  /* one runs, or will by itself, as after a wait for the disk */
};

/* At all but the caller. */
enum stir vd__threads_look(void);

/* Whether all the threads of another process were blocked or asleep at one moment. */
bool vd__threads_are_idle(pid_t process);

#endif
