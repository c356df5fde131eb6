/* Decoded events in the form that passes from the thread that decodes to the one that reads. */
#ifndef MONITOR_TRACE_BATCH_H
#define MONITOR_TRACE_BATCH_H

#include <stdalign.h>

#include "monitor/trace/cursor.h"
#include "monitor/trace/reader.h"

enum { BATCH_LENGTH = 2048 };

/* An event or a tick in one cache line. What its verb does not use is zero. */
struct entry {
  uint64_t stamp;
  vd_ref from;
  vd_ref to;
  union {
    const struct message *message;
    const struct protocol *protocol; /* of a create or a done */
  };
  const void *arguments;
  const void *results;
  union {
    const char *name; /* of a create, whose detail says which of these two it has */
    uint64_t ordinal;
    instant time;
  };
  uint32_t flight; /* its message's place among those in flight, from 1 */
  uint8_t verb;    /* enum verb */
  uint8_t mode;    /* enum send_mode */
  uint8_t detail;  /* of its record's tag */
  int8_t status;
};

/* What its entries point to lasts until this batch is emptied, if no later one is emptied first. */
struct batch {
  alignas(CACHE_LINE) struct entry entries[BATCH_LENGTH];
  size_t count;
  enum reader_status status; /* READER_EVENT if another batch follows */
  struct block *spent;       /* those whose last record is among the entries */
  size_t weight;             /* the bytes that it keeps alive outside itself */
  struct scratch scratch;
};

#endif
