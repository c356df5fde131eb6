/* What a check came to, as text in which the checker and the reference can be compared. */
#ifndef TESTS_PROPERTY_OUTCOME_H
#define TESTS_PROPERTY_OUTCOME_H

#include "model.h"

enum { MOST_HISTORY = 16 };

struct remark {
  size_t step; /* the happening that brought it out; the story's count for its end */
  uint64_t event;
  const char *kind;
  bool is_violation;
  bool blames_environment;
  unsigned line;
  uint64_t since;
  uint64_t subject; /* 1 + the actor of a class spec, or 0 */
  const char *key;  /* or NULL */
  uint64_t history[MOST_HISTORY];
  size_t history_count; /* compared only if there is a key */
  bool is_history_open; /* the rules allow more than one, so it is not compared */
};

/* All zeroes is empty. */
struct outcome {
  ARRAY(char *) lines;
};

void add_line(struct outcome *outcome, const char *format, ...) PRINTF_LIKE(2, 3);
void add_remark(struct outcome *outcome, const struct remark *remark);
void add_runs(struct outcome *outcome, unsigned line, uint64_t runs);
void add_totals(struct outcome *outcome, int verdict, uint64_t instances, uint64_t events,
                uint64_t violations, uint64_t doubts);

/* Appends the first few lines that only one of the two has, and frees both. Within one step the
 * order does not count, since the order of instances and of entries is open. */
void compare_outcomes(struct text *out, struct outcome *expected, struct outcome *actual);

#endif
