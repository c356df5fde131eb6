/* A biased lock keeps its owner and its visitors apart, whichever way the owner takes it. */
#include <criterion/criterion.h>
#include <pthread.h>

#include "base/biased_lock.h"

enum { VISITORS = 2, VISITS = 20000 };

static struct biased_lock lock;
static volatile long count; /* under the lock */
static atomic_int visitors_left = VISITORS;

static void *visit(void *unused) {
  for (int visits = 0; visits < VISITS; visits++) {
    for (unsigned attempts = 0; !biased_try_visit(&lock);)
      vd__back_off(&attempts);
    count = count + 1;
    biased_leave(&lock);
  }
  visitors_left--;
  return unused;
}

Test(biased_lock, no_update_is_lost, .timeout = 120) {
  pthread_t visitors[VISITORS];
  for (int i = 0; i < VISITORS; i++)
    cr_assert_eq(pthread_create(&visitors[i], NULL, visit, NULL), 0);
  static atomic_long rounds;
  while (visitors_left > 0) {
    biased_begin_locking(&lock);
    if (rounds++ % 16 == 0)
      biased_lock(&lock);
    else
      biased_end_locking(&lock);
    count = count + 1;
    biased_unlock(&lock);
    cpu_relax();
  }
  for (int i = 0; i < VISITORS; i++)
    cr_assert_eq(pthread_join(visitors[i], NULL), 0);
  cr_assert_eq(count, rounds + (long)VISITORS * VISITS);
}
