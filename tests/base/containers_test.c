/* The table and the deadline queue agree with plain arrays, under seeded random use. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/deadlines.h"
#include "base/macros.h"
#include "base/table.h"

enum { KEYS = 300, STEPS = 20000 };

Test(table, it_holds_exactly_what_was_put_and_not_removed) {
  struct table table = {0};
  int values[KEYS];
  bool is_present[KEYS] = {0};
  unsigned seed = 1;
  size_t mistakes = 0;
  for (int step = 0; step < STEPS; step++) {
    const int i = rand_r(&seed) % KEYS;
    const uint64_t key = (uint64_t)(i + 1) << (i % 2 * 32);
    int *expected = is_present[i] ? &values[i] : NULL;
    mistakes += table_get(&table, key) != expected;
    is_present[i] = rand_r(&seed) % 2;
    if (is_present[i])
      mistakes += !vd__table_put(&table, key, &values[i]);
    else
      mistakes += vd__table_remove(&table, key) != expected;
  }
  size_t visited = 0;
  TABLE_FOR_EACH (entry, &table)
    visited += is_present[(int *)entry->value - values];
  cr_assert_eq(mistakes, 0);
  cr_assert_eq(visited, table.count);
  vd__table_free(&table);
}

Test(deadlines, the_earliest_is_always_first) {
  struct deadlines queue = {0};
  struct deadline deadlines[KEYS] = {0};
  unsigned seed = 2;
  size_t mistakes = 0;
  for (int step = 0; step < STEPS; step++) {
    struct deadline *chosen = &deadlines[rand_r(&seed) % KEYS];
    vd__deadlines_remove(&queue, step % 5 == 0 && queue.earliest ? queue.earliest : chosen);
    if (!deadlines_contain(&queue, chosen) && rand_r(&seed) % 4)
      vd__deadlines_add(&queue, chosen, 1 + rand_r(&seed) % 1000);
    instant earliest = NEVER;
    for (size_t i = 0; i < KEYS; i++)
      earliest = deadlines[i].due ? MIN(earliest, deadlines[i].due) : earliest;
    mistakes += deadlines_next(&queue) != earliest;
  }
  cr_assert_eq(mistakes, 0);
}

Test(deadlines, a_time_too_far_off_is_never) {
  cr_assert_eq(instant_after(5, 7), 12);
  cr_assert_eq(instant_after(5, NEVER - 1), NEVER);
}
