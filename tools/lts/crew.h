/* Runs one function on several threads. */
#ifndef TOOLS_LTS_CREW_H
#define TOOLS_LTS_CREW_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { LARGEST_CREW = 64 };

/* Work on the numbers from `next` up to `end`. Its owner embeds it. */
struct shift {
  void (*work)(struct shift *shift, size_t hand);
  _Atomic(size_t) next;
  size_t end;
  size_t portion; /* how many a hand takes at once */
};

/* Has up to `most_hands` threads work, as many as there is enough for. The caller is hand 0. */
void shift_run(struct shift *shift, size_t most_hands);

/* False if there are none left. */
bool shift_take(struct shift *shift, size_t *first, size_t *end);

#endif
