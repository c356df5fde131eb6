/* Cuts a file or a stream into batches of whole lines. One thread at a time may use it. */
#ifndef TOOLS_LOGS_LINES_H
#define TOOLS_LOGS_LINES_H

#include "tools/logs/batch.h"

/* It starts as zeroes, with a descriptor and a name. */
struct lines {
  int descriptor;
  const char *name;
  size_t awaited_size;  /* unless it is 0, reading goes on until a line is whole or has this size */
  uint64_t size;        /* of all that has been read */
  uint64_t count;       /* handed out so far */
  struct text rest;     /* read, and not handed out */
  bool is_rewound;      /* so that the next batch is made of `rest` alone */
  bool is_after_return; /* the last byte read was \r */
};

/* Whether lines_read would return without waiting. */
bool lines_are_ready(const struct lines *lines);

/* Reads, and starts `batch` afresh with the lines that are then whole, which may be none.
 * False, with an error in the batch, if the input cannot be read or is not text. */
bool lines_read(struct lines *lines, struct batch *batch);

/* Has the unfinished end of the latest batch start the next. */
void lines_take_back(struct lines *lines, const struct batch *batch);

void lines_free(struct lines *lines);

#endif
