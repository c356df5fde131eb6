/* Runs a program unmutated, and then each of its mutants under the same schedules. */
#ifndef TOOLS_MUTATE_TRIAL_H
#define TOOLS_MUTATE_TRIAL_H

#include "tools/explore/search.h"
#include "tools/mutate/mutants.h"

struct trial {
  struct search search; /* of the unmutated program; its error is the trial's */
  struct site_map map;

  /* Of the unmutated runs. */
  step_number most_steps;
  uint64_t most_memory;
  vd_duration longest_wait; /* for the next to end */
  instant last_end;
};

/* Runs the unmutated program under each schedule, and maps its sites. trial_close follows. */
void trial_open(struct trial *trial, const struct search_settings *settings);
void trial_close(struct trial *trial);

/* For a program that has passed: decides the fate of each mutant whose site it reached. */
void trial_judge(struct trial *trial, mutant_list *mutants);

#endif
