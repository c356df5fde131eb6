/* An intrusive priority queue of times. It allocates nothing, so adding cannot fail. Not
 * thread-safe. */
#ifndef BASE_DEADLINES_H
#define BASE_DEADLINES_H

#include <stdbool.h>
#include <stdint.h>

/* Nanoseconds on a monotonic clock. */
typedef int64_t instant;
#define NEVER INT64_MAX

/* All zeroes is a deadline that is in no queue. */
struct deadline {
  instant due;
  struct deadline *child;
  struct deadline *sibling;
  struct deadline *previous; /* the elder sibling, or else the parent; NULL at the root */
};

/* All zeroes is an empty queue. */
struct deadlines {
  struct deadline *earliest;
};

/* `duration` is not negative. */
static inline instant instant_after(instant start, int64_t duration) {
  instant sum;
  return __builtin_add_overflow(start, duration, &sum) ? NEVER : sum;
}

static inline instant deadlines_next(const struct deadlines *queue) {
  return queue->earliest ? queue->earliest->due : NEVER;
}

static inline bool deadlines_contain(const struct deadlines *queue,
                                     const struct deadline *deadline) {
  return deadline->previous || deadline == queue->earliest;
}

void vd__deadlines_add(struct deadlines *queue, struct deadline *deadline, instant due);

/* Does nothing if `deadline` is in no queue. */
void vd__deadlines_remove(struct deadlines *queue, struct deadline *deadline);

#endif
