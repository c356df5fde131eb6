/* The command's side of a process that forks a program's runs: see runtime/control/board.h. */
#ifndef TOOLS_EXPLORE_NURSERY_H
#define TOOLS_EXPLORE_NURSERY_H

#include <sys/types.h>

#include "base/text.h"
#include "runtime/control/board.h"

/* All zeroes is one that has not been started. */
struct nursery {
  pid_t leader;     /* the process or its script, which has a group of its own; or 0 */
  int line;         /* with a leader: -1 once it has been closed */
  bool has_greeted; /* so it takes runs */
  struct board *board;
};

struct nursery_order {
  const char *const *command; /* ends with NULL */
  const char *spec;           /* the path that the program is given, or NULL */
  int output;                 /* gets what it prints; -1 to discard that */
  vd_duration patience;
  bool is_interruptible;
};

/* Gives it a leader and a new board, if it has none, and awaits its greeting, unless the order lets
 * an interruption end that. False with a line in `error`. Even then it may have a leader, whom the
 * caller must end. */
bool nursery_start(struct nursery *nursery, const struct nursery_order *order, struct text *error);

void nursery_drop_board(struct nursery *nursery);

#endif
