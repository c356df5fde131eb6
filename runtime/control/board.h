/* What `vedette test` or `vedette mutate` and the program that it runs have between them.
 *
 * The program inherits a socket, whose descriptor is in DRIVER_VARIABLE, and a file, which has the
 * next. Before its main, it maps the file as the board, and greets with BOARD_LAYOUT. Then for each
 * byte that it reads it forks, and when that child has run main by the board's plan and ended, it
 * answers with the wait status. When the socket closes it kills the child, if any, and ends. */
#ifndef RUNTIME_CONTROL_BOARD_H
#define RUNTIME_CONTROL_BOARD_H

#include <limits.h>
#include <stdatomic.h>
#include <string.h>

#include "base/macros.h"
#include "runtime/control/access.h"
#include "runtime/control/sleep.h"
#include "runtime/mutate/mutation.h"
#include "vedette/types.h"

#define DRIVER_VARIABLE "VEDETTE_DRIVER"

/* Names what a run may do next, and means the same in every run that has the same causes for it. */
typedef uint64_t choice_id;

/* In a prefix, it stands for the oldest on offer. */
#define ANY_CHOICE ((choice_id)0)

/* A step's place in its run, from 1. 0 is none. */
typedef uint32_t step_number;

/* A choice, and how early in its run it could have been taken. */
struct option {
  choice_id choice;
  step_number cause; /* the step that gave rise to it */
  step_number rival; /* its actor's latest step that it might have gone ahead of */
  step_number since; /* it has been on offer for every step from this one on; 0 if it is not */
};

/* One that is known only to have been on offer for `step`, and to be no longer. */
static inline struct option option_lost_in(choice_id choice, step_number step) {
  return (struct option){.choice = choice, .rival = step, .since = 1};
}

enum step_kind {
  STEP_ORDINARY,
  STEP_EARLY_ALARM, /* these two are injected faults */
  STEP_FAILURE,
  STEP_LULL, /* nothing else can happen, so time passes */
};

static inline bool is_fault_step(enum step_kind kind) {
  return kind == STEP_EARLY_ALARM || kind == STEP_FAILURE;
}

struct step {
  struct option option;
  enum step_kind kind;
  bool is_departure; /* from the order in which choices arose */
  uint32_t agent;    /* counts the run's actors from 0, which is for the hosts */

  uint64_t events_before;

  /* Where its parts of those two arrays end. */
  uint32_t access_end;
  uint32_t forgone_end;

  /* Hashes of its causal past, and of what its code did. */
  bool is_whole; /* it has ended, so that they are final */
  uint64_t past;
  uint64_t deeds;
};

/* A choice that another run has covered, until a step conflicts with it. */
struct sleeper {
  choice_id choice;
  uint32_t first_access;
  uint32_t access_count;
};

enum policy {
  POLICY_OLDEST,     /* the choice that has been on offer longest */
  POLICY_RANDOM,     /* any, with equal chances */
  POLICY_PRIORITIES, /* PCT, with a random priority for each pair of sender and target */
};

enum finding_kind {
  FINDING_NONE,
  FINDING_VIOLATION,
  FINDING_CYCLE,
  FINDING_STUCK,
  FINDING_DEADLOCK,
  FINDING_EXIT,
  FINDING_CRASH,
};

/* Whether it is the way that the process ended, which is for the command to see. */
static inline bool is_death(enum finding_kind kind) {
  return kind == FINDING_EXIT || kind == FINDING_CRASH;
}

enum detail {
  DETAIL_CHOICES,
  DETAIL_ACCESSES,
  DETAIL_RACES,        /* rivals, and what each step makes impossible */
  DETAIL_ALTERNATIVES, /* the same, with all that a step was chosen over as made impossible */
};

enum { NAME_SIZE = 256, LINE_SIZE = 2048, TEXT_SIZE = 16384, MOST_DEMOTIONS = 3 };

/* What is the same for all the runs of a search. */
struct rules {
  bool is_exhaustive; /* so that time passes only in lulls */
  step_number most_steps;
  vd_duration slack; /* whatever is due this soon may go ahead of mail */
  unsigned allowed;  /* a bit for each finding_kind that is none */
  bool injects_timeouts;
  bool injects_failures;
  uint32_t most_faults;
  char failing_class[NAME_SIZE]; /* or "" for any */
};

struct plan {
  struct rules rules;
  enum detail detail;
  struct mutation mutation;
  uint64_t program_seed; /* for vd_random, unless the program has its own */

  /* The board's prefix comes first. Its sleepers are those before the last of that. */
  step_number prefix_length;
  bool is_prefix_loose; /* a choice that is not on offer is skipped */
  uint32_t sleeper_count;

