/* What the server's clients saw. */
#ifndef TESTER_H
#define TESTER_H

#include <stdatomic.h>

struct tally {
  atomic_long sessions;
  atomic_long queries;
  atomic_long right_answers;
  atomic_long abandoned; /* queries whose client left before the answer came */
  atomic_long clients_done;
};

extern struct tally tally;

#endif
