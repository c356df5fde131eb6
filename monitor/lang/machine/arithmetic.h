/* The operators on numbers, with no undefined behaviour and no wrapping. */
#ifndef MONITOR_LANG_MACHINE_ARITHMETIC_H
#define MONITOR_LANG_MACHINE_ARITHMETIC_H

#include "monitor/lang/machine/machine.h"

static inline enum fault divide_integers(enum operation operation, int64_t *left, int64_t right) {
  if (right == 0)
    return FAULT_DIVISION;
  if (operation == OPERATOR_REMAINDER)
    *left = right == -1 ? 0 : *left % right;
  else if (*left == INT64_MIN && right == -1)
    return FAULT_OVERFLOW;
  else
    *left /= right;
  return FAULT_NONE;
}

static inline enum fault shift_integer(enum operation operation, int64_t *left, int64_t right) {
  if (right < 0 || right > 63)
    return FAULT_SHIFT;
  if (operation == OPERATOR_SHIFT_LEFT)
    return __builtin_mul_overflow(*left, UINT64_C(1) << right, left) ? FAULT_OVERFLOW : FAULT_NONE;
  *left >>= right;
  return FAULT_NONE;
}

/* Does `*left operation= right`. After a fault, `*left` means nothing. */
static ALWAYS_INLINE enum fault calculate_integer(enum operation operation, int64_t *left,
                                                  int64_t right) {
  if (operation == OPERATOR_ADD) /* The commonest two are spared the jump through a table. */
    return __builtin_add_overflow(*left, right, left) ? FAULT_OVERFLOW : FAULT_NONE;
  if (operation == OPERATOR_SUBTRACT)
    return __builtin_sub_overflow(*left, right, left) ? FAULT_OVERFLOW : FAULT_NONE;
  switch (operation) {
  case OPERATOR_MULTIPLY:
    return __builtin_mul_overflow(*left, right, left) ? FAULT_OVERFLOW : FAULT_NONE;
  case OPERATOR_DIVIDE:
  case OPERATOR_REMAINDER:
    return divide_integers(operation, left, right);
  case OPERATOR_MINIMUM:
    *left = MIN(*left, right);
    return FAULT_NONE;
  case OPERATOR_MAXIMUM:
    *left = MAX(*left, right);
    return FAULT_NONE;
  case OPERATOR_DISTANCE:
    return __builtin_sub_overflow(MAX(*left, right), MIN(*left, right), left) ? FAULT_OVERFLOW
                                                                              : FAULT_NONE;
  case OPERATOR_SHIFT_LEFT:
  case OPERATOR_SHIFT_RIGHT:
    return shift_integer(operation, left, right);
  case OPERATOR_BIT_AND:
    *left &= right;
    return FAULT_NONE;
  case OPERATOR_BIT_OR:
    *left |= right;
    return FAULT_NONE;
  default:
    *left ^= right;
    return FAULT_NONE;
  }
}

static inline double float_result(enum operation operation, double left, double right) {
  switch (operation) {
  case OPERATOR_ADD:
    return left + right;
  case OPERATOR_SUBTRACT:
    return left - right;
  case OPERATOR_MULTIPLY:
    return left * right;
  case OPERATOR_DIVIDE:
    return left / right;
  case OPERATOR_MINIMUM:
    return left < right || isnan(left) ? left : right;
  case OPERATOR_MAXIMUM:
    return left > right || isnan(left) ? left : right;
  case OPERATOR_POWER:
    return pow(left, right);
  default:
    return fabs(left - right);
  }
}

static inline enum fault calculate_float(enum operation operation, union word *left, double right) {
  if (operation == OPERATOR_DIVIDE && right == 0)
    return FAULT_DIVISION;
  *left = real_word(float_result(operation, left->real, right));
  return FAULT_NONE;
}

/* As Java converts a number. A range has a power of two of values, and is no wider than 32 bits. */
static inline union word cast_number(const struct type *from, const struct type *to,
                                     union word value) {
  if (to->kind == TYPE_FLOAT) {
    const double real = from->kind == TYPE_FLOAT ? value.real : (double)value.integer;
    return real_word(to->size == sizeof(float) ? (float)real : real);
  }
  if (from->kind == TYPE_FLOAT)
    value.integer = isnan(value.real) ? 0 : (int64_t)fmax(fmin(value.real, INT32_MAX), INT32_MIN);
  const uint64_t above_lowest = (value.bits - (uint64_t)to->low) & (uint64_t)(to->high - to->low);
  return (union word){.integer = (int64_t)above_lowest + to->low};
}

/* Does `*left operation= right`, on numbers of either kind. */
static ALWAYS_INLINE enum fault calculate(const struct type *type, enum operation operation,
                                          union word *left, union word right) {
  if (UNLIKELY(type->kind == TYPE_FLOAT))
    return calculate_float(operation, left, right.real);
  return calculate_integer(operation, &left->integer, right.integer);
}

#endif
