/* The first tier of a proof: a class meets its specs in every run, by weakest liberal preconditions
 * that Z3 discharges. */
#ifndef TOOLS_PROVE_SMT_INDUCTION_H
#define TOOLS_PROVE_SMT_INDUCTION_H

#include "tools/rebeca/watch.h"
#include "tools/verify/claim.h"

/* Its owner sets the first four, and zeroes the rest. */
struct prover {
  const struct model_specs *specs;
  vd_duration patience;  /* for one condition */
  instant deadline;      /* for all, in real time; or NEVER */
  const char *directory; /* that exists, to keep the conditions in; or NULL */

  bool lacks_z3;
  struct text error; /* a diagnostic, if a condition could not be kept */
};

enum induction_outcome {
  INDUCTION_PROVED,
  INDUCTION_FAILED,  /* a condition is false, perhaps only in a state that no run reaches */
  INDUCTION_UNKNOWN, /* no Z3, no answer in time, or a construct that is not supported */
  INDUCTION_VACUOUS, /* assumptions contradict each other */
};

/* All zeroes can be freed. */
struct induction {
  enum induction_outcome outcome;
  size_t condition_count;
  bool meets_obligations; /* it is proved too that no turn ends with one open */

  /* Even if it is given no null, it may pass one on, fail a cast, or break an assumption about its
   * own acts. Its specs do not show that. */
  bool strays;

  /* The first arithmetic of a spec that is not proved to stay within 64 bits, if it has a source.
   */
  struct span open_overflow;

  /* Unless it is proved: the spec, the handler, the condition and the values, or why it is not
   * known. */
  struct mishap mishap;
  struct story story;    /* the state before, and each event of the turn */
  ARRAY(int64_t) values; /* the integers in that, those of the arguments first */
};

/* For all the class's specs together, of which there is at least one. */
void induce(struct prover *prover, const struct rebeca_class *class, struct induction *induction);

/* For a spec of any scope: only whether its assumptions can hold. It does not call Z3 for one that
 * has none. INDUCTION_UNKNOWN says nothing against the spec. */
void examine_assumptions(struct prover *prover, const struct spec *spec,
                         struct induction *induction);

void induction_free(struct induction *induction);

#endif
