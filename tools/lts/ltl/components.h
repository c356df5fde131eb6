/* The strongly connected components of a product. One is accepting if it has a cycle that is fair
 * and that the automaton accepts. */
#ifndef TOOLS_LTS_LTL_COMPONENTS_H
#define TOOLS_LTS_LTL_COMPONENTS_H

#include "tools/lts/ltl/product.h"

#define FIRST_ACCEPTING (UINT32_C(1) << 31)

/* Fills an empty grid of phases by states, and counts the accepting components. The nodes of each
 * get a number of its own, from FIRST_ACCEPTING, and all other nodes have less. */
bool components_mark(struct product *product, struct grid *marks, uint32_t *accepting_count);

#endif
