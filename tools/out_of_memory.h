/* The command's diagnostic for running out of memory. */
#ifndef TOOLS_OUT_OF_MEMORY_H
#define TOOLS_OUT_OF_MEMORY_H

#include "base/text.h"

/* Appends it, with no newline, and returns false. */
static inline bool fail_for_memory(struct text *error) {
  vd__text_add(error, "vedette: out of memory");
  return false;
}

#endif
