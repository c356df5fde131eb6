/* The priority queue of timers. */
#include <criterion/criterion.h>
#include <stdlib.h>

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

static instant due_at_step(int pattern, uint64_t step, unsigned *seed) {
  const instant patterns[] = {(instant)step,
                              -(instant)step,
                              rand_r(seed),
                              (instant)(step % 7),
                              0,
                              (instant)step + rand_r(seed) % 100};
  return patterns[pattern];
}

static struct appointment take_least(struct appointment *items, size_t *count) {
  size_t least = 0;
  for (size_t i = 1; i < *count; i++)
    if (items[i].due < items[least].due ||
        (items[i].due == items[least].due && items[i].id < items[least].id))
      least = i;
  const struct appointment taken = items[least];
  items[least] = items[--*count];
  return taken;
}

Test(timetable, any_mixture_of_adding_and_taking_agrees_with_a_search) {
  enum { PATTERNS = 6, STEPS = 12000, PHASE = 1500 };
  static struct appointment naive[STEPS];
  unsigned seed = 1;
  for (int pattern = 0; pattern < PATTERNS; pattern++) {
    struct timetable timetable = {0};
    size_t count = 0;
    for (uint64_t step = 0; step < STEPS || count > 0; step++) {
      const int percent_added = step >= STEPS ? 0 : step / PHASE % 2 ? 35 : 85;
      if (rand_r(&seed) % 100 < percent_added) {
        naive[count] = (struct appointment){due_at_step(pattern, step, &seed), step};
        cr_assert(vd__timetable_reserve(&timetable));
        vd__timetable_add(&timetable, naive[count++]);
      } else if (count > 0 && vd__timetable_take(&timetable).id != take_least(naive, &count).id) {
        cr_assert_fail("pattern %d differs at step %d", pattern, (int)step);
      }
    }
    cr_assert_eq(timetable_next(&timetable), NEVER);
    vd__timetable_free(&timetable);
  }
}

Test(timetable, keeping_some_keeps_their_order) {
  for (uint64_t divisor = 1; divisor < (uint64_t)2 * COUNT; divisor *= 3) {
    struct timetable timetable = {0};
    fill(&timetable);
    vd__timetable_keep(&timetable, is_multiple, &divisor);
    expect_multiples(&timetable, divisor);
  }
}
