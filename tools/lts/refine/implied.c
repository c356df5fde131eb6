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
      pile_add(forest, tree_union(forest, next->beyond, set_of(forest, edge->target)));
      length += next->walk_length;
    }
  }
  prospect->beyond = pile_unite(forest, 0);
  prospect->walk_length = (uint16_t)MIN(length, LONGEST_WALK + 1);
}

/* The weak steps that take more than one edge. */
static tree long_steps(struct pruning *pruning, state_index state) {
  struct forest *forest = &pruning->forest;
  for (struct edge_range rest = lts_edges(pruning->lts, state); rest.first < rest.end;) {
    const struct edge_range run = edges_take_run(&rest);
    const size_t kept = forest->pile.count;
    for (const struct edge *edge = run.first; edge < run.end; edge++) {
      const struct prospect *next = &pruning->prospects[edge->target];
      pile_add(forest, edge->label == INTERNAL ? next->steps : next->beyond);
    }
    if (run.first->label != INTERNAL)
      pile_into_map(forest, kept, run.first->label);
  }
  return pile_unite(forest, 0);
}

static bool *mark_of(const struct pruning *pruning, const struct edge *edge) {
  return &pruning->is_implied[edge - pruning->lts->edges];
}

/* The steps that take one edge, and no more. */
static tree short_steps(struct pruning *pruning, state_index state) {
  struct forest *forest = &pruning->forest;
  for (struct edge_range rest = lts_edges(pruning->lts, state); rest.first < rest.end;) {
    const struct edge_range run = edges_take_run(&rest);
    const size_t kept = forest->pile.count;
    for (const struct edge *edge = run.first; edge < run.end; edge++)
      if (!*mark_of(pruning, edge))
        pile_add(forest, set_of(forest, edge->target));
    pile_into_map(forest, kept, run.first->label);
  }
  return pile_unite(forest, 0);
}

static void mark_by_trees(struct pruning *pruning, state_index state) {
  struct forest *forest = &pruning->forest;
  const tree implied = long_steps(pruning, state);
  LTS_FOR_EACH_EDGE (edge, pruning->lts, state)
    *mark_of(pruning, edge) = set_has(forest, map_get(forest, implied, edge->label), edge->target);
  if (pruning->prospects[state].is_needed)
    pruning->prospects[state].steps = tree_union(forest, implied, short_steps(pruning, state));
}

/* Internal steps lead from `state` to `reached`. */
static void mark_by_walk(struct pruning *pruning, state_index state, state_index reached) {
  LTS_FOR_EACH_EDGE (other, pruning->lts, reached) {
    LTS_FOR_EACH_EDGE (edge, pruning->lts, state)
      if (edge != other && edge->label == other->label &&
          (edge->target == other->target ||
           (edge->target < other->target &&
            set_has(&pruning->forest, pruning->prospects[other->target].beyond, edge->target))))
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
