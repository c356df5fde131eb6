/* Source files, places in them, and diagnostics that point at a place. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include <stdint.h>

#include "base/text.h"

struct source {
  const char *name;
  const char *bytes; /* terminated */
  size_t length;
  uint64_t lines_before; /* when the bytes are only a part of their file */
};

struct span {
  const struct source *source;
  uint32_t offset;
  uint32_t length;
  uint32_t line; /* from 1 */
};

/* In characters, from 1. */
size_t vd__span_column(struct span span);

/* Appends "file:line:column". */
void vd__span_locate(struct text *out, struct span span);

/* Appends the span's first line, and under it a line that marks the span with a caret. */
void vd__span_excerpt(struct text *out, struct span span);

/* Appends "file:line:column: error: message", and then the excerpt. */
void vd__diagnose(struct text *out, struct span span, const char *message);

#endif
