/* Automata in the FC2 format of INRIA's FC2Tools. */
#ifndef TOOLS_LTS_FC2_FC2_H
#define TOOLS_LTS_FC2_FC2_H

#include "tools/lts/aut.h"

/* Reads the main net. The word `tau` is the internal action, as are the strings that the dialect
 * says. Either way, lts_free follows. */
bool fc2_read(struct aut_input input, struct lts *lts, struct alphabet *alphabet,
              struct aut_dialect *dialect, struct effort *effort);

/* The caller asks the stream for its errors, and was_interrupted whether it may have stopped short.
 */
void fc2_write(FILE *out, const struct lts *lts, const struct alphabet *alphabet);

#endif
