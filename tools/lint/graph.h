/* Which states of a spec lead to which, whatever the guards. */
#ifndef TOOLS_LINT_GRAPH_H
#define TOOLS_LINT_GRAPH_H

#include "tools/lint/linter.h"

struct graph {
  size_t count;     /* of states */
  bool *leads;      /* a row for each state */
  bool *is_reached; /* from the first state */
  bool *can_end;    /* it is final, or leads to a state that is */
};

const struct graph *build_graph(struct linter *linter);

/* Marks the state and all that lead to it, but goes through none that is marked already. */
void mark_origins(const struct graph *graph, size_t state, bool *marks);

#endif
