/* Checks models: explores each, and decides each thing that is to hold of it. */
#ifndef TOOLS_VERIFY_VERIFICATION_H
#define TOOLS_VERIFY_VERIFICATION_H

#include "tools/verify/subject.h"

/* What was explored of one subject. */
struct extent {
  const char *name;
  struct size size;
  const level_array *levels; /* or NULL */
};

/* Its owner sets the first three, and zeroes the rest. It borrows from the subjects. */
struct verification {
  size_t threads;
  const struct allowance *allowance;
  bool is_tentative; /* its counterexamples may be spurious */

  ARRAY(struct claim) claims;
  ARRAY(struct extent) extents;
  struct size glimpsed;            /* of the subject in hand, by what was decided on the fly */
  struct text doubt;               /* why some claims are inconclusive */
  struct text remarks;             /* each starts with "; " */
  struct text error;               /* a fault in the input that only the search could find */
  state_index watched_state_count; /* with the specs' states, if there are specs */
  struct text trace;               /* where the first counterexample is saved, if it is */
  bool lacks_memory;               /* even to say so */
};

/* One subject's whole graph, while its own claims are decided. */
struct inquest {
  struct graph graph;
  struct verification *verification;
  struct subject *subject;
  struct walker *walker; /* NULL if the graph cannot be walked */
  bool is_whole;         /* all its runs are known */
};

/* Explores a subject, and has it conclude. If some claim has failed already, a large one is
 * explored only in part. */
void verification_explore(struct verification *verification, struct subject *subject);

/* Instead of that, and of all its claims. */
void verification_give_up(struct verification *verification, const struct subject *subject,
                          enum cut cut);

void verification_free(struct verification *verification);

/* Takes over what the claim holds. */
void verification_add_claim(struct verification *verification, struct claim claim);

/* The first reason stays. */
void verification_doubt(struct verification *verification, const char *reason);

vd_exit_status verification_verdict(const struct verification *verification);

/* Tells a shortest run to where a check has failed. False if time or memory ran out. */
bool inquest_tell(const struct inquest *inquest, check_id check, struct claim *claim);

/* Adds the claim that a check never fails. */
void inquest_decide(const struct inquest *inquest, check_id check, const char *name,
                    bool is_property);

#endif
