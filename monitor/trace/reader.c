/* Merges a trace's blocks by stamp, and releases their events as watermarks cover them. */
#include "monitor/trace/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "monitor/trace/decode.h"
#include "monitor/trace/input.h"

/* A block outlasts one watermark at most, so no sound trace has more than two rounds open. */
enum { OPEN_BLOCK_LIMIT = 2 * LANE_LIMIT, OPEN_SIZE_LIMIT = 2 * ROUND_SIZE_LIMIT };

/* A block with records left. Its cursor stands just after the clock of the next one. */
struct block {
  uint64_t stamp; /* of that record */
  struct cursor cursor;
  struct baseline baseline;
  uint8_t *records;
  size_t size;
  uint64_t offset; /* in the file */
};

struct reader {
  enum reader_status status;
  ARRAY(struct block *) heap; /* each has a lower stamp than its two children */
  struct block *spent;        /* has no records left, but the last event points into it */
  size_t open_size;
  uint64_t watermark;
  uint64_t last_stamp;
  uint64_t event_count;
  const char *why_cut;
  struct decoder decoder;
  struct input input;
  struct unit *declarations;
};

static void sift_up(struct block **heap, size_t index) {
  struct block *moving = heap[index];
  for (; index > 0 && moving->stamp < heap[(index - 1) / 2]->stamp; index = (index - 1) / 2)
    heap[index] = heap[(index - 1) / 2];
  heap[index] = moving;
}

static inline void sift_down(struct block **heap, size_t count) {
  struct block *moving = heap[0];
  size_t index = 0;
  for (size_t child; (child = 2 * index + 1) < count; index = child) {
    child += child + 1 < count && heap[child + 1]->stamp < heap[child]->stamp;
    if (moving->stamp < heap[child]->stamp)
      break;
    heap[index] = heap[child];
  }
  heap[index] = moving;
}

/* A problem here stays in the cursor, and comes out when the record's turn does. */
static inline void take_clock(struct block *block) {
  block->baseline.clock +=
      cursor_at_most(&block->cursor, CLOCK_MAX - block->baseline.clock, "has a clock out of range");
  block->stamp = stamp_make(block->baseline.clock, stamp_lane(block->stamp));
}

static void free_block(struct reader *reader, struct block *block) {
  reader->open_size -= block->size;
  free(block->records);
  free(block);
}

static bool open_block(struct reader *reader, const struct frame *frame) {
  struct input *input = &reader->input;
  if (frame->lane >= LANE_LIMIT)
    return vd__input_reject(input, frame, "has a lane out of range");
  if (reader->heap.count == OPEN_BLOCK_LIMIT)
    return vd__input_reject(input, frame, "is one block too many without a watermark");
  struct block *block = ARRAY_RESERVE(&reader->heap, 1) ? malloc(sizeof *block) : NULL;
  if (!block)
    return vd__input_fail(input, "out of memory");
  *block = (struct block){.stamp = stamp_make(0, frame->lane), .offset = frame->offset};
  const size_t size_limit = MIN(OPEN_SIZE_LIMIT - reader->open_size, ROUND_SIZE_LIMIT);
  block->records = vd__input_decompress(input, frame, size_limit, &block->size);
  if (!block->records) {
    free(block);
    return false;
  }

  block->cursor = (struct cursor){.at = block->records, .end = block->records + block->size};
  take_clock(block);
  reader->open_size += block->size;
  reader->heap.items[reader->heap.count++] = block;
  sift_up(reader->heap.items, reader->heap.count - 1);
  return stamp_clock(block->stamp) > reader->watermark ||
         vd__input_reject(input, frame, "does not begin with an event after the last watermark");
}

static bool raise_watermark(struct reader *reader, const struct frame *frame) {
  struct watermark stored;
  if (frame->body_size != sizeof stored)
    return vd__input_reject(&reader->input, frame, "is a watermark of the wrong size");
  memcpy(&stored, frame->body, sizeof stored);
  if (le64toh(stored.clock) < reader->watermark)
    return vd__input_reject(&reader->input, frame, "is a watermark below an earlier one");
  reader->watermark = le64toh(stored.clock);
  return true;
}

static bool reach_end(struct reader *reader, const struct frame *frame) {
  static const char *const reasons[] = {
      [ENDING_SIZE_LIMIT] = "the recording reached its size limit",
      [ENDING_NO_MEMORY] = "the recording ran out of memory",
      [ENDING_OVERRUN] = "the recording was given too much at once",
  };
  if (frame->body_size != 1 || frame->body[0] >= COUNT_OF(reasons))
    return vd__input_reject(&reader->input, frame, "is no known end marker");
  const enum ending ending = frame->body[0];
  if (ending == ENDING_COMPLETE && reader->heap.count > 0)
    return vd__input_reject(&reader->input, frame, "ends the run before its last events");
  reader->status = ending == ENDING_COMPLETE ? READER_COMPLETE : READER_CUT;
  reader->why_cut = reasons[ending];
  return vd__input_finish(&reader->input);
}

