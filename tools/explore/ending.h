/* What the way that a process ended says of its run. */
#ifndef TOOLS_EXPLORE_ENDING_H
#define TOOLS_EXPLORE_ENDING_H

#include "base/text.h"
#include "runtime/control/board.h"

struct ending {
  int wait_status;
  bool is_overdue;
  bool has_stalled; /* and so was killed */
  vd_duration patience;
};

/* Adds it to the board's outcome. False, with the reason in `error`, if no runtime was driven. */
bool ending_judge(const struct ending *ending, struct board *board, struct text *error);

#endif
