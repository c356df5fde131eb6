/* The configuration automaton of a component (definitions 3 to 6), explored within bounds, while
 * its specs watch. */
#ifndef TOOLS_PROVE_EXPLORATION_H
#define TOOLS_PROVE_EXPLORATION_H

#include "tools/prove/world.h"

enum { ANY_INPUTS = UINT16_MAX };

struct bounds {
  uint32_t inputs;  /* messages from the environment, in all; or ANY_INPUTS */
  uint32_t waiting; /* and in queues at once */
  uint32_t actors;
  number_array data;
  bool is_wide;    /* the environment has all its actors and strings, and many ways to start */
  bool is_sampled; /* once they are reached: see struct exploration */
};

struct plan {
  enum guise activator;
  const enum guise *guises; /* for each class, what stands for its other actors */

  /* The activator's specs that must hold. With SPEC_CLASS, no other spec watches. */
  enum spec_scope scope;

  /* Only where all is code: for each spec, whether it has passed by itself. A part may meet data
   * here that it did not meet there, so those must hold too. */
  const bool *has_passed;

  struct bounds bounds;
  bool checks_maps;
  uint64_t most_transitions;
};

/* From the gravest. */
enum result {
  RESULT_VIOLATION,
  RESULT_BROKEN_PART, /* a spec that has passed by itself fails */
  RESULT_WRONG_MAP,
  RESULT_STUCK, /* specs that stand for an actor owe a step and allow none with these data, or allow
                   a longer turn than is followed */
  RESULT_NULL,  /* they are given a null, and their code has been checked with none */
  RESULT_LIMIT, /* a step of the code reaches one */
  RESULT_TOO_LARGE,
  RESULT_CUT,
  RESULT_PASS,
};

/* All zeroes can be freed. */
struct exploration {
  enum result result;
  enum cut cut;
  struct size size;
  struct claim claim;   /* for the results up to RESULT_LIMIT, but for RESULT_NULL */
  bool has_taken_input; /* in a step that was not left out */
  bool has_rested;      /* after that */
  bool wants_more_inputs;
  bool wants_more_actors;
  bool wants_more_mail;
  bool is_sampled; /* some arguments or senders that the bounds allow were not tried */

  /* It sends a null out, or a run is left out that the component's specs do not assume away by its
   * input. So what those specs allow does not cover all that the code may do. */
  bool strays;
};

void explore_component(struct world *world, const struct plan *plan, struct allowance *allowance,
                       struct exploration *exploration);

#endif
