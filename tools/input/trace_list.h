/* The files that a command line names, as a supply of nodes' traces. */
#ifndef TOOLS_INPUT_TRACE_LIST_H
#define TOOLS_INPUT_TRACE_LIST_H

#include "tools/merge/supply.h"

struct trace_list {
  struct supply supply;
  const char *const *paths; /* that are yet to be opened, and then NULL */
};

/* If it `follows` them, it waits for each to exist. It says itself why one cannot be opened. */
struct trace_list trace_list_of(const char *const *paths, bool follows);

#endif
