/* A priority queue of ids by time, and then by id. It is one array, so unlike base/deadlines.h it
 * stays quick by the million, but an entry cannot be found again. Not thread-safe. */
#ifndef BASE_TIMETABLE_H
#define BASE_TIMETABLE_H

#include "base/deadlines.h"

#include <stddef.h>

struct appointment {
  instant due;
  uint64_t id;
};

enum { TIMETABLE_FENCES = 32 };

/* All zeroes is an empty timetable. */
struct timetable {
  struct appointment *items;
  size_t count;
  size_t capacity;
  instant next; /* when the first is due, if there is one */
  size_t ordered;
  size_t fence_count;
  uint32_t fences[TIMETABLE_FENCES];
};

static inline instant timetable_next(const struct timetable *timetable) {
  return timetable->count > 0 ? timetable->next : NEVER;
}

/* Makes room for one more, as taking one does too. False if memory ran out. */
bool vd__timetable_reserve(struct timetable *timetable);

/* No other has its id. */
void vd__timetable_add(struct timetable *timetable, struct appointment appointment);

/* Removes the first, which must exist. */
struct appointment vd__timetable_take(struct timetable *timetable);

/* Removes all that are not wanted, in linear time. */
void vd__timetable_keep(struct timetable *timetable,
                        bool (*is_wanted)(uint64_t id, const void *data), const void *data);

void vd__timetable_free(struct timetable *timetable);

#endif
