/* A short fair run that an automaton accepts. */
#ifndef TOOLS_LTS_LTL_LASSO_H
#define TOOLS_LTS_LTL_LASSO_H

#include "tools/lts/ltl/product.h"

/* For marks from components_mark, which found an accepting component. The run is the same every
 * time. Either way, the caller frees it. */
bool lasso_find(struct product *product, struct grid *marks, struct path *lasso);

#endif
