/* Reads and decodes a log's batches on up to two threads, and hands them over in order.
 *
 * One thread at a time has the turn to read. It passes the turn on before it decodes its batch,
 * unless later batches depend on this one. The caller's thread works like the second whenever its
 * next batch is not ready. Only it ever waits for input, and only with no batch outstanding, so
 * what has arrived is never held up and the second thread can always be joined. */
#ifndef TOOLS_LOGS_PIPELINE_H
#define TOOLS_LOGS_PIPELINE_H

#include "tools/logs/lines.h"

/* A format's part of the work. Its owner embeds it. */
struct decoder {
  /* Whether decoding the batch will neither change the decoder nor leave a record unfinished. It is
   * asked with the turn held. */
  bool (*is_independent)(struct decoder *decoder, const struct batch *batch);
  void (*decode)(struct decoder *decoder, struct batch *batch);
  bool has_secrets; /* as each batch is told */
};

struct pipeline;

/* The arguments must outlive the pipeline. NULL if memory ran out. */
struct pipeline *pipeline_open(struct lines *lines, struct decoder *decoder);

/* The next batch, which lasts until the next call. None follows one that is last or has failed. */
const struct batch *pipeline_next(struct pipeline *pipeline);

/* Takes NULL too. */
void pipeline_close(struct pipeline *pipeline);

#endif
