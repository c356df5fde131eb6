/* Every run would parse the same declarations and specs, which can take as long as all the rest.
 * So a first run says on the board what they are, and the nursery parses them for those that
 * follow. */
#ifndef RUNTIME_CONTROL_PRIMER_H
#define RUNTIME_CONTROL_PRIMER_H

#include "monitor/lang/unit.h"

/* For the nursery, after a run. */
void vd__primer_prepare(void);

/* For a run. Each lends a unit, or gives NULL if there is none like that. To free one would copy
 * its pages. */
struct unit *vd__primer_lend_declarations(const struct text *text);
struct unit *vd__primer_lend_specs(const char *path, const struct schema *schema);

#endif
