/* Counting the machine's runnable threads. */
#include "runtime/sched/cores.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "vedette/types.h"

/* A thread must stay for several counts to matter, so one that passes by changes nothing. */
enum { COUNT_PERIOD = VD_MILLISECONDS(1), COUNTS_AVERAGED = 16 };

void vd__cores_open(struct cores *cores, const char *census, size_t count) {
  const int descriptor = open(census, O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0)
    *cores = (struct cores){.count = count, .census = descriptor};
}

void vd__cores_close(struct cores *cores) {
  if (cores_are_counted(cores))
    (void)close(cores->census);
}

/* The line has three averages, and then "runnable/all". */
static size_t count_runnable(const struct cores *cores) {
  char line[128] = "", runnable[16] = "";
  (void)!pread(cores->census, line, sizeof line - 1, 0);
  (void)sscanf(line, "%*s %*s %*s %15[0-9]", runnable);
  return strtoul(runnable, NULL, 10);
}

void vd__cores_recount(struct cores *cores, size_t awake, instant now) {
  if (now - cores->counted < COUNT_PERIOD)
    return;
  const size_t runnable = count_runnable(cores);
  const size_t others = runnable > awake ? runnable - awake : 0;
  cores->taken += ((double)others - cores->taken) / COUNTS_AVERAGED;
  cores->counted = now;
}
