/* Merges a trace's blocks by stamp, and releases their events as watermarks cover them. */
#include "monitor/trace/merge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A block outlasts one watermark at most, so no sound trace has more than two rounds open. */
enum { OPEN_BLOCK_LIMIT = 2 * LANE_LIMIT, OPEN_SIZE_LIMIT = 2 * ROUND_SIZE_LIMIT };

static bool open_block(struct merger *merger, const struct frame *frame) {
  struct input *input = &merger->input;
  if (frame->lane >= LANE_LIMIT)
    return vd__input_reject(input, frame, "has a lane out of range");
  if (merger->heap.count == OPEN_BLOCK_LIMIT)
    return vd__input_reject(input, frame, "is one block too many without a watermark");
  struct block *block = ARRAY_RESERVE(&merger->heap, 1) ? malloc(sizeof *block) : NULL;
  if (!block)
    return vd__input_fail(input, "out of memory");
  *block = (struct block){.stamp = stamp_make(0, frame->lane),
                          .has_precedents = input->version >= FIRST_VERSION_WITH_PRECEDENTS,
                          .offset = frame->offset};
  const size_t size_limit = MIN(OPEN_SIZE_LIMIT - merger->open_size, ROUND_SIZE_LIMIT);
  block->records = vd__input_decompress(input, frame, size_limit, &block->size);
  if (!block->records) {
    free(block);
    return false;
  }

  block->cursor = (struct cursor){.at = block->records, .end = block->records + block->size};
  take_clock(block, &block->cursor);
  merger->open_size += block->size;
  merger->heap.items[merger->heap.count++] = block;
  sift_up(merger->heap.items, merger->heap.count - 1);
  return stamp_clock(block->stamp) > merger->watermark ||
         vd__input_reject(input, frame, "does not begin with an event after the last watermark");
}

static bool raise_watermark(struct merger *merger, const struct frame *frame) {
  struct watermark stored;
  if (frame->body_size != sizeof stored)
    return vd__input_reject(&merger->input, frame, "is a watermark of the wrong size");
  memcpy(&stored, frame->body, sizeof stored);
  if (le64toh(stored.clock) < merger->watermark)
    return vd__input_reject(&merger->input, frame, "is a watermark below an earlier one");
  merger->watermark = le64toh(stored.clock);
  merger->longest = (vd_duration)MIN(le64toh(stored.nanoseconds), VD_FOREVER);
  return true;
}

static bool reach_end(struct merger *merger, const struct frame *frame,
                      enum reader_status *status) {
  static const char *const reasons[] = {
      [ENDING_SIZE_LIMIT] = "the recording reached its size limit",
      [ENDING_NO_MEMORY] = "the recording ran out of memory",
      [ENDING_OVERRUN] = "the recording was given too much at once",
      [ENDING_SAVED] = "the flight recorder saved it while the run went on",
      [ENDING_EXCERPT] = "the model's run goes on beyond it",
  };
  const size_t known =
      merger->input.version >= FIRST_VERSION_WITH_CUES ? COUNT_OF(reasons) : ENDING_SAVED;
  if (frame->body_size != 1 || frame->body[0] >= known)
    return vd__input_reject(&merger->input, frame, "is no known end marker");
  const enum ending ending = frame->body[0];
  if (ending == ENDING_COMPLETE && merger->heap.count > 0)
    return vd__input_reject(&merger->input, frame, "ends the run before its last events");
  *status = ending == ENDING_COMPLETE ? READER_COMPLETE : READER_CUT;
  merger->why_cut = reasons[ending];
  return vd__input_finish(&merger->input);
}

/* The rounds that follow were recorded before the horizon was chosen, so they start afresh. */
static bool pass_horizon(struct merger *merger, const struct frame *frame) {
  if (!merger->lacks_beginning || merger->decoder.horizon > 0 || merger->heap.count > 0 ||
      frame->body_size > 0 || merger->watermark > CLOCK_MAX)
    return vd__input_reject(&merger->input, frame, "is a horizon that cannot stand there");
  merger->decoder.horizon = stamp_make(merger->watermark, LANE_LIMIT - 1);
  merger->decoder.last_stamp = 0;
  merger->watermark = 0;
  return true;
}

