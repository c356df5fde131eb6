/* Checks a model: explores it, and decides each thing that is to hold of it. */
#ifndef TOOLS_REBECA_VERDICTS_H
#define TOOLS_REBECA_VERDICTS_H

#include "tools/rebeca/tale.h"
#include "vedette/report.h"

struct claim {
  const char *name; /* of a property, or what one of the model's own checks is called */
  bool is_property;
  vd_exit_status verdict;
  bool has_counterexample; /* which for a component may be spurious */
  bool is_unused;          /* a spec that holds, and none of whose events happen */
  struct tale tale;
};

struct verification {
  struct graph graph;
  struct system *system;
  ARRAY(struct claim) claims;
  struct text doubt;               /* why some are inconclusive */
  state_index watched_state_count; /* with the specs' states, if there are specs */
  struct text trace;               /* where the first counterexample is saved, if it is */
  bool lacks_memory;               /* even to say so */
};

struct verification_options {
  size_t threads;
  struct allowance allowance;
};

void verification_run(struct verification *verification, struct system *system,
                      struct verification_options options);
void verification_free(struct verification *verification);

/* Takes over its tale. */
void verification_add_claim(struct verification *verification, struct claim claim);

/* The first reason stays. */
void verification_doubt(struct verification *verification, const char *reason);

vd_exit_status verification_verdict(const struct verification *verification);

/* Why a search did not finish, as a sentence with no full stop. */
const char *cut_reason(enum cut cut);

#endif
