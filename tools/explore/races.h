/* Finds the pairs of steps in a run that conflict, and that might have come in the other order. */
#ifndef TOOLS_EXPLORE_RACES_H
#define TOOLS_EXPLORE_RACES_H

#include "runtime/control/board.h"

/* To reverse it, a run takes the bystanders and then `later`, in place of `earlier`. */
struct race {
  step_number earlier;
  choice_id later;
  bool can_lead; /* `later` was on offer then, and needs none of the bystanders */

  /* The steps between the two that do not depend on the earlier, and those of them that depend on
   * none of the others. */
  const step_number *bystanders;
  size_t bystander_count;
  const step_number *leaders;
  size_t leader_count;
};

/* Its owner embeds it. */
struct race_visitor {
  void (*visit)(struct race_visitor *visitor, const struct race *race);
  bool (*is_asleep)(const struct race_visitor *visitor, step_number step, choice_id choice);
};

/* Visits those that steps from `first` to `last` are the later of, or made impossible, and those of
 * any sleeper that was made impossible. False if the run is too large. */
bool races_find(const struct board *board, step_number first, step_number last,
                struct race_visitor *visitor);

#endif
