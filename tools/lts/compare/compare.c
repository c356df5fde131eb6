/* Minimises two systems as one, which decides a bisimulation, and lets the searches for the other
 * relations stop wherever the two have a state in common. */
#include <stdlib.h>

#include "tools/lts/compare/contest.h"

/* What each search for a reason may take, once the verdict is known. */
enum { STEPS_TO_EXPLAIN = 1 << 25, STEPS_FOR_AN_EDGE = 16 };

static void append_system(struct lts *joint, const struct lts *system) {
  const state_index offset = joint->state_count;
  const edge_index first = lts_edge_count(joint);
  for (edge_index i = 0; i < lts_edge_count(system); i++)
    joint->edges[first + i] =
        (struct edge){system->edges[i].label, offset + system->edges[i].target};
  for (state_index i = 1; i <= system->state_count; i++)
    joint->first_edge[offset + i] = first + system->first_edge[i];
  joint->state_count += system->state_count;
}

/* The initial state leads to each system's own, by one of the last two labels. */
static bool join(struct lts *joint, struct lts systems[2], struct effort *effort) {
  const size_t states = (size_t)systems[0].state_count + systems[1].state_count + 1;
  const size_t edges = (size_t)lts_edge_count(&systems[0]) + lts_edge_count(&systems[1]) + 2;
  if (!effort_needs(effort, states <= MOST_STATES && edges <= MOST_EDGES, CUT_SIZE))
    return false;
  joint->first_edge = effort_allocate(effort, states + 1, sizeof *joint->first_edge);
  joint->edges = effort_allocate(effort, edges, sizeof *joint->edges);
  if (!joint->first_edge || !joint->edges)
    return false;
  joint->label_count = MAX(systems[0].label_count, systems[1].label_count);
  joint->state_count = 1;
  joint->first_edge[1] = 2;
  for (size_t i = 0; i < 2; i++) {
    joint->edges[i] = (struct edge){joint->label_count++, joint->state_count + systems[i].initial};
    append_system(joint, &systems[i]);
  }
  return true;
}

/* Branching bisimulation preserves the weak preorders, and costs less than the weak one. */
static enum equivalence reduction_for(struct relation relation) {
  return relation.kind != RELATION_BISIMULATION && relation.equivalence == EQUIVALENCE_WEAK
             ? EQUIVALENCE_BRANCHING
             : relation.equivalence;
}

static bool prepare(struct contest *contest, size_t threads) {
  struct lts *lts = &contest->lts;
  if (!lts_minimise(lts, reduction_for(contest->relation), threads, contest->effort))
    return false;
  lts_put_in_order(lts);
  for (size_t i = 0; i < 2; i++)
    contest->rivals[i] = lts_edges(lts, lts->initial).first[i].target;
  contest->is_met = effort_allocate(contest->effort, lts->state_count, sizeof *contest->is_met);
  return contest->is_met != NULL;
}

static bool decide(struct contest *contest, struct comparison *comparison) {
  comparison->is_related = contest->rivals[0] == contest->rivals[1];
  if (comparison->is_related || contest->relation.kind == RELATION_BISIMULATION)
    return true;
  if (contest->relation.kind == RELATION_SIMULATION)
    return contest_simulate(contest, &comparison->is_related);
  const bool is_known = contest_find_trace(contest, comparison);
  comparison->is_related = is_known && comparison->trace.count == 0;
  return is_known;
}

/* With efforts of its own, since the verdict stands if they are cut. */
static void explain(struct contest contest, const struct alphabet *alphabet,
                    struct comparison *comparison) {
  struct effort efforts[2] = {{.allowance = contest.effort->allowance},
                              {.allowance = contest.effort->allowance}};
  contest.last_step = STEPS_TO_EXPLAIN + (uint64_t)STEPS_FOR_AN_EDGE * lts_edge_count(&contest.lts);
  contest.effort = &efforts[0];
  if (contest_find_trace(&contest, comparison) && comparison->trace.count > 0)
    return;
  contest.effort = &efforts[1];
  contest_find_formula(&contest, alphabet, comparison);
}

bool lts_compare(struct lts systems[2], const struct alphabet *alphabet, struct relation relation,
                 size_t threads, struct effort *effort, struct comparison *comparison) {
  struct contest contest = {.relation = relation, .effort = effort, .last_step = UINT64_MAX};
  const bool is_joined = join(&contest.lts, systems, effort);
  lts_free(&systems[0]);
  lts_free(&systems[1]);
  const bool is_known = is_joined && prepare(&contest, threads) && decide(&contest, comparison);
  if (is_known && !comparison->is_related && relation.kind != RELATION_TRACES)
    explain(contest, alphabet, comparison);
  lts_free(&contest.lts);
  free(contest.is_met);
  return is_known;
}

void comparison_free(struct comparison *comparison) {
  free(comparison->trace.items);
  vd__text_free(&comparison->formula);
  *comparison = (struct comparison){0};
}
