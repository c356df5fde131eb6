/* Makes the schedule of a finding simpler. */
#ifndef TOOLS_EXPLORE_SHRINK_H
#define TOOLS_EXPLORE_SHRINK_H

#include "tools/explore/search.h"

/* Replaces the search's discovery with one that finds the same with fewer faults, then sooner, and
 * then nearer to the order in which things arise. False if it could not be repeated at all. */
bool shrink(struct search *search);

#endif
