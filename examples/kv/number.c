/* Numbers as the Redis protocol spells them. */
#include "number.h"

bool number_parse(vd_bytes text, int64_t *number) {
  const char *digits = text.data;
  const bool is_negative = text.size > 0 && digits[0] == '-';
  if (text.size == is_negative || (digits[is_negative] == '0' && text.size > 1))
    return false;
  int64_t sum = 0;
  for (size_t i = is_negative; i < text.size; i++) {
    const int digit = digits[i] - '0';
    if (digit < 0 || digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
        __builtin_add_overflow(sum, is_negative ? -digit : digit, &sum))
      return false;
  }
  *number = sum;
  return true;
}

vd_bytes number_spell(int64_t number, char room[static LONGEST_NUMBER]) {
  size_t start = LONGEST_NUMBER;
  uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
  do {
    room[--start] = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest > 0);
  if (number < 0)
    room[--start] = '-';
  return (vd_bytes){room + start, LONGEST_NUMBER - start};
}
