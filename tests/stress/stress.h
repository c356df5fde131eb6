/* What the stress programs share. They are plain executables, so that ThreadSanitizer can run them.
 */
#ifndef TESTS_STRESS_STRESS_H
#define TESTS_STRESS_STRESS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                            \
  do {                                                                              \
    if (!(condition)) {                                                             \
      (void)fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
      abort();                                                                      \
    }                                                                               \
  } while (0)

/* The number that a program was given at `position`, or `fallback`. */
static inline long argument(int argc, char **argv, int position, long fallback) {
  return argc > position ? strtol(argv[position], NULL, 10) : fallback;
}

/* For the arguments [ROUNDS [FIRST_SEED]]. Gives the first status that is not 0. */
static inline int run_rounds(int argc, char **argv, int (*run_round)(uint64_t seed)) {
  const long rounds = argument(argc, argv, 1, 100);
  const long first_seed = argument(argc, argv, 2, 0);
  int status = 0;
  for (long round = 0; round < rounds && status == 0; round++)
    status = run_round((uint64_t)(first_seed + round));
  return status;
}

static inline uint64_t random_below(uint64_t *seed, uint64_t bound) {
  *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (*seed >> 33) % bound;
}

#endif