  /* Then a policy takes over. */
  enum policy policy;
  uint64_t policy_seed;
  step_number expected_steps;
  uint32_t demotion_count;

  /* A run that is recorded goes on after a finding. */
  bool is_recorded;
  step_number fatal_step; /* in which it writes each event at once */
};

enum run_stage { RUN_NOT_BEGUN, RUN_REFUSED, RUN_UNDER_WAY, RUN_FINISHED };

/* Why a run proves nothing. */
enum doubt {
  DOUBT_NONE,
  DOUBT_UNCHECKED, /* the monitor could not tell */
  DOUBT_LIMIT,
  DOUBT_BUDGET, /* the search had no more time for it */
  DOUBT_STALL,
  DOUBT_EXCESS, /* of memory or time, for which it was killed */
  DOUBT_NONDETERMINISM,
  DOUBT_BEYOND_CONTROL,
};

/* What the command zeroes before each run. */
struct outcome {
  _Atomic(int32_t) process; /* relaxed, as the next is: both are for ending a stall */
  _Atomic(uint64_t) pulse;  /* moves with each step */
  enum run_stage stage;
  step_number step_count;
  step_number blocked_at; /* the first step for which every choice was asleep, or 0 */
  uint64_t event_count;
  bool has_overflowed; /* the accesses or the forgone choices are not all there */
  bool is_in_turn;
  bool has_spec;
  bool has_drawn;            /* from vd_random */
  bool has_outside;          /* sockets or signals, whose timing the driver does not choose */
  bool awaits_input;         /* from those, with nothing else to do */
  bool has_violation;        /* even one that is allowed */
  enum doubt doubt;          /* the first */
  enum finding_kind finding; /* the first that is not allowed */
  step_number finding_step;
  uint64_t finding_event;
  unsigned finding_line;
  struct mutation_notes notes;
  struct sleep_notes sleep;
};

/* Each of these has a meaning only if the outcome says so, and is fit for a terminal. */
struct wording {
  char turn[NAME_SIZE]; /* the latest, as in "Account.withdraw" */
  char doubt[LINE_SIZE];
  char kind[NAME_SIZE];
  char spec[NAME_SIZE]; /* or "", as is the next */
  char file[PATH_MAX];
  char message[LINE_SIZE];
  char text[TEXT_SIZE]; /* of the finding, or of why the runtime refused to start */
};

/* Fills an array with as much of a string as fits. NULL stands for "". */
#define COPY_TEXT(array, string) copy_text(array, sizeof(array), string)

static inline void copy_text(char *array, size_t size, const char *string) {
  const size_t length = string ? MIN(strlen(string), size - 1) : 0;
  *(char *)mempcpy(array, string ? string : "", length) = '\0';
}

/* The relative path that --spec gave, or "", and the folder in which it did. */
struct given_spec {
  char path[PATH_MAX];
  char folder[PATH_MAX];
};

/* What a first run parsed, for primer.h. Each is "" if it is not known. */
struct reading_list {
  char spec_path[PATH_MAX];
  char whole_spec_path[PATH_MAX];
  char declarations[1 << 20];
};

enum { STEP_LIMIT = 1 << 22, ACCESS_LIMIT = 1 << 24, SLEEPER_LIMIT = 1 << 16 };

/* Only the pages that are used take memory. */
struct board {
  /* Relaxed, both: the command reads them after a greeting, or the end of a script. */
  _Atomic(int32_t) nursery;    /* the first process to find the board */
  _Atomic(bool) has_latecomer; /* another did too */

  struct plan plan;
  struct outcome outcome;
  struct wording wording;
  char trace_path[PATH_MAX];
  struct given_spec given_spec;
  struct reading_list reading_list;

  choice_id prefix[STEP_LIMIT];
  struct sleeper sleepers[SLEEPER_LIMIT];
  struct access sleepers_accesses[ACCESS_LIMIT];

  struct step steps[STEP_LIMIT + 1]; /* by number, so that the first stays zeroed */
  struct access accesses[ACCESS_LIMIT];
  struct option forgone[STEP_LIMIT]; /* what steps made impossible */

  struct survey survey;
};

/* So that two releases cannot misread it. */
#define BOARD_LAYOUT (UINT64_C(1) << 48 | sizeof(struct board))

static inline struct footprint board_footprint(const struct board *board, step_number number) {
  const uint32_t first = board->steps[number - 1].access_end;
  return (struct footprint){&board->accesses[first], board->steps[number].access_end - first};
}

#endif
