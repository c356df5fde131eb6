/* Reads the frames of a trace in one pass. */
#include "monitor/trace/input.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A body's memory grows by steps as its bytes arrive, whatever size its header claims. */
enum { READ_STEP = 1 << 20 };

bool vd__input_fail(struct input *input, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vd__text_escape(input->error, input->name, strlen(input->name));
  vd__text_add(input->error, ": error: ");
  vd__text_vprintf(input->error, format, arguments);
  vd__text_add(input->error, "\n");
  va_end(arguments);
  return false;
}

bool vd__input_reject(struct input *input, const struct frame *frame, const char *problem) {
  return vd__input_fail(input, "the trace is damaged: the frame at byte %" PRIu64 " %s",
                        frame->offset, problem);
}

static enum input_status read_exactly(struct input *input, void *destination, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t got = input->read(input->descriptor, (char *)destination + done, size - done);
    if (got == 0)
      return INPUT_EXHAUSTED;
    if (got > 0) {
      done += (size_t)got;
      input->offset += (size_t)got;
    } else if (errno != EINTR) {
      char buffer[128];
      vd__input_fail(input, "cannot read it: %s", strerror_r(errno, buffer, sizeof buffer));
      return INPUT_FAILED;
    }
  }
  return INPUT_READ;
}

static bool accept_version(struct input *input, uint32_t version) {
  input->version = version;
  if (version == 0)
    return vd__input_fail(input, "the trace is damaged: there is no format version 0");
  if (version > TRACE_VERSION)
    return vd__input_fail(input,
                          "the trace has format version %" PRIu32
                          ", and this release reads up to %d; it needs a newer Vedette",
                          version, TRACE_VERSION);
  return true;
}

enum input_status vd__input_open(struct input *input, int descriptor, read_function *source,
                                 const char *name, struct text *error) {
  *input = (struct input){
      .descriptor = descriptor, .read = source ? source : read, .name = name, .error = error};
  struct preamble preamble;
  const enum input_status status = read_exactly(input, &preamble, sizeof preamble);
  if (status == INPUT_FAILED)
    return status;
  if (input->offset == 0)
    vd__input_fail(input, "not a Vedette trace: it is empty");
  else if (*preamble.magic == '{')
    vd__input_fail(input, "this is JSON, and the .vdt file itself is needed here: an exported "
                          "trace can only be checked, and only by itself");
  else if (memcmp(preamble.magic, TRACE_MAGIC, MIN(input->offset, sizeof preamble.magic)) != 0)
    vd__input_fail(input, "not a Vedette trace: it does not begin as a .vdt file does");
  else if (status == INPUT_EXHAUSTED || accept_version(input, le32toh(preamble.version)))
    return status;
  return INPUT_FAILED;
}

static enum input_status read_body(struct input *input, size_t size) {
  enum input_status status = INPUT_READ;
  for (input->body.count = 0; status == INPUT_READ && input->body.count < size;) {
    const size_t step = MIN(size - input->body.count, READ_STEP);
    if (!ARRAY_RESERVE(&input->body, step)) {
      vd__input_fail(input, "out of memory");
      return INPUT_FAILED;
    }
    status = read_exactly(input, input->body.items + input->body.count, step);
    input->body.count += step;
  }
  return status;
}

static enum input_status reject(struct input *input, const struct frame *frame,
                                const char *problem) {
  vd__input_reject(input, frame, problem);
  return INPUT_FAILED;
}

enum input_status vd__input_frame(struct input *input, struct frame *frame) {
  *frame = (struct frame){.offset = input->offset};
  const uint64_t seed = checksum_seed(input->version, frame->offset);
  struct frame_header header;
  enum input_status status = read_exactly(input, &header, sizeof header);
  if (status != INPUT_READ)
    return status;
  if (le64toh(header.checksum) != header_checksum(&header, seed))
    return reject(input, frame, "has a header that does not match its checksum");

  frame->kind = le16toh(header.kind);
  frame->lane = le16toh(header.lane);
  frame->body_size = le32toh(header.body_size);
  if (frame->body_size > ZSTD_compressBound(ROUND_SIZE_LIMIT))
    return reject(input, frame, "is larger than any frame can be");
  if ((status = read_body(input, frame->body_size)) != INPUT_READ)
    return status;
  frame->body = input->body.items;
  if (le64toh(header.body_checksum) != XXH3_64bits_withSeed(frame->body, frame->body_size, seed))
    return reject(input, frame, "does not match its checksum");
  return INPUT_READ;
}

bool vd__input_finish(struct input *input) {
  const uint64_t end = input->offset;
  char extra;
  /* A file is not worth waiting for any more. The wait for a pipe must stay one that can be ended.
   */
  if (lseek(input->descriptor, 0, SEEK_CUR) >= 0)
    input->read = read;
  const enum input_status status = read_exactly(input, &extra, sizeof extra);
  if (status == INPUT_READ)
    vd__input_fail(input, "the trace is damaged: it goes on after its end, at byte %" PRIu64, end);
  return status == INPUT_EXHAUSTED;
}

uint8_t *vd__input_decompress(struct input *input, const struct frame *frame, size_t size_limit,
                              size_t *size) {
  const unsigned long long claimed = ZSTD_getFrameContentSize(frame->body, frame->body_size);
  if (claimed > size_limit) { /* as are the codes for an unknown size and for an error */
    vd__input_reject(input, frame, "does not state a possible size for its contents");
    return NULL;
  }
  *size = (size_t)claimed;
  if (!input->decompressor)
    input->decompressor = ZSTD_createDCtx();
  uint8_t *contents = input->decompressor ? malloc(*size + sizeof(uint64_t)) : NULL;
  if (!contents) {
    vd__input_fail(input, "out of memory");
    return NULL;
  }
  if (ZSTD_decompressDCtx(input->decompressor, contents, *size, frame->body, frame->body_size) ==
      *size)
    return contents;
  vd__input_reject(input, frame, "does not decompress");
  free(contents);
  return NULL;
}

void vd__input_free(struct input *input) {
  ZSTD_freeDCtx(input->decompressor);
  free(input->body.items);
}
