/* The requests that a connection has in flight. Their answers come in any order, and are kept until
 * all can be written in the order of the requests. All zeroes is an empty batch. */
#ifndef BATCH_H
#define BATCH_H

#include "buffer.h"
#include "kv.vd.h"

enum { BATCH_SIZE = 64 };

struct slot {
  size_t awaited;      /* answers: one, or one for each key of a DEL */
  int64_t sum;         /* of the numbers in those that have come */
  const char *failure; /* the reply to give if one of them never will */
  size_t offset;       /* with `size`, the finished reply's place in `replies` */
  size_t size;
};

struct batch {
  struct slot slots[BATCH_SIZE];
  size_t count;
  size_t awaited; /* by all the slots */
  struct buffer replies;
};

static inline bool batch_is_full(const struct batch *batch) {
  return batch->count == BATCH_SIZE || batch->awaited >= BATCH_SIZE;
}

/* Adds a request that takes `calls` answers, and returns its index. */
size_t batch_add(struct batch *batch, size_t calls);

/* Each takes the outcome of one call, or fails with VD_ENOMEM. `failure` must be a constant. */
int batch_answer(struct batch *batch, size_t index, Value answer);
int batch_fail(struct batch *batch, size_t index, const char *failure);

/* A request's reply as it goes on the wire, once nothing is awaited. */
vd_bytes batch_reply(const struct batch *batch, size_t index);

void batch_clear(struct batch *batch);
void batch_free(struct batch *batch);

#endif
