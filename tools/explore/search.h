/* A search of a program's schedules: its settings, and what it has found so far.
 *
 *   sample.c    tries schedules at random
 *   exhaust.c   tries all that differ, by the races that races.c finds
 *   shrink.c    makes the schedule of a finding simpler
 *   evidence.c  records that, and gathers what explains it, with story.c
 *   report.c    presents it
 *   pool.c      watches the runs, which nursery.c gets forked and ending.c judges */
#ifndef TOOLS_EXPLORE_SEARCH_H
#define TOOLS_EXPLORE_SEARCH_H

#include "base/array.h"
#include "base/deadlines.h"
#include "base/table.h"
#include "tools/explore/pool.h"
#include "tools/explore/story.h"
#include "vedette/report.h"

struct search_settings {
  const char *const *command; /* ends with NULL */
  const char *spec;           /* as it was given, or NULL */
  struct rules rules;
  uint64_t seed;
  uint64_t most_schedules;
  vd_duration most_time;
  struct run_allowance allowance;
  size_t jobs;
  bool is_unreduced;
  bool has_chosen_steps; /* these three are so if the user has set the limit */
  bool has_chosen_memory;
  bool has_chosen_patience;
};

typedef ARRAY(choice_id) choice_list;

/* A run that went wrong. */
struct discovery {
  uint64_t schedule; /* how many had been tried with it */
  uint64_t program_seed;
  choice_list choices;      /* up to the step in which it did */
  step_number first_length; /* of those, before it was shrunk */
  bool has_dozed;           /* in any run that it was taken from */
  struct outcome outcome;
  struct wording wording;
};

enum bound { BOUND_NONE, BOUND_SCHEDULES, BOUND_TIME };

struct search {
  const struct search_settings *settings;
  struct pool *pool;
  instant start;
  uint64_t schedule_count;
  step_number expected_steps; /* as the first run had */
  enum bound bound;           /* that ended it */

  bool has_spec; /* these three are so if they are of any run */
  bool has_drawn;
  bool has_outside;

  struct discovery *discovery; /* or NULL */
  enum doubt doubt;            /* the first, or one that ended it */
  struct text doubt_text;
  struct text error; /* why it could not go on, if it is not empty */

  /* From a step's causal past to what it did. */
  struct table deeds;
  struct discovery *suspect; /* the first run that did otherwise, up to that step; or NULL */

  /* What an earlier search with several jobs found, and could not repeat. It may be empty. */
  struct text clash;

  bool takes_surveys; /* in the runs that plan_sample makes */

  /* Is shown each run that counts, unless it is NULL. */
  void (*inspect)(struct search *search, const struct board *board);
};

/* After a failure the search has an error. Either way, search_close follows. */
void search_open(struct search *search, const struct search_settings *settings);
void search_close(struct search *search);

/* Each leaves the pool idle, unless there is an error. */

/* Tries up to `count` of the schedules that plan_sample makes, from the first. */
void search_sample(struct search *search, uint64_t count);
void search_exhaust(struct search *search);

/* After those: doubts a search whose script starts more than one Vedette program. */
void search_check_script(struct search *search);

/* The random schedule of that index, for a search that has run the first. */
struct plan plan_sample(const struct search *search, uint64_t index);

static inline vd_exit_status search_verdict(const struct search *search) {
  if (search->error.length > 0)
    return VD_EXIT_BAD_INPUT;
  if (search->discovery)
    return VD_EXIT_VIOLATION;
  return search->doubt == DOUBT_NONE ? VD_EXIT_PASS : VD_EXIT_INCONCLUSIVE;
}

/* The rest is for the files above. */

/* Until search_conclude, runs that go on long past the search's time are given up. */
void search_heed_time(struct search *search);

/* Whether to start another run. */
bool search_goes_on(struct search *search);

/* Waits for the oldest run, and takes in what it found. NULL if the search had ended before it. */
struct run *search_await(struct search *search);

/* Waits for the runs that are left, and names the code that was not deterministic, if any. */
void search_conclude(struct search *search);

void search_doubt(struct search *search, enum doubt doubt, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Passes on `has_memory`, and if that is false, gives the search its error. */
bool search_need(struct search *search, bool has_memory);

/* Copies the outcome of a run, and its first `length` choices. False if memory ran out. */
bool discovery_take(struct discovery *discovery, const struct board *board, step_number length);
void discovery_free(struct discovery *discovery);

/* A plan that repeats a discovery's choices, and then takes the oldest. */
void discovery_plan(const struct discovery *discovery, const struct rules *rules,
                    struct board *board);

/* Whether a run has found the same thing. */
bool discovery_recurs(const struct discovery *discovery, const struct board *board);

#endif
