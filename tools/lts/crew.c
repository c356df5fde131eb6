/* Starts threads for one shift, which is cheap beside any that is worth sharing. */
#include "tools/lts/crew.h"

#include "base/macros.h"
#include "base/thread.h"

enum { PORTIONS_FOR_A_THREAD = 8 };

struct hand {
  uv_thread_t thread;
  struct shift *shift;
  size_t number;
};

static void run_hand(void *data) {
  const struct hand *hand = data;
  hand->shift->work(hand->shift, hand->number);
}

void shift_run(struct shift *shift, size_t most_hands) {
  struct hand hands[LARGEST_CREW];
  /* Relaxed: no other thread has started. */
  const size_t next = atomic_load_explicit(&shift->next, memory_order_relaxed);
  const size_t portions = (shift->end - MIN(next, shift->end)) / shift->portion;
  const size_t wanted = MIN(MIN(most_hands, LARGEST_CREW), portions / PORTIONS_FOR_A_THREAD);
  size_t count = 1;
  for (; count < wanted; count++) {
    hands[count] = (struct hand){.shift = shift, .number = count};
    if (thread_start_masked(&hands[count].thread, run_hand, &hands[count]) != 0)
      break;
  }
  shift->work(shift, 0);
  while (count > 1)
    (void)uv_thread_join(&hands[--count].thread);
}

bool shift_take(struct shift *shift, size_t *first, size_t *end) {
  /* Relaxed: the start and the join of the threads order all else. */
  *first = atomic_fetch_add_explicit(&shift->next, shift->portion, memory_order_relaxed);
  *end = MIN(*first + shift->portion, shift->end);
  return *first < shift->end;
}
