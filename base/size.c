/* Counts and sizes as people give them in options and variables. */
#include "base/size.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Reads a decimal number, and leaves `*rest` after it. */
static bool read_number(const char *text, uint64_t *number, char **rest) {
  errno = 0;
  *number = strtoull(text, rest, 10);
  return isdigit((unsigned char)*text) && errno == 0;
}

bool vd__count_parse(const char *text, uint64_t *count) {
  char *rest;
  return read_number(text, count, &rest) && *rest == '\0';
}

bool vd__size_parse(const char *text, uint64_t *bytes) {
  static const char units[] = "KMGT";
  uint64_t size;
  char *rest;
  if (!read_number(text, &size, &rest))
    return false;
  const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
  if (unit)
    rest += rest[1] == 'i' ? 2 : 1;
  const uint64_t scale = unit ? UINT64_C(1) << (10 * (unit - units + 1)) : 1;
  return (*rest == '\0' || strcasecmp(rest, "B") == 0) &&
         !__builtin_mul_overflow(size, scale, bytes);
}
