/* Turns what a log says into the value of a field that is no list or record, or says why not. */
#ifndef TOOLS_LOGS_SCALAR_H
#define TOOLS_LOGS_SCALAR_H

#include "tools/logs/catalogue.h"

enum misfit {
  FITS,
  MISFIT_FORM,
  MISFIT_SIZE,
  MISFIT_MARK, /* a number, but for its decimal mark or the marks between its thousands */
};

/* Where a value goes. */
struct target {
  const struct catalogue *catalogue;
  const struct log_event *event;
  struct record *record;     /* whose times a `time` moves */
  const struct field *field; /* of the event, which the value is or is part of */
  const struct type *type;
  void *value;
};

static inline void target_aim(struct target *target, const struct field *field) {
  target->field = field;
  target->type = field->type;
  target->value = (char *)target->record->payload + field->offset;
}

/* scalar_from_text for any type but `string`. */
enum misfit scalar_parse(const struct target *target, const char *text, size_t length);

/* Neither takes a string or bytes for its target. */
enum misfit scalar_from_integer(const struct target *target, int64_t integer);
enum misfit scalar_from_real(const struct target *target, double real);

/* `text` is terminated, and a string or bytes value goes on pointing at it. */
static ALWAYS_INLINE enum misfit scalar_from_text(const struct target *target, const char *text,
                                                  size_t length) {
  enum { DIGITS_THAT_FIT = 18 };
  if (target->type->kind == TYPE_STRING) {
    *(const char **)target->value = text;
    return FITS;
  }
  if (target->type->kind != TYPE_INT || length - 1 >= DIGITS_THAT_FIT)
    return scalar_parse(target, text, length);
  int64_t integer = 0;
  for (size_t i = 0; i < length; i++) {
    const unsigned digit = (unsigned)(text[i] - '0');
    if (UNLIKELY(digit > 9))
      return scalar_parse(target, text, length);
    integer = integer * 10 + digit;
  }
  if (target->field->time_scale > 0)
    return scalar_from_integer(target, integer);
  *(int64_t *)target->value = integer;
  return FITS;
}

/* Appends ", but must be …" or the like, for a target of any type. */
void misfit_explain(struct text *out, const struct target *target, enum misfit misfit);

#endif
