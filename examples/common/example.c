/* What the examples share. */
#include "example.h"

#include <errno.h>
#include <getopt.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SIZE = 4, SMALLEST_SIZE = 2, LARGEST_SIZE = 1000000 };

static atomic_bool anything_failed;

static void print_usage(FILE *out, const char *program, const char *const *faults) {
  fprintf(out, "usage: %s [--seed N] [--size %d..%d] [--fault NAME]\nfaults:", program,
          SMALLEST_SIZE, LARGEST_SIZE);
  for (; *faults; faults++)
    fprintf(out, " %s", *faults);
  fputc('\n', out);
}

/* These two return -1 for text that they do not accept. */

static int64_t parse_number(const char *text, int64_t low, int64_t high) {
  char *end;
  errno = 0;
  const int64_t number = strtoll(text, &end, 10);
  return errno == 0 && end > text && !*end && number >= low && number <= high ? number : -1;
}

static int parse_fault(const char *text, const char *const *faults) {
  for (int i = 0; faults[i]; i++) {
    if (strcmp(text, faults[i]) == 0)
      return i;
  }
  return -1;
}

struct options parse_options(int argc, char **argv, const char *const *faults) {
  static const struct option known[] = {
      {"seed", required_argument, NULL, 's'},
      {"size", required_argument, NULL, 'n'},
      {"fault", required_argument, NULL, 'f'},
      {"help", no_argument, NULL, 'h'},
      {0},
  };
  int64_t seed = 1;
  int size = DEFAULT_SIZE;
  int fault = 0;
  int option;
  while ((option = getopt_long(argc, argv, "", known, NULL)) != -1 && option != '?') {
    if (option == 's') {
      seed = parse_number(optarg, 0, INT64_MAX);
    } else if (option == 'n') {
      size = (int)parse_number(optarg, SMALLEST_SIZE, LARGEST_SIZE);
    } else if (option == 'f') {
      fault = parse_fault(optarg, faults);
    } else {
      print_usage(stdout, argv[0], faults);
      exit(EXIT_SUCCESS);
    }
  }
  if (option == '?' || optind < argc || seed < 0 || size < 0 || fault < 0) {
    print_usage(stderr, argv[0], faults);
    exit(VD_EXIT_BAD_INPUT);
  }
  return (struct options){.seed = (uint64_t)seed, .size = size, .fault = fault};
}

bool succeeded(int status, const char *action) {
  if (status >= 0)
    return true;
  fprintf(stderr, "cannot %s: %s\n", action, vd_strerror(status));
  anything_failed = true;
  return false;
}

int exit_status(int verdict, bool results_are_right) {
  if (verdict != VD_EXIT_PASS || (results_are_right && !anything_failed))
    return verdict;
  fputs("the results are wrong\n", stderr);
  return EXIT_FAILURE;
}

/* A linear congruential generator with Knuth's constants. Only its high bits are any good. */
int64_t random_between(uint64_t *seed, int64_t low, int64_t high) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return low + (int64_t)((*seed >> 32) % (uint64_t)(high - low + 1));
}
