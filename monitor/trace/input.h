/* Reads the frames of a trace in one pass, and trusts none of them. Not thread-safe. */
#ifndef MONITOR_TRACE_INPUT_H
#define MONITOR_TRACE_INPUT_H

#include <zstd.h>

#include "base/array.h"
#include "monitor/trace/format.h"
#include "monitor/trace/reader.h"

enum input_status {
  INPUT_READ,
  INPUT_EXHAUSTED, /* the file ended first */
  INPUT_FAILED,    /* and a diagnostic was appended to `error` */
};

struct input {
  int descriptor;
  read_function *read;
  const char *name;
  struct text *error;
  uint32_t version;
  uint64_t offset; /* of the next byte */
  ZSTD_DCtx *decompressor;
  ARRAY(uint8_t) body;
};

/* A frame whose checksums hold. Its body lasts until the next frame is read. */
struct frame {
  enum frame_kind kind;
  uint32_t lane;
  uint64_t offset;
  const uint8_t *body;
  size_t body_size;
};

/* Reads the preamble. Whatever comes of that, the input must be freed. */
enum input_status vd__input_open(struct input *input, int descriptor, read_function *source,
                                 const char *name, struct text *error);

enum input_status vd__input_frame(struct input *input, struct frame *frame);

/* Makes sure that nothing follows. False with a diagnostic. */
bool vd__input_finish(struct input *input);

/* The contents of a compressed frame, which the caller frees, or NULL with a diagnostic. A whole
 * word may be read from any place in them. */
uint8_t *vd__input_decompress(struct input *input, const struct frame *frame, size_t size_limit,
                              size_t *size);

/* Each appends a diagnostic that names the file, and returns false. */
bool vd__input_fail(struct input *input, const char *format, ...) PRINTF_LIKE(2, 3);
bool vd__input_reject(struct input *input, const struct frame *frame, const char *problem);

/* Leaves the descriptor open. */
void vd__input_free(struct input *input);

#endif
