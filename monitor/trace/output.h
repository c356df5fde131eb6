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
  int write_error;       /* the errno of ENDING_WRITE_ERROR */
};

/* Creates the file that `pattern` names, and writes all that comes before the events. On failure
 * leaves no file behind, and appends a line to `error`. */
bool vd__output_open(struct output *output, const char *pattern, uint64_t size_limit,
                     const struct schema *schema, struct text *error);

void vd__output_stage_block(struct output *output, uint32_t lane, const uint8_t *records,
                            size_t size);

/* Writes the staged blocks and then a watermark. */
void vd__output_commit(struct output *output, struct watermark watermark);

/* Sets `ending`, unless an earlier failure has. */
void vd__output_fail(struct output *output, enum ending ending);

/* Writes the end marker, if the disk allows, and closes the file. That may itself set `ending`. */
void vd__output_end(struct output *output);

/* Closes the file and removes it. */
void vd__output_discard(struct output *output);

/* Appends a line that says why the recording ended before the run. */
void vd__output_explain(const struct output *output, struct text *out);

/* The file must have been ended or discarded. */
void vd__output_free(struct output *output);

#endif
