/* The priority queue of timers. */
#include <criterion/criterion.h>

#include "base/timetable.h"

enum { COUNT = 1009, TIMES = 13 };

/* Adds the ids below COUNT in a scrambled order, with many due together. */
static void fill(struct timetable *timetable) {
  for (uint64_t i = 0; i < COUNT; i++) {
    const uint64_t id = i * 577 % COUNT;
    cr_assert(vd__timetable_reserve(timetable));
    vd__timetable_add(timetable, (struct appointment){(instant)(id % TIMES), id});
  }
}

static bool is_multiple(uint64_t id, const void *divisor) {
  return id % *(const uint64_t *)divisor == 0;
}

static void expect_multiples(struct timetable *timetable, uint64_t divisor) {
  for (instant due = 0; due < TIMES; due++)
    for (uint64_t id = (uint64_t)due; id < COUNT; id += TIMES)
      if (is_multiple(id, &divisor)) {
        cr_assert_eq(timetable_next(timetable), due);
        cr_assert_eq(vd__timetable_take(timetable).id, id);
      }
  cr_assert_eq(timetable_next(timetable), NEVER);
  vd__timetable_free(timetable);
}

Test(timetable, entries_leave_by_time_and_then_by_id) {
  struct timetable timetable = {0};
  fill(&timetable);
  expect_multiples(&timetable, 1);
}

Test(timetable, keeping_some_keeps_their_order) {
  for (uint64_t divisor = 1; divisor < (uint64_t)2 * COUNT; divisor *= 3) {
    struct timetable timetable = {0};
    fill(&timetable);
    vd__timetable_keep(&timetable, is_multiple, &divisor);
    expect_multiples(&timetable, divisor);
  }
}
