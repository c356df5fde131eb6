/* Formulas of linear temporal logic, and the search of a graph for a fair run that breaks one. */
#ifndef TOOLS_LTS_LTL_LTL_H
#define TOOLS_LTS_LTL_LTL_H

#include "tools/lts/walker.h"

enum ltl_kind {
  LTL_ATOM,
  LTL_NOT, /* these four have only a left operand */
  LTL_NEXT,
  LTL_ALWAYS,
  LTL_EVENTUALLY,
  LTL_AND,
  LTL_OR,
  LTL_UNTIL,
  LTL_WEAK_UNTIL,
};

struct ltl {
  enum ltl_kind kind;
  uint32_t atom; /* the same number for the same proposition */
  const struct ltl *left;
  const struct ltl *right;
};

#define NO_PROCESS UINT32_MAX

/* The label of the edge by which a run stays where it is. A formula with LTL_NEXT may need such
 * edges anywhere in a lasso. */
#define STUTTER UINT32_MAX

/* What the states and labels of a graph mean. Its supplier embeds it.
 *
 * A run is fair if each process takes a step, or is idle, again and again. In a state where all are
 * idle, a run may stay for ever. A state with no edge in which some process is not idle has no run
 * through it. */
struct ltl_world {
  uint32_t process_count;
  bool (*holds)(struct ltl_world *world, const part_value *parts, uint32_t atom);
  bool (*is_idle)(struct ltl_world *world, const part_value *parts, uint32_t process);
  uint32_t (*process_of)(struct ltl_world *world, label_id label); /* or NO_PROCESS */
};

/* For a whole graph. If some fair run from an initial state does not satisfy the formula, `lasso`
 * is one, and otherwise it is empty. The result is CUT_NONE if that is known, and CUT_SIZE for a
 * formula that is too large. */
enum cut ltl_check(const struct graph *graph, struct ltl_world *world, const struct ltl *formula,
                   const struct allowance *allowance, struct path *lasso);

#endif
