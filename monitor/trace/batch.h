/* A run of decoded events, which passes from the thread that decodes to the one that reads. */
#ifndef MONITOR_TRACE_BATCH_H
#define MONITOR_TRACE_BATCH_H

#include <stdalign.h>

#include "monitor/trace/blocks.h"
#include "monitor/trace/reader.h"

enum { BATCH_LENGTH = 1024 };

/* What its events point to lasts until this batch is emptied, if no later one is emptied first.
 * Their passages belong to whoever reads them, who clears each at its emit: when that was decoded,
 * an earlier message may still have been using the place. */
struct batch {
  alignas(CACHE_LINE) struct event events[BATCH_LENGTH];
  size_t count;
  enum reader_status status; /* READER_EVENT if another batch follows */
  struct block *spent;       /* those whose last record is among the events */
  size_t weight;             /* the bytes that it keeps alive outside itself */
  uint64_t offset;           /* how far the file had been read when it was filled */
  uint64_t event_count;      /* up to its end */
  struct scratch scratch;
};

/* An empty batch, or NULL if memory ran out. */
struct batch *vd__batch_create(void);

/* Frees what its events point to. */
void vd__batch_empty(struct batch *batch);

/* Takes NULL too. */
void vd__batch_free(struct batch *batch);

#endif
