/* Turns what a log says into the value of a field that is no list or record, or says why not. */
#include "tools/logs/scalar.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "tools/logs/calendar.h"

#define FRACTION_SCALE INT64_C(1000000000000000000)

/* A number as it is written without an exponent. */
struct decimal {
  bool is_negative;
  uint64_t whole;
  int64_t fraction; /* in parts of FRACTION_SCALE */
  size_t fraction_digits;
};

static bool is_time(const struct target *target) {
  return target->field->time_scale > 0;
}

static bool has_unit(const struct target *target) {
  return is_time(target) && target->catalogue->unit->clock == CLOCK_KIND_NANOSECONDS;
}

static char decimal_mark(const struct target *target) {
  return target->catalogue->options.has_decimal_comma ? ',' : '.';
}

static enum misfit misfit_of_number(const struct target *target, const char *text) {
  const char other_mark = decimal_mark(target) == '.' ? ',' : '.';
  return text[strspn(text, "+-0123456789.,")] == '\0' && strchr(text, other_mark) ? MISFIT_MARK
                                                                                  : MISFIT_FORM;
}

static enum misfit read_decimal(const struct target *target, const char *text,
                                struct decimal *decimal) {
  const char *at = text + (*text == '-' || *text == '+');
  const char *digits = at;
  bool is_too_large = false;
  *decimal = (struct decimal){.is_negative = *text == '-'};
  for (unsigned digit; (digit = (unsigned)(*at - '0')) < 10; at++) {
    is_too_large |= decimal->whole > INT64_MAX / 10;
    decimal->whole = decimal->whole * 10 + digit;
  }
  const bool has_whole = at > digits;
  if (UNLIKELY(*at) && *at == decimal_mark(target)) {
    int64_t worth = FRACTION_SCALE;
    for (at++; *at >= '0' && *at <= '9'; at++, decimal->fraction_digits++)
      decimal->fraction += (*at - '0') * (worth /= 10);
  }
  if (UNLIKELY(*at || (!has_whole && decimal->fraction_digits == 0)))
    return misfit_of_number(target, text);
  return is_too_large || decimal->whole > (uint64_t)INT64_MAX + decimal->is_negative ? MISFIT_SIZE
                                                                                     : FITS;
}

static int64_t signed_whole(const struct decimal *decimal) {
  return (int64_t)(decimal->is_negative ? -decimal->whole : decimal->whole);
}

static void move_clock(const struct target *target, instant time) {
  target->record->time = MAX(target->record->time, time);
  if (target->field == target->event->sort_field)
    target->record->sort_time = time;
}

/* The field gets whole units, rounded down. */
static enum misfit store_time(const struct target *target, __int128_t clock) {
  if (clock <= UNTIMED || clock > INT64_MAX)
    return MISFIT_SIZE;
  const instant time = (instant)clock;
  const vd_duration scale = target->field->time_scale;
  *(int64_t *)target->value = time / scale - (time % scale < 0);
  move_clock(target, time);
  return FITS;
}

static enum misfit store_decimal_time(const struct target *target, const struct decimal *decimal) {
  const __int128_t scale = target->field->time_scale;
  const __int128_t size = decimal->whole * scale + decimal->fraction * scale / FRACTION_SCALE;
  return store_time(target, decimal->is_negative ? -size : size);
}

static enum misfit store_integer(const struct target *target, int64_t integer) {
  const struct type *type = target->type;
  if (type->kind == TYPE_RANGE && (integer < type->low || integer > type->high))
    return MISFIT_FORM;
  if (is_time(target)) {
    instant time;
    if (__builtin_mul_overflow(integer, target->field->time_scale, &time) || time == UNTIMED)
      return MISFIT_SIZE;
    move_clock(target, time);
  }
  *(int64_t *)target->value = integer;
  return FITS;
}

static enum misfit read_real(const struct target *target, const char *text, size_t length,
                             double *real) {
  char with_point[512];
  const char *number = text;
  if (decimal_mark(target) == ',') {
    if (length >= sizeof with_point || strchr(text, '.'))
      return misfit_of_number(target, text);
    char *comma = strchr(memcpy(with_point, text, length + 1), ',');
    if (comma)
      *comma = '.';
    number = with_point;
  }
  char *end;
  errno = 0;
  *real = strtod(number, &end);
  if (length == 0 || *end)
    return misfit_of_number(target, text);
  return errno == ERANGE && isinf(*real) ? MISFIT_SIZE : FITS;
}

static enum misfit read_integer(const struct target *target, const char *text, size_t length) {
  struct decimal decimal;
  const enum misfit misfit = read_decimal(target, text, &decimal);
  if (LIKELY(misfit == FITS && decimal.fraction_digits == 0))
    return store_integer(target, signed_whole(&decimal));
  if (has_unit(target)) {
    struct calendar_time date;
    if (misfit == FITS)
      return store_decimal_time(target, &decimal);
    if (calendar_read(text, &date))
      return store_time(target, (__int128_t)date.seconds * VD_SECONDS(1) + date.nanoseconds);
    double real;
    if (strspn(text, "+-0123456789.,eE") == length &&
        read_real(target, text, length, &real) == FITS)
      return scalar_from_real(target, real);
  }
  if (misfit != FITS)
    return misfit;
  /* Spreadsheets write 5 as 5.0, but 5.000 may be five thousand. */
  if (decimal.fraction_digits == 3 && decimal.whole > 0 && decimal.whole < 1000)
    return MISFIT_MARK;
  return decimal.fraction == 0 ? store_integer(target, signed_whole(&decimal)) : MISFIT_FORM;
}

