/* Counting the cores that other threads leave. */
#include "runtime/sched/cores.h"

#include <criterion/criterion.h>
#include <stdio.h>

#include "vedette/types.h"

static struct cores cores;
static FILE *census;
static instant now;

static void open_cores(size_t count) {
  char path[64];
  census = tmpfile();
  cr_assert_not_null(census);
  snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(census));
  vd__cores_open(&cores, path, count);
  cr_assert(cores_are_counted(&cores));
}

static void close_cores(void) {
  vd__cores_close(&cores);
  fclose(census);
}

static void run(int milliseconds, int runnable, size_t awake) {
  cr_assert_eq(fseek(census, 0, SEEK_SET), 0);
  fprintf(census, "12.50 0.31 0.07 %d/412 9001\n", runnable);
  fflush(census);
  for (int i = 0; i < milliseconds; i++)
    vd__cores_recount(&cores, awake, now += VD_MILLISECONDS(1));
}

Test(cores, workers_get_what_others_leave, .fini = close_cores) {
  open_cores(64);
  run(100, 64, 64);
  cr_assert(cores_suffice(&cores, 64));
  run(100, 74, 64);
  cr_assert(cores_suffice(&cores, 54));
  cr_assert_not(cores_suffice(&cores, 55));
  run(100, 54, 54);
  cr_assert(cores_suffice(&cores, 64));
}

Test(cores, a_passing_thread_changes_nothing_and_one_worker_always_runs, .fini = close_cores) {
  open_cores(2);
  run(5, 3, 2);
  cr_assert(cores_suffice(&cores, 2));
  run(100, 50, 2);
  cr_assert_not(cores_suffice(&cores, 2));
  cr_assert(cores_suffice(&cores, 1));
}

Test(cores, all_are_free_where_nothing_counts_them) {
  vd__cores_open(&cores, "/no/such/file", 2);
  cr_assert(cores_suffice(&cores, 100));
  vd__cores_close(&cores);
}
