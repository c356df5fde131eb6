/* Output that has to wait for the end. It moves to a nameless temporary file as it grows. */
#ifndef TOOLS_VIEW_SPOOL_H
#define TOOLS_VIEW_SPOOL_H

#include <stdio.h>

#include "base/text.h"

/* All zeroes is an empty spool. */
struct spool {
  struct text tail;
  FILE *file; /* what precedes the tail, or NULL */
  int error;  /* the errno of the first failure, or 0 */
};

static inline bool spool_is_empty(const struct spool *spool) {
  return !spool->file && spool->tail.length == 0;
}

void spool_append(struct spool *spool, const char *bytes, size_t length);

/* Copies it all to standard output, or sets `error`. */
void spool_print(struct spool *spool);

void spool_free(struct spool *spool);

#endif
