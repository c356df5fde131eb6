/* Turns a unit's declarations into a typed C interface. */
#ifndef TOOLS_GEN_GENERATE_H
#define TOOLS_GEN_GENERATE_H

#include "monitor/lang/unit.h"

/* The first line of a generated header or source contains this. */
#define GENERATED_MARKER "Written by vedette gen"

/* Appends the text of FILE.vd.h to `header` and that of FILE.vd.c to `tables`. False, with a
 * diagnostic appended to `error`, if the declarations cannot be written in C.
 *
 * Only code that `is_for_library` has the tables and the handlers of the library's file. */
bool generate(const struct unit *unit, bool is_for_library, struct text *header,
              struct text *tables, struct text *error);

#endif
