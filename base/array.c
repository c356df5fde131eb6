/* Growable arrays of any type. */
#include "base/array.h"

#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

bool vd__array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size) {
  const size_t grown = MAX(needed, *capacity ? *capacity * 2 : 4);
  void *items;
  memcpy(&items, items_pointer, sizeof items);
  items = reallocarray(items, grown, item_size);
  if (!items)
    return false;
  memcpy(items_pointer, &items, sizeof items);
  *capacity = grown;
  return true;
}
