/* A growable string. Running out of memory is remembered, so a writer checks once, at the end. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

/* All zeroes is an empty text. */
struct text {
  char *bytes;
  size_t length;
  size_t capacity;
  bool failed;
};

void vd__text_append(struct text *text, const char *bytes, size_t length);
void vd__text_add(struct text *text, const char *string);
void vd__text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void vd__text_vprintf(struct text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Appends users' bytes as valid UTF-8 that a terminal only displays: control characters and invalid
 * sequences become \n, \t or \xNN. */
void vd__text_escape(struct text *text, const char *bytes, size_t length);

/* The same between double quotes, with quotes and backslashes escaped too. */
void vd__text_quote(struct text *text, const char *bytes, size_t length);

/* The terminated contents, valid until the next change. Never NULL. */
const char *vd__text_string(const struct text *text);

/* Gives the contents to the caller, to free(), or NULL if there are none or memory ran out. */
char *vd__text_release(struct text *text);

/* Empties the text and keeps its memory. */
void vd__text_clear(struct text *text);
void vd__text_free(struct text *text);

#endif
