/* Growable arrays of any type. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* All zeroes is an empty array. Its owner frees `items`. */
#define ARRAY(type)  \
  struct {           \
    type *items;     \
    size_t count;    \
    size_t capacity; \
  }

/* Makes room for `extra` more items. False, with the array unchanged, if memory ran out. */
#define ARRAY_RESERVE(array, extra)                                              \
  ((array)->capacity - (array)->count >= (extra) ||                              \
   vd__array_grow(&(array)->items, &(array)->capacity, (array)->count + (extra), \
                  sizeof(__typeof__(*(array)->items))))

/* Appends an item. False, with the array unchanged, if memory ran out. */
#define ARRAY_PUSH(array, ...) \
  (ARRAY_RESERVE(array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

bool vd__array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);

#endif
