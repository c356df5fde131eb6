/* What the examples share: a command line, error reporting and seeded random numbers. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <vedette.h>

struct options {
  uint64_t seed;
  int size;  /* how many clients or customers; at least 2 */
  int fault; /* an index into the example's fault names */
};

/* Reads --seed, --size and --fault, or prints the usage and exits. `faults` starts with "none" and
 * ends with NULL. */
struct options parse_options(int argc, char **argv, const char *const *faults);

/* Whether `status` is a success. If not, prints what failed, and the run counts as wrong. Any
 * thread may call it. */
bool succeeded(int status, const char *action);

/* The exit status of a run: the monitor's `verdict` if it has anything to say, and otherwise
 * whether the program's own results were right. */
int exit_status(int verdict, bool results_are_right);

/* A number from `low` to `high`, inclusive. Advances `seed`. */
int64_t random_between(uint64_t *seed, int64_t low, int64_t high);

static inline bool one_in(uint64_t *seed, int odds) {
  return random_between(seed, 1, odds) == 1;
}

#endif
