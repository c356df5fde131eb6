/* The start of a program that is under `vedette test` or `vedette mutate`. */
#ifndef RUNTIME_CONTROL_NURSERY_H
#define RUNTIME_CONTROL_NURSERY_H

#include "runtime/control/board.h"

/* The board that this process was forked to run by, or NULL. */
struct board *vd__nursery_board(void);

#endif
