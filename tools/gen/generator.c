/* The generator's memory, its failure, and the writing of lines of C. */
#include "tools/gen/generator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_ALIGNMENT = 60, HANGING_INDENT = 4 };

void *gen_allocated(void *pointer) {
  if (pointer)
    return pointer;
  fputs("vedette: out of memory\n", stderr);
  exit(VD_EXIT_BAD_INPUT);
}

void *gen_allocate(struct generator *gen, size_t count, size_t size) {
  return gen_allocated(vd__arena_allocate(&gen->arena, MAX(count, 1) * size));
}

const char *gen_keep(struct generator *gen, struct text *text) {
  char *copy = vd__arena_string(&gen->arena, vd__text_string(text), text->length);
  gen_allocated(text->failed ? NULL : copy);
  vd__text_free(text);
  return copy;
}

const char *gen_format(struct generator *gen, const char *format, ...) {
  struct text text = {0};
  va_list arguments;
  va_start(arguments, format);
  vd__text_vprintf(&text, format, arguments);
  va_end(arguments);
  return gen_keep(gen, &text);
}

void gen_fail(struct generator *gen, struct span span, const char *message,
              const struct span *other, const char *note) {
  if (gen->failed)
    return;
  gen->failed = true;
  vd__diagnose(gen->error, span, message);
  if (other) {
    vd__span_locate(gen->error, *other);
    vd__text_printf(gen->error, ": note: %s\n", note);
    vd__span_excerpt(gen->error, *other);
  }
}

/* Where the rest of a line goes after a break at `at`: just inside the bracket that is still open,
 * unless that is too far to the right. */
static size_t continuation_indent(const char *line, const char *at) {
  for (int depth = 0; at > line && depth >= 0; at--)
    depth += (at[-1] == ')' || at[-1] == '}') - (at[-1] == '(' || at[-1] == '{');
  const size_t aligned = (size_t)(at - line) + 1;
  return aligned <= DEEPEST_ALIGNMENT ? aligned : strspn(line, " ") + HANGING_INDENT;
}

static void write_line(struct text *out, const char *line, const char *end) {
  size_t column = 0;
  for (const char *piece = line; piece < end;) {
    const char *next = piece + 1;
    while (next < end && !(next[-1] == ',' && next[0] == ' '))
      next++;
    if (piece > line && column + (size_t)(next - piece) > COLUMN_LIMIT) {
      column = continuation_indent(line, piece);
      vd__text_printf(out, "\n%*s", (int)column, "");
      piece++;
    }
    vd__text_append(out, piece, (size_t)(next - piece));
    column += (size_t)(next - piece);
    piece = next;
  }
}

void gen_write(struct generator *gen, const char *format, ...) {
  struct text code = {0};
  va_list arguments;
  va_start(arguments, format);
  vd__text_vprintf(&code, format, arguments);
  va_end(arguments);

  for (const char *line = vd__text_string(&code); *line;) {
    const char *end = strchrnul(line, '\n');
    write_line(gen->out, line, end);
    if (*end)
      vd__text_append(gen->out, end++, 1);
    line = end;
  }
  gen->out->failed |= code.failed;
  vd__text_free(&code);
}

void gen_write_literal(struct generator *gen, const char *bytes, size_t length) {
  vd__text_add(gen->out, "\"");
  for (size_t i = 0; i < length; i++) {
    const unsigned char byte = (unsigned char)bytes[i];
    if (byte < ' ' || byte > '~')
      vd__text_printf(gen->out, "\\%03o", byte);
    else if (strchr("\"\\?", byte)) /* two question marks would start a trigraph */
      vd__text_printf(gen->out, "\\%c", byte);
    else
      vd__text_append(gen->out, bytes + i, 1);
  }
  vd__text_add(gen->out, "\"");
}
