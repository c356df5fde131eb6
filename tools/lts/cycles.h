/* The cycles of a transition system. */
#ifndef TOOLS_LTS_CYCLES_H
#define TOOLS_LTS_CYCLES_H

#include "tools/lts/lts.h"

struct partition {
  state_index *classes; /* of each state, from 0. The caller frees them. */
  state_index count;
};

/* The strongly connected components, by internal edges or by all. Each has a greater number than
 * those that it leads to. */
bool lts_find_cycles(const struct lts *lts, bool are_internal, struct effort *effort,
                     struct partition *cycles);

#endif
