/* The workloads that measure a payload, at three sizes. In each of a few pairs, a source keeps a
 * window of payloads on their way to a sink, which looks at the last byte and answers. */
#include <stdlib.h>
#include <string.h>

#include "workload.h"

enum { PAIRS = 4, WINDOW = 8, FILLING = 7 };

static uint8_t *new_block(size_t size) {
  uint8_t *block = malloc(size);
  if (!block)
    give_up(VD_ENOMEM);
  return memset(block, FILLING, size);
}

static int64_t last_byte(const void *data, size_t size) {
  return ((const uint8_t *)data)[size - 1];
}

/* What a source has done so far. */
struct progress {
  Tally_ref tally;
  int64_t unsent;
  int64_t unanswered;
  int64_t checksum;
};

static void count_answer(vd_ctx *cx, struct progress *progress, int64_t value) {
  progress->checksum += value;
  if (--progress->unanswered == 0)
    must(Tally_send_add(cx, progress->tally, progress->checksum));
}

static struct plan plan_payloads(int64_t count) {
  return (struct plan){.units = PAIRS * count,
                       .reports = PAIRS,
                       .checksum = PAIRS * (sum_to(count) + count * FILLING)};
}

/* copy: the source writes a new number into its one block before each send. */

struct CopySource {
  struct progress progress;
  CopySink_ref sink;
  uint8_t *block;
  size_t size;
};

static void free_block(vd_ctx *cx, CopySource *self) {
  free(self->block);
}
VD_CLASS(CopySource, .fini = free_block);

static void send_copy(vd_ctx *cx, CopySource *self) {
  const int64_t number = self->progress.unsent--;
  memcpy(self->block, &number, sizeof number);
  must(
      CopySink_send_read(cx, self->sink, CopySource_self(cx), (vd_bytes){self->block, self->size}));
}

void CopySource_init(vd_ctx *cx, CopySource *self, Tally_ref tally, int64_t size, int64_t count) {
  self->progress = (struct progress){.tally = tally, .unsent = count, .unanswered = count};
  self->size = (size_t)size;
  self->block = new_block(self->size);
  must(CopySink_spawn(cx, NULL, &self->sink));
  for (int i = 0; i < WINDOW && self->progress.unsent > 0; i++)
    send_copy(cx, self);
}

void CopySource_on_answer(vd_ctx *cx, CopySource *self, int64_t value) {
  count_answer(cx, &self->progress, value);
  if (self->progress.unsent > 0)
    send_copy(cx, self);
}

struct CopySink {};
VD_CLASS(CopySink);

void CopySink_on_read(vd_ctx *cx, CopySink *self, CopySource_ref source, vd_bytes payload) {
  int64_t number;
  memcpy(&number, payload.data, sizeof number);
  must(CopySource_send_answer(cx, source, number + last_byte(payload.data, payload.size)));
}

/* move: the sink gives each buffer back with its answer, and the source sends it again. */

struct MoveSource {
  struct progress progress;
  MoveSink_ref sink;
};
VD_CLASS(MoveSource);

static void send_buffer(vd_ctx *cx, MoveSource *self, vd_buffer payload) {
  must(MoveSink_send_read(cx, self->sink, MoveSource_self(cx), self->progress.unsent--, payload));
}

void MoveSource_init(vd_ctx *cx, MoveSource *self, Tally_ref tally, int64_t size, int64_t count) {
  self->progress = (struct progress){.tally = tally, .unsent = count, .unanswered = count};
  must(MoveSink_spawn(cx, NULL, &self->sink));
  for (int i = 0; i < WINDOW && self->progress.unsent > 0; i++)
    send_buffer(cx, self, (vd_buffer){new_block((size_t)size), (size_t)size});
}

void MoveSource_on_answer(vd_ctx *cx, MoveSource *self, int64_t value, vd_buffer payload) {
  count_answer(cx, &self->progress, value);
  if (self->progress.unsent > 0)
    send_buffer(cx, self, payload);
  else
    free(payload.data);
}

struct MoveSink {};
VD_CLASS(MoveSink);

void MoveSink_on_read(vd_ctx *cx, MoveSink *self, MoveSource_ref source, int64_t number,
                      vd_buffer payload) {
  must(MoveSource_send_answer(cx, source, number + last_byte(payload.data, payload.size), payload));
}

#define PAYLOAD_WORKLOAD(variable, name, Source, bytes, count)                        \
  static void start_##variable(vd_ctx *cx, Tally_ref tally, int64_t size) {           \
    for (int i = 0; i < PAIRS; i++)                                                   \
      must(Source##_spawn(cx, NULL, tally, bytes, size, NULL));                       \
  }                                                                                   \
  const struct workload variable = {name, "round trip", count, .plan = plan_payloads, \
                                    .start = start_##variable}

PAYLOAD_WORKLOAD(copy_100, "copy-100", CopySource, 100, 250000);
PAYLOAD_WORKLOAD(copy_4k, "copy-4k", CopySource, 4 << 10, 150000);
PAYLOAD_WORKLOAD(copy_1m, "copy-1m", CopySource, 1 << 20, 200);
PAYLOAD_WORKLOAD(move_100, "move-100", MoveSource, 100, 400000);
PAYLOAD_WORKLOAD(move_4k, "move-4k", MoveSource, 4 << 10, 400000);
PAYLOAD_WORKLOAD(move_1m, "move-1m", MoveSource, 1 << 20, 250000);
