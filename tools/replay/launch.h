/* Runs a program that is to replay a trace, under a debugger if need be, and sees it to its end. */
#ifndef TOOLS_REPLAY_LAUNCH_H
#define TOOLS_REPLAY_LAUNCH_H

#include "base/text.h"
#include "runtime/replay/board.h"

struct launch {
  const char *const *program; /* and its arguments; ends with NULL */
  const char *trace;
  const char *only; /* or NULL */
  bool wants_debugger;
  uint64_t until;          /* with that, the event to stop for, or 0 */
  bool keeps_output_clear; /* so that the program's goes to standard error */
};

struct landing {
  struct board board;
  int64_t exit_status;
  int signal;       /* that ended it, or 0 */
  bool has_stalled; /* and so was killed */
};

bool is_debugger(const char *program);

/* False, with a line in `error`, if it cannot be run. */
bool launch_program(const struct launch *launch, struct landing *landing, struct text *error);

#endif
