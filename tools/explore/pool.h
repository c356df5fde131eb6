/* Runs a program by plans, several at a time, and contains the runs that crash or hang. */
#ifndef TOOLS_EXPLORE_POOL_H
#define TOOLS_EXPLORE_POOL_H

#include "base/deadlines.h"
#include "base/text.h"
#include "runtime/control/board.h"

struct pool_options {
  const char *const *command; /* ends with NULL */
  size_t size;                /* how many runs may be under way at once */
  vd_duration patience;       /* a run that takes no step for so long has stalled */
  struct text *output;        /* gets the last of what the runs print; NULL to discard it */
};

struct run {
  struct board *board;
  uint64_t label; /* the caller's */
};

struct pool;

/* NULL if memory ran out. The program is started only when it is needed. */
struct pool *pool_open(struct pool_options options);

/* Kills the runs that are left. Takes NULL too. */
void pool_close(struct pool *pool);

void pool_set_patience(struct pool *pool, vd_duration patience);

/* Runs that are still going then are killed, and have DOUBT_BUDGET. At first it is NEVER. */
void pool_set_deadline(struct pool *pool, instant deadline);

/* How many runs have been started and not awaited. */
size_t pool_busy(const struct pool *pool);
bool pool_is_full(const struct pool *pool);

/* The two that return a run give NULL, with a line in `error`, if the program cannot be driven. */

/* For a pool that is not full: a run whose plan the caller fills in, and then starts. */
struct run *pool_prepare(struct pool *pool, struct text *error);
void pool_start(struct pool *pool, struct run *run);

enum await_order { AWAIT_OLDEST, AWAIT_ANY };

/* For a pool that is busy: a run that has ended, which lasts until the next is prepared. Its
 * outcome also tells of a crash, an exit status or a stall. */
struct run *pool_await(struct pool *pool, enum await_order order, struct text *error);

#endif
