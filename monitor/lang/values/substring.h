/* `starts_with`, `ends_with` and `contains`, on the strings that specs compute with. */
#ifndef MONITOR_LANG_VALUES_SUBSTRING_H
#define MONITOR_LANG_VALUES_SUBSTRING_H

#include <string.h>

#include "monitor/lang/values/value.h"
#include "monitor/lang/vocabulary.h"

static inline bool has_part(enum operation operation, const struct string *whole,
                            const struct string *part) {
  if (!part || !whole || part->length > whole->length)
    return !part;
  if (operation == OPERATOR_CONTAINS)
    return memmem(whole->bytes, whole->length, part->bytes, part->length) != NULL;
  const size_t start = operation == OPERATOR_ENDS_WITH ? whole->length - part->length : 0;
  return memcmp(whole->bytes + start, part->bytes, part->length) == 0;
}

#endif
