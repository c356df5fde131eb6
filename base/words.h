/* Copies a few words. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include <stdint.h>
#include <string.h>

/* Copies `size` bytes, rounded up to whole words, for which both sides must have room. On what was
 * just written word by word, memcpy's wide loads would stall, and GCC may make it a slow string
 * instruction. */
static inline void copy_by_words(void *to, const void *from, size_t size) {
  for (size_t at = 0; at < size; at += sizeof(uint64_t))
    memcpy((char *)to + at, (const char *)from + at, sizeof(uint64_t));
}

#endif
