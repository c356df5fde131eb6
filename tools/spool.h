/* Output that has to wait for the end. It moves to a nameless temporary file as it grows. */
#ifndef TOOLS_SPOOL_H
#define TOOLS_SPOOL_H

#include <stdint.h>

#include "base/text.h"

/* All zeroes is an empty spool. */
struct spool {
  struct text tail;
  uint64_t file_size; /* of what precedes the tail */
  int file;           /* a descriptor, unless that is 0 */
  int error;          /* the errno of the first failure, or 0 */
};

static inline bool spool_is_empty(const struct spool *spool) {
  return spool->file_size == 0 && spool->tail.length == 0;
}

void spool_append(struct spool *spool, const char *bytes, size_t length);

/* Copies it all to standard output, or sets `error`. */
void spool_print(struct spool *spool);

/* Copies out bytes that one call appended, or sets `error`. */
void spool_read(struct spool *spool, uint64_t offset, void *bytes, size_t length);

void spool_free(struct spool *spool);

#endif
