/* What `vedette replay` and the program that it runs have between them.
 *
 * The command passes its options as variables, and both map the board from a file in a folder of
 * the command's. The variables work without the command too. */
#ifndef RUNTIME_REPLAY_BOARD_H
#define RUNTIME_REPLAY_BOARD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "vedette/report.h"

#define REPLAY_VARIABLE "VEDETTE_REPLAY"
#define REPLAY_ONLY_VARIABLE "VEDETTE_REPLAY_ONLY"
#define REPLAY_UNTIL_VARIABLE "VEDETTE_REPLAY_UNTIL"
#define REPLAY_FOLDER_VARIABLE "VEDETTE_REPLAY_FOLDER"

/* In the folder. The first is named after its layout, so that two releases cannot misread it. */
#define BOARD_FILE "board-1"
#define BREAKPOINT_FILE "breakpoint.gdb"

enum replay_outcome {
  REPLAY_NOT_BEGUN,
  REPLAY_UNDER_WAY,
  REPLAY_COMPLETE,
  REPLAY_CUT,     /* it matched as far as the trace goes */
  REPLAY_BLOCKED, /* it needs what the trace does not have */
  REPLAY_DIVERGED,
  REPLAY_REFUSED, /* the trace is damaged, or is not of this program */
};

static inline vd_exit_status replay_exit_status(enum replay_outcome outcome) {
  if (outcome == REPLAY_COMPLETE)
    return VD_EXIT_PASS;
  return outcome == REPLAY_CUT || outcome == REPLAY_BLOCKED ? VD_EXIT_INCONCLUSIVE
                                                            : VD_EXIT_BAD_INPUT;
}

/* As a board's pause: the hosts are left to reach their next calls, or to crash as they did. */
#define PAUSE_AT_CUT INT64_MIN

/* All zeroes at first. The command reads the rest of it only once the program has ended. */
struct board {
  /* Relaxed, all: they are for a time limit, and guard no data. */
  _Atomic(uint64_t) steps;  /* moves whenever the replay does */
  _Atomic(uint64_t) events; /* all up to this one have happened again */
  _Atomic(int64_t) pause;   /* how long the recorded run took over the next step, or more */
  _Atomic(enum replay_outcome) outcome;

  int32_t process;
  uint64_t turn;      /* the event at which the running turn began, or 0 between turns */
  bool is_cut;        /* the trace has no more of that turn, or with none, of anything */
  uint64_t turns;     /* so far */
  uint64_t culprit;   /* the event at which it diverged */
  char message[8192]; /* why it ended early, fit for a terminal */
};

#endif
