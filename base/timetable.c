/* A heap with four children to a node, which then share a cache line or two. */
#include "base/timetable.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/macros.h"

enum { ARITY = 4 };

static bool precedes(struct appointment a, struct appointment b) {
  return a.due < b.due || (a.due == b.due && a.id < b.id);
}

bool vd__timetable_reserve(struct timetable *timetable) {
  return ARRAY_RESERVE(timetable, 1);
}

void vd__timetable_add(struct timetable *timetable, struct appointment appointment) {
  struct appointment *items = timetable->items;
  size_t hole = timetable->count++;
  for (; hole > 0 && precedes(appointment, items[(hole - 1) / ARITY]); hole = (hole - 1) / ARITY)
    items[hole] = items[(hole - 1) / ARITY];
  items[hole] = appointment;
}

static void sink(struct timetable *timetable, size_t hole, struct appointment appointment) {
  struct appointment *items = timetable->items;
  for (size_t first; (first = hole * ARITY + 1) < timetable->count;) {
    size_t least = first;
    for (size_t child = first + 1; child < MIN(first + ARITY, timetable->count); child++)
      least = precedes(items[child], items[least]) ? child : least;
    if (!precedes(items[least], appointment))
      break;
    items[hole] = items[least];
    hole = least;
  }
  items[hole] = appointment;
}

struct appointment vd__timetable_take(struct timetable *timetable) {
  const struct appointment first = timetable->items[0];
  timetable->count--;
  sink(timetable, 0, timetable->items[timetable->count]);
  return first;
}

void vd__timetable_keep(struct timetable *timetable,
                        bool (*is_wanted)(uint64_t id, const void *data), const void *data) {
  const size_t count = timetable->count;
  timetable->count = 0;
  for (size_t i = 0; i < count; i++)
    if (is_wanted(timetable->items[i].id, data))
      timetable->items[timetable->count++] = timetable->items[i];
  for (size_t i = timetable->count; i-- > 0;)
    sink(timetable, i, timetable->items[i]);
}

void vd__timetable_free(struct timetable *timetable) {
  free(timetable->items);
  *timetable = (struct timetable){0};
}
