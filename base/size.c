/* Counts, sizes and durations as people give them in options and variables. */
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

bool vd__duration_parse(const char *text, int64_t *nanoseconds) {
  static const struct {
    const char *name;
    int64_t scale;
  } units[] = {{"ns", 1},         {"us", 1000},       {"ms", 1000000},
               {"s", 1000000000}, {"m", 60000000000}, {"h", 3600000000000}};
  uint64_t count;
  char *rest;
  if (!read_number(text, &count, &rest))
    return false;
  for (size_t i = 0; i < sizeof units / sizeof *units; i++)
    if (strcmp(rest, units[i].name) == 0 || (count == 0 && *rest == '\0'))
      return !__builtin_mul_overflow(count, units[i].scale, nanoseconds);
  return false;
}