static bool take_frame(struct merger *merger, const struct frame *frame,
                       enum reader_status *status) {
  switch (frame->kind) {
  case FRAME_BLOCK:
    return open_block(merger, frame);
  case FRAME_WATERMARK:
    return raise_watermark(merger, frame);
  case FRAME_HORIZON:
    return pass_horizon(merger, frame);
  case FRAME_END:
    return reach_end(merger, frame, status);
  default:
    return vd__input_reject(&merger->input, frame, "is of a kind that cannot stand there");
  }
}

static inline bool has_event_by(const struct merger *merger, uint64_t clock) {
  return merger->heap.count > 0 && stamp_clock(merger->heap.items[0]->stamp) <= clock;
}

/* Reads frames until an event can be released, or the status says why none will be. */
static enum reader_status read_on(struct merger *merger) {
  enum reader_status status = READER_EVENT;
  while (status == READER_EVENT && !has_event_by(merger, merger->watermark)) {
    if (merger->is_ready && !merger->is_ready(merger->input.descriptor)) {
      merger->has_stalled = true;
      break;
    }
    struct frame frame;
    const enum input_status outcome = vd__input_frame(&merger->input, &frame);
    if (outcome == INPUT_EXHAUSTED) {
      status = READER_CUT;
      merger->why_cut = "it has no end marker, so the run was killed, is still going, or could not "
                        "write more";
    } else if (outcome == INPUT_FAILED || !take_frame(merger, &frame, &status)) {
      status = READER_FAILED;
    }
  }
  return status;
}

static void retire_first_block(struct merger *merger, struct batch *batch) {
  struct block *block = merger->heap.items[0];
  merger->heap.items[0] = merger->heap.items[--merger->heap.count];
  sift_down(merger->heap.items, merger->heap.count);
  merger->open_size -= block->size;
  block->next_spent = batch->spent;
  batch->spent = block;
  batch->weight += block->size;
}

static enum reader_status release_events(struct merger *merger, uint64_t clock,
                                         struct batch *batch) {
  while (has_event_by(merger, clock)) {
    const enum halt halt =
        vd__decode(&merger->decoder, merger->heap.items, merger->heap.count, clock, batch);
    if (halt == HALT_ENOUGH)
      break;
    if (halt == HALT_PROBLEM) {
      const struct block *block = merger->heap.items[0];
      vd__input_fail(&merger->input, "event %" PRIu64 ", in the block at byte %" PRIu64 ", %s",
                     merger->decoder.event_count + 1, block->offset, block->cursor.problem);
      return READER_FAILED;
    }
    retire_first_block(merger, batch);
  }
  return READER_EVENT;
}

/* What comes before the horizon has gaps, and is decoded only for the messages that it sends. */
static enum reader_status skip_events(struct merger *merger, uint64_t horizon,
                                      struct batch *batch) {
  const uint64_t event_count = merger->decoder.event_count;
  const enum reader_status status = release_events(merger, MIN(horizon, merger->watermark), batch);
  merger->decoder.event_count = event_count;
  batch->count = 0;
  return status;
}

void vd__merger_fill(struct merger *merger, struct batch *batch) {
  batch->status = read_on(merger);
  const uint64_t horizon = stamp_clock(merger->decoder.horizon);
  if (batch->status == READER_EVENT)
    batch->status = has_event_by(merger, horizon)
                        ? skip_events(merger, horizon, batch)
                        : release_events(merger, merger->watermark, batch);
  batch->weight += batch->scratch.spilled;
  batch->offset = merger->input.offset;
  batch->event_count = merger->decoder.event_count;
}

void vd__merger_free(struct merger *merger) {
  for (size_t i = 0; i < merger->heap.count; i++)
    block_free(merger->heap.items[i]);
  free(merger->heap.items);
  vd__flights_free(&merger->decoder.flights);
  vd__input_free(&merger->input);
}
