/* The requests that a connection has in flight. */
#include "batch.h"

#include "value.h"

size_t batch_add(struct batch *batch, size_t calls) {
  batch->slots[batch->count] = (struct slot){.awaited = calls};
  batch->awaited += calls;
  return batch->count++;
}

int batch_answer(struct batch *batch, size_t index, Value answer) {
  struct slot *slot = &batch->slots[index];
  slot->sum += answer.number;
  if (slot->awaited == 1) {
    answer.number = slot->sum;
    slot->offset = batch->replies.size;
    const int error =
        value_encode(slot->failure ? error_value(slot->failure) : answer, &batch->replies);
    if (error)
      return error;
    slot->size = batch->replies.size - slot->offset;
  }
  slot->awaited--;
  batch->awaited--;
  return 0;
}

int batch_fail(struct batch *batch, size_t index, const char *failure) {
  batch->slots[index].failure = failure;
  return batch_answer(batch, index, (Value){0});
}

vd_bytes batch_reply(const struct batch *batch, size_t index) {
  return (vd_bytes){batch->replies.data + batch->slots[index].offset, batch->slots[index].size};
}

void batch_clear(struct batch *batch) {
  batch->count = 0;
  buffer_clear(&batch->replies);
}

void batch_free(struct batch *batch) {
  buffer_free(&batch->replies);
}
