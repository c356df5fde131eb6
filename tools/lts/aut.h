/* Graphs in the Aldebaran format of CADP and mCRL2. */
#ifndef TOOLS_LTS_AUT_H
#define TOOLS_LTS_AUT_H

#include <stdio.h>

#include "tools/lts/graph.h"

/* Writes a whole graph, with its states numbered breadth-first. If it has several initial states,
 * one more leads to each by an internal action. False if memory ran out. */
bool aut_write(const struct graph *graph, FILE *out);

#endif
