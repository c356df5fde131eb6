/* The `main` of a program that is run as `NAME SEED MODEL SPEC`, and writes those two files. */
#ifndef TESTS_PROVE_GENERATOR_H
#define TESTS_PROVE_GENERATOR_H

#include <stdlib.h>

#include "tests/dice.h"

/* Both get the same `plot`, a second seed for what they have in common. */
typedef void writer(uint64_t plot);

static inline int generate(int count, char **arguments, writer *write_model, writer *write_specs) {
  if (count != 4)
    return 2;
  seed = strtoull(arguments[1], NULL, 10);
  const uint64_t plot = seed * 7919 + below(1000);
  for (int i = 2; i < count; i++) {
    if (!(out = fopen(arguments[i], "w")))
      return 2;
    (i == 2 ? write_model : write_specs)(plot);
    if (fclose(out) != 0)
      return 2;
  }
  return 0;
}

#endif
