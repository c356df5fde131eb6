/* The memory of a batch. */
#include "monitor/trace/batch.h"

struct batch *vd__batch_create(void) {
  struct batch *batch = aligned_alloc(alignof(struct batch), sizeof *batch);
  if (!batch)
    return NULL;
  /* Field by field, so that the pages of events are not touched before they are needed. */
  batch->spent = NULL;
  batch->scratch.arena = (struct arena){0};
  vd__batch_empty(batch);
  return batch;
}

void vd__batch_empty(struct batch *batch) {
  while (batch->spent) {
    struct block *block = batch->spent;
    batch->spent = block->next_spent;
    block_free(block);
  }
  scratch_empty(&batch->scratch);
  batch->count = 0;
  batch->weight = 0;
}

void vd__batch_free(struct batch *batch) {
  if (batch)
    vd__batch_empty(batch);
  free(batch);
}
