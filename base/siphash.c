/* SipHash-2-4, the function of Aumasson and Bernstein. */
#include "base/siphash.h"

#include <endian.h>
#include <string.h>

enum { ROUNDS_PER_WORD = 2, FINAL_ROUNDS = 4 };

static inline uint64_t rotate(uint64_t word, unsigned distance) {
  return word << distance | word >> (64 - distance);
}

static inline void mix(uint64_t *sum, uint64_t *other, unsigned distance) {
  *sum += *other;
  *other = rotate(*other, distance) ^ *sum;
}

static inline void stir(uint64_t state[4], unsigned rounds) {
  while (rounds-- > 0) {
    mix(&state[0], &state[1], 13);
    mix(&state[2], &state[3], 16);
    state[0] = rotate(state[0], 32);
    mix(&state[2], &state[1], 17);
    mix(&state[0], &state[3], 21);
    state[2] = rotate(state[2], 32);
  }
}

static inline void absorb(uint64_t state[4], uint64_t word) {
  state[3] ^= word;
  stir(state, ROUNDS_PER_WORD);
  state[0] ^= word;
}

uint64_t vd__siphash(const struct siphash_key *key, const void *bytes, size_t size) {
  uint64_t state[4] = {key->low ^ 0x736F6D6570736575, key->high ^ 0x646F72616E646F6D,
                       key->low ^ 0x6C7967656E657261, key->high ^ 0x7465646279746573};
  const uint8_t *at = bytes;
  uint64_t word;
  for (size_t left = size / sizeof word; left > 0; left--, at += sizeof word) {
    memcpy(&word, at, sizeof word);
    absorb(state, le64toh(word));
  }
  word = (uint64_t)size << 56;
  for (size_t i = 0; i < size % sizeof word; i++)
    word |= (uint64_t)at[i] << 8 * i;
  absorb(state, word);
  state[2] ^= 0xFF;
  stir(state, FINAL_ROUNDS);
  return state[0] ^ state[1] ^ state[2] ^ state[3];
}
