/* Runs a model's code on one thread, and lists all that it may lead to. */
#ifndef TOOLS_REBECA_RUNNER_H
#define TOOLS_REBECA_RUNNER_H

#include "monitor/lang/machine/procedure.h"
#include "tools/rebeca/system.h"
#include "tools/verify/claim.h"

enum effect_kind { EFFECT_SEND, EFFECT_CREATE };

struct effect {
  enum effect_kind kind;
  rebec_slot slot; /* the target, or the child */
  uint32_t number; /* of the letter, or of the child's variables */
  uint32_t birth;  /* the number of the child's arguments */
};

/* What one way to make the choices leads to. */
struct upshot {
  part_value variables;  /* of the rebec that ran */
  check_id failure;      /* that ended it after those effects, or NO_CHECK */
  uint32_t first_effect; /* they are in the order of the code, but in main, births go first */
  uint32_t effect_count;
  rebec_slot miscast; /* in an open model, the rebec whose class it failed for, or 0 */
  bool is_last;       /* of its run */
};

struct choice {
  uint32_t taken;
  uint32_t count;
};

/* The owner empties the two lists when it likes. */
struct runner {
  struct performer performer;
  struct system *system;
  ARRAY(struct upshot) upshots;
  ARRAY(struct effect) effects;
  bool has_given_up; /* memory ran out, or the allowance is spent */
  struct allowance allowance;
  size_t labours; /* for the state in hand; the owner clears it */

  /* The first failure of this check is put in words, from that place among the upshots on. */
  check_id worded_check;
  size_t first_worded;
  struct mishap mishap;

  /* Of the run in hand. */
  struct machine *machine;
  const struct procedure *procedure; /* the server, or the birth that it has come to */
  check_id failure;
  rebec_slot miscast;
  ARRAY(struct choice) choices;
  size_t chosen;
  size_t choice_rounds;
  bool is_starting;
  size_t early_end;  /* of the effects that go first */
  rebec_slot births; /* by main */
  union word *words;
  uint8_t *scratch;
};

/* False if memory ran out. Either way, runner_close follows. */
bool runner_open(struct runner *runner, struct system *system);
void runner_close(struct runner *runner);

/* Counts a piece of work. A step that has many heeds the allowance, so that a short one can still
 * be told after the time is up. */
void runner_labour(struct runner *runner);

/* Each adds at least one upshot, unless the runner gives up. */
void runner_start(struct runner *runner);
void runner_serve(struct runner *runner, part_value variables, label_id letter);

/* These two are for an open model. The first runs only the rebec's own birth, and is no effect. */
void runner_bear(struct runner *runner, rebec_slot slot, rebec_slot sender, uint32_t birth);
bool runner_finds_disabled(struct runner *runner, part_value variables, label_id letter);

/* Evaluates a condition on the variables at `slice`. A fault makes it false. For the worded check,
 * a false one is a mishap. */
bool runner_test(struct runner *runner, check_id check, struct named_condition condition,
                 union word *slice);

#endif
