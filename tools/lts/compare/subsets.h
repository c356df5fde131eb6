/* The subset construction, as far as it is asked for. A subset is closed under silent steps, and is
 * known by its number. */
#ifndef TOOLS_LTS_COMPARE_SUBSETS_H
#define TOOLS_LTS_COMPARE_SUBSETS_H

#include "tools/lts/compare/contest.h"

typedef uint32_t subset_id;

#define NO_SUBSET NO_RECORD

struct subsets {
  struct contest *contest;
  struct interner known;
  struct interner successors;
  struct interner inclusions; /* that were long to check */
  state_array members;        /* of each subset in turn, in order */
  edge_array edges;           /* of each that has several members and has been left, in order */
  state_array scratch;
};

struct subsets subsets_make(struct contest *contest);
void subsets_free(struct subsets *subsets);

/* Whether any so far has several members. */
static inline bool subsets_show_a_choice(const struct subsets *subsets) {
  return subsets->members.count > subsets->known.count;
}

/* These give NO_SUBSET for the empty one, and if the effort is cut. */
subset_id subset_around(struct subsets *subsets, state_index state);
subset_id subset_after(struct subsets *subsets, subset_id from, label_id label);

bool subset_has(const struct subsets *subsets, subset_id id, state_index state);

/* These last until the next subset is made or left. */
const state_index *subset_members(const struct subsets *subsets, subset_id id, size_t *count);
struct edge_range subset_edges(struct subsets *subsets, subset_id id);

bool subset_is_smaller_part(struct subsets *subsets, subset_id part, subset_id whole);

#endif
