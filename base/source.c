/* Source files, places in them, and diagnostics that point at a place. */
#include "base/source.h"

#include <inttypes.h>
#include <string.h>

/* A longer line is shown only this far on each side of the place. */
enum { EXCERPT_REACH = 100 };

static size_t line_start(struct span span) {
  const char *newline = memrchr(span.source->bytes, '\n', span.offset);
  return newline ? (size_t)(newline - span.source->bytes) + 1 : 0;
}

static bool continues_character(char byte) {
  return (byte & 0xC0) == 0x80;
}

static size_t count_characters(const char *bytes, size_t length) {
  size_t count = 0;
  for (size_t i = 0; i < length; i++)
    count += !continues_character(bytes[i]);
  return count;
}

static uint64_t line_in_file(struct span span) {
  return span.source->lines_before + span.line;
}

size_t vd__span_column(struct span span) {
  const size_t start = line_start(span);
  return count_characters(span.source->bytes + start, span.offset - start) + 1;
}

void vd__span_locate(struct text *out, struct span span) {
  vd__text_escape(out, span.source->name, strlen(span.source->name));
  vd__text_printf(out, ":%" PRIu64 ":%zu", line_in_file(span), vd__span_column(span));
}

/* Appends part of a line with tabs as spaces, and returns how many columns that took. */
static size_t show(struct text *out, const char *from, const char *to) {
  const size_t before = out->length;
  for (const char *tab; (tab = memchr(from, '\t', (size_t)(to - from))); from = tab + 1) {
    vd__text_escape(out, from, (size_t)(tab - from));
    vd__text_add(out, "  ");
  }
  vd__text_escape(out, from, (size_t)(to - from));
  return out->length > before ? count_characters(out->bytes + before, out->length - before) : 0;
}

void vd__span_excerpt(struct text *out, struct span span) {
  const char *place = span.source->bytes + span.offset;
  const char *first = place - MIN(span.offset - line_start(span), EXCERPT_REACH);
  const char *last = place + MIN(strcspn(place, "\r\n"), EXCERPT_REACH);
  while (first < place && continues_character(*first))
    first++;
  while (last > place && continues_character(*last))
    last--;
  const char *marked_end = place + MIN(span.length, (size_t)(last - place));

  vd__text_printf(out, "%5" PRIu64 " | ", line_in_file(span));
  const size_t indent = show(out, first, place);
  const size_t width = show(out, place, marked_end);
  show(out, marked_end, last);
  vd__text_printf(out, "\n      | %*s^", (int)indent, "");
  for (size_t i = 1; i < width; i++)
    vd__text_add(out, "~");
  vd__text_add(out, "\n");
}

void vd__diagnose(struct text *out, struct span span, const char *message) {
  vd__span_locate(out, span);
  vd__text_printf(out, ": error: %s\n", message);
  vd__span_excerpt(out, span);
}
