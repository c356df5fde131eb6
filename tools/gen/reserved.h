/* The words that already mean something where generated code is compiled. */
#ifndef TOOLS_GEN_RESERVED_H
#define TOOLS_GEN_RESERVED_H

#include <stdbool.h>

/* Where a name appears. Each place rules out all that the one before it does. */
enum place {
  PLACE_C_MEMBER, /* a member of a struct, as C sees it */
  PLACE_MEMBER,   /* the same, in C and C++ */
  PLACE_ORDINARY, /* a parameter, or a name at file scope */
};

/* NULL if `word` is free in `place`, or else what it is, such as "a keyword of C". */
const char *reserved_as(const char *word, enum place place);

/* Whether `word` starts as the compiler's own names do, which no suffix mends. */
bool belongs_to_compiler(const char *word);

#endif
