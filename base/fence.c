/* The heavy fence, which is Linux's membarrier. */
#include "base/fence.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <uv.h>

static bool membarrier(enum membarrier_cmd command) {
  return syscall(SYS_membarrier, command, 0, 0) == 0;
}

bool vd__fences_enable(void) {
  return membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
}

/* It can be refused for want of memory, or by a sandbox that the program has entered since. No
 * processor keeps a store to itself for a millisecond. */
void vd__fence_heavily(void) {
  if (!membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED))
    uv_sleep(1);
}
