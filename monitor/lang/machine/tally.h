/* What the instances of one spec have done, so that one which checked nothing stands out. */
#ifndef MONITOR_LANG_MACHINE_TALLY_H
#define MONITOR_LANG_MACHINE_TALLY_H

#include <stdbool.h>
#include <stdint.h>

struct tally {
  uint64_t instances; /* with `each`, one for each time that a handler ran for a key not in use */
  uint64_t events;    /* that some pattern of the spec is about */
  uint64_t violations;
  uint64_t doubts;   /* findings that are inconclusive */
  bool had_deadline; /* an obligation with `within` was opened */
  uint64_t runs[];   /* of each of automaton->handlers */
};

#endif
