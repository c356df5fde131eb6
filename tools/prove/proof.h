/* The two-tier proof of "Modeling Actor Systems Using Dynamic I/O Automata": classes for all runs,
 * and then components, each from the specs of its parts. */
#ifndef TOOLS_PROVE_PROOF_H
#define TOOLS_PROVE_PROOF_H

#include "tools/prove/ladder.h"
#include "tools/prove/smt/induction.h"

/* What is known of the specs of one class, or of the component that it heads. */
struct lemma {
  const struct rebeca_class *class; /* NULL for the specs of a whole run */
  enum spec_scope scope;            /* SPEC_COMPONENT has those with `inside` too */
  ARRAY(const struct spec *) specs; /* with none, its code is only part of a component */
  ARRAY(struct lemma *) parts;
  bool is_begun;
  bool is_done;
  bool is_part;

  vd_exit_status verdict;
  struct induction induction; /* of a class */
  bool is_explored;
  struct ladder ladder;
  ARRAY(const struct lemma *) premises; /* whose specs stood for their code in that */
  bool has_map;
  struct text reason;  /* why it is inconclusive, or what else should be said */
  struct claim *claim; /* the counterexample, or what could not be shown; or NULL */
  struct claim own_claim;
};

/* Its owner sets the first three, and zeroes the rest. */
struct proof {
  struct prover prover;
  struct allowance allowance;
  struct bounds wanted;

  struct survey survey;
  struct lemma *lemmas; /* of each class, of each component, and last of the whole run */
  size_t lemma_count;
  bool *has_passed; /* for each spec */
  bool lacks_memory;
};

void proof_make(struct proof *proof);
void proof_free(struct proof *proof);

vd_exit_status proof_verdict(const struct proof *proof);

#endif
