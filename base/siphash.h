/* SipHash-2-4: a keyed hash whose results say nothing of the key, nor of other results. */
#ifndef BASE_SIPHASH_H
#define BASE_SIPHASH_H

#include <stddef.h>
#include <stdint.h>

struct siphash_key {
  uint64_t low;
  uint64_t high;
};

uint64_t vd__siphash(const struct siphash_key *key, const void *bytes, size_t size);

#endif
