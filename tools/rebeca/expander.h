/* The successors of a model's states. */
#ifndef TOOLS_REBECA_EXPANDER_H
#define TOOLS_REBECA_EXPANDER_H

#include "tools/rebeca/observer.h"

/* An attempt at a step. */
struct move {
  label_id letter;       /* that is served, or NO_RECORD for the start */
  uint32_t upshot;       /* among the runner's */
  check_id failure;      /* or NO_CHECK */
  uint32_t effect_count; /* of those that were applied. After an overflow, the next is at fault. */
  size_t successor;      /* its place among those, if it did not fail */
};

struct rebeca_expander {
  struct expander expander;
  struct system *system;
  struct runner runner;
  struct property_observer observer;
  struct table turns;   /* from variables and a letter to the first upshot */
  struct table appends; /* from a queue and a letter to the longer queue, below its length */

  /* Those of the last state, if they are wanted. Its code is then run afresh. */
  bool keeps_moves;
  ARRAY(struct move) moves;
};

/* For the space of a system. */
struct expander *expander_open(struct space *space);

static inline struct rebeca_expander *rebeca_expander_of(struct expander *expander) {
  return CONTAINER_OF(expander, struct rebeca_expander, expander);
}

#endif
