/* Words outcomes as lines, and compares them as multisets. */
#include "outcome.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIFFERENCES = 8 };

void add_line(struct outcome *outcome, const char *format, ...) {
  struct text line = {0};
  va_list arguments;
  va_start(arguments, format);
  vd__text_vprintf(&line, format, arguments);
  va_end(arguments);
  if (line.failed || !ARRAY_PUSH(&outcome->lines, line.bytes))
    abort();
}

void add_remark(struct outcome *outcome, const struct remark *remark) {
  struct text key = {0};
  if (remark->key) {
    vd__text_printf(&key, ", %s, history", remark->key);
    vd__text_add(&key, remark->is_history_open ? " *" : "");
    for (size_t i = 0; i < remark->history_count && !remark->is_history_open; i++)
      vd__text_printf(&key, " %" PRIu64, remark->history[i]);
  }
  add_line(outcome,
           "step %4zu, event %" PRIu64 ": %s %s%s, line %u, since %" PRIu64 ", subject %" PRIu64
           "%s",
           remark->step, remark->event, remark->is_violation ? "violation" : "inconclusive",
           remark->kind, remark->blames_environment ? " by the environment" : "", remark->line,
           remark->since, remark->subject, vd__text_string(&key));
  vd__text_free(&key);
}

void add_runs(struct outcome *outcome, unsigned line, uint64_t runs) {
  add_line(outcome, "the handler on line %u ran %" PRIu64 " times", line, runs);
}

void add_totals(struct outcome *outcome, int verdict, uint64_t instances, uint64_t events,
                uint64_t violations, uint64_t doubts) {
  add_line(outcome,
           "verdict %d: %" PRIu64 " instances, %" PRIu64 " events, %" PRIu64 " violations, %" PRIu64
           " doubts",
           verdict, instances, events, violations, doubts);
}

static int compare_lines(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

static void sort_lines(struct outcome *outcome) {
  if (outcome->lines.count > 0)
    qsort(outcome->lines.items, outcome->lines.count, sizeof(char *), compare_lines);
}

static void free_lines(struct outcome *outcome) {
  for (size_t i = 0; i < outcome->lines.count; i++)
    free(outcome->lines.items[i]);
  free(outcome->lines.items);
}

/* Past the end, a line that sorts after all others. */
static const char *line_at(const struct outcome *outcome, size_t index) {
  return index < outcome->lines.count ? outcome->lines.items[index] : "~";
}

/* A `*` at the end of the expected line stands for any text. */
static int compare_with_expected(const char *expected, const char *actual) {
  const size_t last = strlen(expected) - 1;
  return expected[last] == '*' ? strncmp(expected, actual, last) : strcmp(expected, actual);
}

void compare_outcomes(struct text *out, struct outcome *expected, struct outcome *actual) {
  sort_lines(expected);
  sort_lines(actual);
  size_t left = 0;
  size_t right = 0;
  size_t differences = 0;
  while (left < expected->lines.count || right < actual->lines.count) {
    const int order = compare_with_expected(line_at(expected, left), line_at(actual, right));
    if (order != 0 && differences++ < MOST_DIFFERENCES)
      vd__text_printf(out, "only the %s: %s\n", order < 0 ? "reference" : "checker  ",
                      order < 0 ? line_at(expected, left) : line_at(actual, right));
    left += order <= 0;
    right += order >= 0;
  }
  free_lines(expected);
  free_lines(actual);
}