static enum misfit read_bool(const struct target *target, const char *text) {
  static const char *const words[] = {"false", "true", "0", "1", "no", "yes"};
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    if (strcasecmp(text, words[i]) == 0) {
      *(bool *)target->value = i % 2;
      return FITS;
    }
  }
  return MISFIT_FORM;
}

static enum misfit read_enumerator(const struct target *target, const char *text) {
  for (int i = 0; i <= target->type->high; i++) {
    if (strcmp(text, target->type->enumerators[i]) == 0) {
      *(int *)target->value = i;
      return FITS;
    }
  }
  return MISFIT_FORM;
}

enum misfit scalar_parse(const struct target *target, const char *text, size_t length) {
  switch (target->type->kind) {
  case TYPE_INT:
  case TYPE_RANGE:
    return read_integer(target, text, length);
  case TYPE_BYTES:
    *(vd_bytes *)target->value = (vd_bytes){text, length};
    return FITS;
  case TYPE_FLOAT:
    return read_real(target, text, length, target->value);
  case TYPE_BOOL:
    return read_bool(target, text);
  case TYPE_ENUM:
    return read_enumerator(target, text);
  default:
    return MISFIT_FORM;
  }
}

enum misfit scalar_from_integer(const struct target *target, int64_t integer) {
  switch (target->type->kind) {
  case TYPE_INT:
  case TYPE_RANGE:
    return store_integer(target, integer);
  case TYPE_FLOAT:
    *(double *)target->value = (double)integer;
    return FITS;
  case TYPE_BOOL:
    *(bool *)target->value = integer == 1;
    return integer == 0 || integer == 1 ? FITS : MISFIT_FORM;
  default:
    return MISFIT_FORM;
  }
}

/* Rounds to the last decimal place that a double of this size tells apart, which gives back the
 * digits that were written: 0.3 s is not 299,999,999 ns. */
static struct decimal decimal_of_real(double real) {
  const double size = fabs(real);
  const double precision = nextafter(size, INFINITY) - size;
  int64_t places = FRACTION_SCALE / 1000;
  while (places > 1 && (double)places * precision > 1)
    places /= 10;
  return (struct decimal){
      .is_negative = real < 0,
      .whole = (uint64_t)size,
      .fraction = llround((size - floor(size)) * (double)places) * (FRACTION_SCALE / places),
  };
}

enum misfit scalar_from_real(const struct target *target, double real) {
  if (target->type->kind == TYPE_FLOAT) {
    *(double *)target->value = real;
    return FITS;
  }
  if (has_unit(target)) {
    if (fabs(real) >= 0x1p63)
      return MISFIT_SIZE;
    const struct decimal decimal = decimal_of_real(real);
    return store_decimal_time(target, &decimal);
  }
  /* A larger one may not be the integer that was written. */
  const bool is_exact = real == floor(real) && fabs(real) < ldexp(1, DBL_MANT_DIG);
  return is_exact ? scalar_from_integer(target, (int64_t)real) : MISFIT_FORM;
}

static void print_wanted_form(struct text *out, const struct target *target) {
  static const char *const forms[] = {
      [TYPE_INT] = "an integer",    [TYPE_BOOL] = "true or false", [TYPE_FLOAT] = "a number",
      [TYPE_STRING] = "a string",   [TYPE_BYTES] = "a string",     [TYPE_RECORD] = "a JSON object",
      [TYPE_LIST] = "a JSON array",
  };
  const struct type *type = target->type;
  if (has_unit(target))
    vd__text_add(out, "a number or an ISO 8601 time, such as 2024-01-31T09:30:00Z");
  else if (is_time(target))
    vd__text_add(out, "an integer; for dates and fractions, give the field a unit, as `time<ms>`");
  else if (type->kind == TYPE_RANGE)
    vd__text_printf(out, "an integer from %" PRId64 " to %" PRId64, type->low, type->high);
  else if (type->kind != TYPE_ENUM)
    vd__text_add(out, forms[type->kind]);
  for (int64_t i = 0; type->kind == TYPE_ENUM && i <= type->high; i++)
    vd__text_printf(out, "%s%s", i == 0 ? "one of " : ", ", type->enumerators[i]);
}

void misfit_explain(struct text *out, const struct target *target, enum misfit misfit) {
  const struct log_options *options = &target->catalogue->options;
  if (misfit == MISFIT_SIZE) {
    vd__text_add(out, has_unit(target) ? ", which overflows the clock of 292 years on each side of "
                                         "1970; is the field's unit the log's?"
                                       : ", which does not fit in 64 bits");
    return;
  }
  vd__text_add(out, ", but must be ");
  print_wanted_form(out, target);
  if (misfit != MISFIT_MARK)
    return;
  vd__text_add(out, "; write numbers with no marks between thousands");
  if (options->has_decimal_comma)
    vd__text_add(out, ", and drop --decimal-comma if they have decimal points");
  else if (options->format != LOG_JSON_LINES)
    vd__text_add(out, ", and pass --decimal-comma if they have decimal commas");
}
