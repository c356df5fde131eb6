/* Seeded random bits, and hashes of numbers. Neither is fit for secrets. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

/* SplitMix64. */
static inline uint64_t next_random(uint64_t *state) {
  uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
  return bits ^ bits >> 31;
}

/* A hash of two numbers, in that order. It is never 0, so a table takes it as a key. */
static inline uint64_t mix(uint64_t first, uint64_t second) {
  uint64_t state = next_random(&first) + second;
  return next_random(&state) | 1;
}

#endif