static bool take_frame(struct reader *reader, const struct frame *frame) {
  switch (frame->kind) {
  case FRAME_BLOCK:
    return open_block(reader, frame);
  case FRAME_WATERMARK:
    return raise_watermark(reader, frame);
  case FRAME_END:
    return reach_end(reader, frame);
  default:
    return vd__input_reject(&reader->input, frame, "is of a kind that cannot stand there");
  }
}

static inline bool has_covered_event(const struct reader *reader) {
  return reader->heap.count > 0 && stamp_clock(reader->heap.items[0]->stamp) <= reader->watermark;
}

/* Reads frames until an event can be released, or the status says why none will be. */
NOINLINE static void read_on(struct reader *reader) {
  if (reader->spent)
    free_block(reader, reader->spent);
  reader->spent = NULL;
  while (reader->status == READER_EVENT && !has_covered_event(reader)) {
    struct frame frame;
    const enum input_status status = vd__input_frame(&reader->input, &frame);
    if (status == INPUT_EXHAUSTED) {
      reader->status = READER_CUT;
      reader->why_cut = "it has no end marker, so the run was killed, is still going, or could not "
                        "write more";
    } else if (status == INPUT_FAILED || !take_frame(reader, &frame)) {
      reader->status = READER_FAILED;
    }
  }
}

static enum reader_status reject_event(struct reader *reader, const struct block *block) {
  vd__input_fail(&reader->input, "event %" PRIu64 ", in the block at byte %" PRIu64 ", %s",
                 reader->event_count, block->offset, block->cursor.problem);
  return reader->status = READER_FAILED;
}

enum reader_status vd__reader_next(struct reader *reader, struct event *event) {
  if (UNLIKELY(reader->spent || !has_covered_event(reader)))
    read_on(reader);
  if (UNLIKELY(reader->status != READER_EVENT))
    return reader->status;

  struct block **heap = reader->heap.items;
  struct block *block = heap[0];
  event_clear(event);
  event->stamp = block->stamp;
  event->number = ++reader->event_count;
  vd__record_decode(&reader->decoder, &block->cursor, &block->baseline, event);
  if (UNLIKELY(block->stamp <= reader->last_stamp) && !block->cursor.problem &&
      !(event->verb == VERB_DROP && event->passage->stamp == reader->last_stamp))
    vd__cursor_fail(&block->cursor, "is out of order");
  reader->last_stamp = block->stamp;
  if (UNLIKELY(block->cursor.problem))
    return reject_event(reader, block);

  if (LIKELY(block->cursor.at < block->cursor.end)) {
    take_clock(block);
  } else {
    reader->spent = block;
    heap[0] = heap[--reader->heap.count];
  }
  sift_down(heap, reader->heap.count);
  return READER_EVENT;
}

static bool parse_declarations(struct reader *reader, const char *bytes, size_t size) {
  struct input *input = &reader->input;
  struct text diagnostic = {0};
  reader->declarations = vd__unit_parse("(declarations)", bytes, size, NULL, &diagnostic);
  if (!reader->declarations) {
    vd__input_fail(input, "the declarations in the trace cannot be loaded");
    vd__text_add(input->error, vd__text_string(&diagnostic));
  }
  vd__text_free(&diagnostic);
  if (!reader->declarations)
    return false;
  reader->decoder.schema = reader->declarations->schema;
  return reader->declarations->spec_count == 0 ||
         vd__input_fail(input, "the trace is damaged: its declarations include a spec");
}

static bool read_header(struct reader *reader, int descriptor, const char *name,
                        struct text *error) {
  struct input *input = &reader->input;
  struct frame frame;
  enum input_status status = vd__input_open(input, descriptor, name, error);
  if (status == INPUT_READ)
    status = vd__input_frame(input, &frame);
  if (status == INPUT_EXHAUSTED)
    return vd__input_fail(input, "the trace ends at byte %" PRIu64 ", inside its header",
                          input->offset);
  if (status != INPUT_READ)
    return false;
  if (frame.kind != FRAME_DECLARATIONS)
    return vd__input_reject(input, &frame, "should hold the declarations");

  size_t size;
  uint8_t *bytes = vd__input_decompress(input, &frame, DECLARATIONS_SIZE_LIMIT, &size);
  const bool is_parsed = bytes && parse_declarations(reader, (const char *)bytes, size);
  free(bytes);
  return is_parsed;
}

struct reader *vd__reader_open(int descriptor, const char *name, struct text *error) {
  struct reader *reader = calloc(1, sizeof *reader);
  if (!reader) {
    vd__text_add(error, "out of memory\n");
    return NULL;
  }
  if (read_header(reader, descriptor, name, error))
    return reader;
  vd__reader_free(reader);
  return NULL;
}

const struct unit *vd__reader_declarations(const struct reader *reader) {
  return reader->declarations;
}

const char *vd__reader_why_cut(const struct reader *reader) {
  return reader->why_cut;
}

void vd__reader_free(struct reader *reader) {
  if (!reader)
    return;
  for (size_t i = 0; i < reader->heap.count; i++)
    free_block(reader, reader->heap.items[i]);
  if (reader->spent)
    free_block(reader, reader->spent);
  free(reader->heap.items);
  vd__decoder_free(&reader->decoder);
  vd__input_free(&reader->input);
  vd__unit_free(reader->declarations);
  free(reader);
}
