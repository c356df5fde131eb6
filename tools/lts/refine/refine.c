/* Puts the stages together. Each coarser equivalence starts from the quotient by a finer one: the
 * cycles of internal edges, then branching bisimulation, then weak. */
#include <stdlib.h>
#include <string.h>

#include "tools/lts/refine/stages.h"

bool equivalence_named(const char *name, enum equivalence *equivalence) {
  static const char *const names[] = {[EQUIVALENCE_STRONG] = "strong",
                                      [EQUIVALENCE_DIVERGENT_BRANCHING] = "divbranching",
                                      [EQUIVALENCE_BRANCHING] = "branching",
                                      [EQUIVALENCE_WEAK] = "weak"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (strcmp(name, names[i]) == 0) {
      *equivalence = (enum equivalence)i;
      return true;
    }
  }
  return false;
}

struct reduction {
  struct lts lts; /* so far */
  size_t threads;
  struct effort *effort;
  struct partition partition; /* of its states, or none since it last changed */
};

static bool has_internal_edge(const struct lts *lts) {
  for (edge_index i = 0; i < lts_edge_count(lts); i++)
    if (lts->edges[i].label == INTERNAL)
      return true;
  return false;
}

/* Takes over a system, even one that could not be finished. */
static void move_on(struct reduction *reduction, struct lts next) {
  lts_free(&reduction->lts);
  free(reduction->partition.classes);
  reduction->lts = next;
  reduction->partition = (struct partition){NULL, next.state_count};
}

static bool contract(struct reduction *reduction, bool marks_divergence) {
  struct lts next;
  const bool is_made = contract_cycles(&reduction->lts, marks_divergence, reduction->effort, &next,
                                       &reduction->partition.classes);
  move_on(reduction, next);
  return is_made;
}

static bool divide(struct reduction *reduction, enum numbering numbering) {
  struct lts next;
  const bool is_made =
      quotient_make(&reduction->lts, reduction->partition, numbering, reduction->effort, &next);
  move_on(reduction, next);
  return is_made;
}

/* In the order of their first states, which keeps a quotient descending. */
static bool number_classes(struct reduction *reduction) {
  struct partition *partition = &reduction->partition;
  state_index *numbers =
      effort_allocate(reduction->effort, reduction->lts.state_count, sizeof *numbers);
  if (!numbers)
    return false;
  partition->count = 0;
  for (state_index state = 0; state < reduction->lts.state_count; state++) {
    state_index *number = &numbers[partition->classes[state]];
    if (*number == 0)
      *number = ++partition->count;
    partition->classes[state] = *number - 1;
  }
  free(numbers);
  return true;
}

static bool refine(struct reduction *reduction, enum equivalence equivalence) {
  struct refinement refinement = {
      &reduction->lts, equivalence != EQUIVALENCE_STRONG, reduction->effort,
      effort_allocate(reduction->effort, reduction->lts.state_count, sizeof(state_index))};
  reduction->partition.classes = refinement.blocks;
  if (!refinement.blocks)
    return false;
  state_index block_count;
  if (equivalence == EQUIVALENCE_WEAK)
    return refine_by_sketches(&refinement, &block_count) &&
           refine_weakly(&refinement, block_count) && number_classes(reduction);
  bool is_stable;
  return refine_in_rounds(&refinement, reduction->threads, &is_stable) &&
         (is_stable || refine_by_halves(&refinement)) && number_classes(reduction);
}

static bool find_classes(struct reduction *reduction, enum equivalence equivalence) {
  if (equivalence == EQUIVALENCE_STRONG || !has_internal_edge(&reduction->lts))
    return refine(reduction, EQUIVALENCE_STRONG);
  if (!contract(reduction, equivalence == EQUIVALENCE_DIVERGENT_BRANCHING) ||
      !refine(reduction, EQUIVALENCE_BRANCHING))
    return false;
  return equivalence != EQUIVALENCE_WEAK ||
         (divide(reduction, AS_THE_CLASSES) &&
          (!has_internal_edge(&reduction->lts) || refine(reduction, EQUIVALENCE_WEAK)));
}

/* Makes internal again the loops that contract_cycles gave a label of their own. */
static void unmark_divergence(struct lts *lts, label_id mark) {
  for (edge_index i = 0; lts->label_count > mark && i < lts_edge_count(lts); i++)
    if (lts->edges[i].label == mark)
      lts->edges[i].label = INTERNAL;
  lts->label_count = mark;
}

bool lts_minimise(struct lts *lts, enum equivalence equivalence, size_t threads,
                  struct effort *effort) {
  struct reduction reduction = {*lts, .threads = threads, .effort = effort};
  bool is_well = find_classes(&reduction, equivalence);
  if (is_well && equivalence == EQUIVALENCE_WEAK && has_internal_edge(&reduction.lts))
    is_well = divide(&reduction, AS_THE_CLASSES) && drop_implied_edges(&reduction.lts, effort);
  if (is_well)
    unmark_divergence(&reduction.lts, lts->label_count);
  is_well = is_well && divide(&reduction, BREADTH_FIRST);
  free(reduction.partition.classes);
  *lts = reduction.lts;
  return is_well;
}
