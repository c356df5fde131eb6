/* Finds the edges that a weak quotient can do without. Where internal steps soon come to an end, it
 * walks them. Elsewhere it gathers weak steps in trees, which cost more each but are shared. */
#include <stdlib.h>

#include "tools/lts/refine/forest.h"
#include "tools/lts/refine/stages.h"

enum { LONGEST_WALK = 1024 };

/* What lies ahead of a state. */
struct prospect {
  tree beyond;          /* the states that one or more internal steps lead to */
  tree steps;           /* where its weak steps lead, by label, if that is needed */
  uint16_t walk_length; /* the edges along all its internal paths, until they are too many */
  bool is_needed;       /* for the tree of a state above */
};

struct pruning {
  const struct lts *lts;
  struct forest forest;
  struct prospect *prospects; /* by state */
  bool *is_implied;           /* by edge */
};

static void look_ahead(struct pruning *pruning, state_index state) {
  struct forest *forest = &pruning->forest;
  struct prospect *prospect = &pruning->prospects[state];
  uint64_t length = 0;
  LTS_FOR_EACH_EDGE (edge, pruning->lts, state) {
    length++;
    if (edge->label == INTERNAL) {
      const struct prospect *next = &pruning->prospects[edge->target];
      const tree closure =
          tree_union(forest, next->beyond, tree_of(forest, edge->target, EMPTY_TREE));
      prospect->beyond = tree_union(forest, prospect->beyond, closure);
      length += next->walk_length;
    }
  }
  prospect->walk_length = (uint16_t)MIN(length, LONGEST_WALK + 1);
}

/* The weak steps that take more than one edge. */
static tree long_steps(struct pruning *pruning, state_index state) {
  struct forest *forest = &pruning->forest;
  tree steps = EMPTY_TREE;
  LTS_FOR_EACH_EDGE (edge, pruning->lts, state) {
    if (edge->label == INTERNAL)
      steps = tree_union(forest, steps, pruning->prospects[edge->target].steps);
    else if (pruning->prospects[edge->target].beyond != EMPTY_TREE)
      steps = tree_union(forest, steps,
                         tree_of(forest, edge->label, pruning->prospects[edge->target].beyond));
  }
  return steps;
}

static bool *mark_of(const struct pruning *pruning, const struct edge *edge) {
  return &pruning->is_implied[edge - pruning->lts->edges];
}

static void mark_by_trees(struct pruning *pruning, state_index state) {
  struct forest *forest = &pruning->forest;
  struct prospect *prospect = &pruning->prospects[state];
  const tree implied = long_steps(pruning, state);
  prospect->steps = implied;
  LTS_FOR_EACH_EDGE (edge, pruning->lts, state) {
    tree targets;
    if (tree_find(forest, implied, edge->label, &targets) &&
        tree_find(forest, targets, edge->target, &targets))
      *mark_of(pruning, edge) = true;
    else if (prospect->is_needed)
      prospect->steps =
          tree_union(forest, prospect->steps,
                     tree_of(forest, edge->label, tree_of(forest, edge->target, EMPTY_TREE)));
  }
}

/* Internal steps lead from `state` to `reached`. */
static void mark_by_walk(struct pruning *pruning, state_index state, state_index reached) {
  LTS_FOR_EACH_EDGE (other, pruning->lts, reached) {
    tree unused;
    LTS_FOR_EACH_EDGE (edge, pruning->lts, state)
      if (edge != other && edge->label == other->label &&
          (edge->target == other->target ||
           (edge->target < other->target &&
            tree_find(&pruning->forest, pruning->prospects[other->target].beyond, edge->target,
                      &unused))))
        *mark_of(pruning, edge) = true;
    if (other->label == INTERNAL)
      mark_by_walk(pruning, state, other->target);
  }
}

static uint64_t walking_cost(const struct pruning *pruning, state_index state) {
  return (uint64_t)pruning->prospects[state].walk_length * lts_degree(pruning->lts, state);
}

static bool takes_trees(const struct pruning *pruning, state_index state) {
  return pruning->prospects[state].is_needed || walking_cost(pruning, state) > LONGEST_WALK;
}

static void mark_implied(struct pruning *pruning, struct effort *effort) {
  const struct lts *lts = pruning->lts;
  for (state_index state = 0; effort->cut == CUT_NONE && state < lts->state_count; state++)
    look_ahead(pruning, state);
  for (state_index state = lts->state_count; state-- > 0;)
    if (takes_trees(pruning, state))
      LTS_FOR_EACH_EDGE (edge, lts, state)
        pruning->prospects[edge->target].is_needed |= edge->label == INTERNAL;
  for (state_index state = 0; effort->cut == CUT_NONE && state < lts->state_count; state++) {
    if (takes_trees(pruning, state))
      mark_by_trees(pruning, state);
    else if (effort_steps(effort, walking_cost(pruning, state)))
      mark_by_walk(pruning, state, state);
  }
}

static void drop_marked(struct lts *lts, const bool *is_implied) {
  edge_index next = 0;
  for (state_index state = 0; state < lts->state_count; state++) {
    const edge_index first = lts->first_edge[state];
    lts->first_edge[state] = next;
    for (edge_index edge = first; edge < lts->first_edge[state + 1]; edge++)
      if (!is_implied[edge])
        lts->edges[next++] = lts->edges[edge];
  }
  lts->first_edge[lts->state_count] = next;
}

bool drop_implied_edges(struct lts *lts, struct effort *effort) {
  struct pruning pruning = {
      lts, .prospects = effort_allocate(effort, lts->state_count, sizeof(struct prospect)),
      .is_implied = effort_allocate(effort, lts_edge_count(lts), sizeof(bool))};
  if (forest_open(&pruning.forest, lts->state_count, effort) && pruning.prospects &&
      pruning.is_implied) {
    mark_implied(&pruning, effort);
    drop_marked(lts, pruning.is_implied);
  }
  forest_close(&pruning.forest);
  free(pruning.prospects);
  free(pruning.is_implied);
  return effort->cut == CUT_NONE;
}
