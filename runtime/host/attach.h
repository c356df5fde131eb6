/* The contexts of further host threads. One that is given back is kept for the next thread. */
#ifndef RUNTIME_HOST_ATTACH_H
#define RUNTIME_HOST_ATTACH_H

#include "runtime/runtime.h"

struct attachment {
  vd_ctx context;
  struct waiter waiter;

  /* Under the runtime's setup_lock. */
  struct link link;
  char *name; /* from malloc; NULL while no thread has it */
};

bool vd__is_any_attached(struct runtime *runtime);

/* Once none is attached, and the workers have ended. */
void vd__attachments_free(struct runtime *runtime);

#endif
