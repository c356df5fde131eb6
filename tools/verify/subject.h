/* A model of any kind, ready to be checked. */
#ifndef TOOLS_VERIFY_SUBJECT_H
#define TOOLS_VERIFY_SUBJECT_H

#include "tools/lts/alphabet.h"
#include "tools/lts/walker.h"
#include "tools/verify/claim.h"

/* Why the failure of a check means that some step has no edge. From the mildest. */
enum gap {
  GAP_NONE,
  GAP_DOMAIN,  /* the user has left it out, so it is no part of the model */
  GAP_FAILURE, /* the step is a violation */
  GAP_LIMIT,
  GAP_INPUT, /* the model has no end, which is an error */
};

struct inquest;

/* The supplier embeds it. */
struct subject {
  const char *name; /* of a network, or NULL */
  struct space *space;
  const struct alphabet *visible; /* its actions, where an argument `_` stands for any value */
  const struct alphabet *hidden;
  const level_array *levels; /* or NULL */
  size_t decisive_checks;    /* as for graph_explore */
  bool forbids_deadlock;     /* for its user to set; a Rebeca model has an option instead */

  enum gap (*gap_at)(const struct subject *subject, check_id check);

  /* Fills in the story of a claim that has its verdict. Unless the check that fails at the end of
   * the path is NO_CHECK, it words the mishap too. False if time or memory ran out. */
  bool (*tell)(struct subject *subject, struct walker *walker, const struct path *path,
               check_id check, struct claim *claim);

  /* Once it has been explored: names any gaps, and then adds the claims that are its own. */
  void (*conclude)(struct subject *subject, struct inquest *inquest);
};

/* Whether what follows some step in a graph of its space is not known. */
static inline bool has_gaps(const struct subject *subject, const struct graph *graph) {
  for (check_id check = 0; check < subject->space->check_count; check++)
    if (graph_has_failed(graph, check) && subject->gap_at(subject, check) >= GAP_FAILURE)
      return true;
  return false;
}

#endif
