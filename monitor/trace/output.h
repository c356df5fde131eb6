/* Writes the frames of a trace file, and keeps it within its size limit. Not thread-safe. */
#ifndef MONITOR_TRACE_OUTPUT_H
#define MONITOR_TRACE_OUTPUT_H

#include <zstd.h>

#include "base/array.h"
#include "monitor/trace/format.h"

struct output {
  int descriptor;
  struct text path;
  uint64_t size;
  uint64_t size_limit; /* UINT64_MAX if there is none */
  ZSTD_CCtx *compressor;
  ARRAY(uint8_t) staged; /* frames that will be written together, or not at all */
  enum ending ending;    /* the first failure, after which only the end marker is written */
  enum ending marker;    /* what that says if nothing failed */
  int write_error;       /* the errno of ENDING_WRITE_ERROR */
};

/* Creates the file that `pattern` names, and writes all that comes before the events. On failure
 * leaves no file behind, and appends a line to `error`. */
bool vd__output_open_as(struct output *output, const char *pattern, uint64_t size_limit,
                        const struct schema *schema, enum frame_kind first, struct text *error);

static inline bool vd__output_open(struct output *output, const char *pattern, uint64_t size_limit,
                                   const struct schema *schema, struct text *error) {
  return vd__output_open_as(output, pattern, size_limit, schema, FRAME_DECLARATIONS, error);
}

/* An output with no file, whose owner takes what it stages. It is freed even on failure. */
bool vd__output_open_in_memory(struct output *output, const char *pattern);

/* Appends the path that `pattern` names. vd__recorder_protect goes the other way. */
void vd__output_expand(struct text *path, const char *pattern);

void vd__output_stage_block(struct output *output, uint32_t lane, const uint8_t *records,
                            size_t size);

void vd__output_stage_watermark(struct output *output, struct watermark watermark);

/* Forgets what is staged. */
void vd__output_unstage(struct output *output);

/* Writes the staged blocks and then a watermark. */
void vd__output_commit(struct output *output, struct watermark watermark);

/* Writes frames that another output staged. */
void vd__output_copy(struct output *output, const uint8_t *frames, size_t size);

void vd__output_mark_horizon(struct output *output);

/* Sets `ending`, unless an earlier failure has. */
void vd__output_fail(struct output *output, enum ending ending);

/* Writes the end marker, if the disk allows, and closes the file. That may itself set `ending`. */
void vd__output_end(struct output *output);

/* Closes the file and removes it. */
void vd__output_discard(struct output *output);

/* Appends a line that says what failed: `lead`, the path and the cause. */
void vd__output_explain(const struct output *output, const char *lead, struct text *out);

/* The file must have been ended or discarded. */
void vd__output_free(struct output *output);

#endif
