/* Checks a formula in stages:
 *
 *   negation    its negation, as goals that are pursued one at a time
 *   letters     which atoms hold in each state
 *   buchi       a goal's automaton, made by the tableau as it is needed
 *   components  the parts of the product in which a run can go round and pay all its debts
 *   lasso       a short run into and round one of those */
#include "tools/lts/ltl/ltl.h"

#include <stdlib.h>

#include "tools/lts/ltl/components.h"
#include "tools/lts/ltl/lasso.h"
#include "tools/progress.h"

static void keep_shorter(struct path *best, struct path *other) {
  if (best->edges.count > 0 && best->edges.count <= other->edges.count)
    return;
  const struct path longer = *best;
  *best = *other;
  *other = longer;
}

static void pursue(struct product product, const struct negation *negation, struct goal goal,
                   struct path *best) {
  struct buchi buchi;
  struct grid marks = grid_make(graph_state_count(product.walker->graph), product.effort);
  struct path lasso = {0};
  uint32_t accepting_count = 0;
  product.buchi = &buchi;
  if (buchi_open(&buchi, negation, goal, product.letters) &&
      components_mark(&product, &marks, &accepting_count) && accepting_count > 0 &&
      lasso_find(&product, &marks, &lasso))
    keep_shorter(best, &lasso);
  free(lasso.edges.items);
  free(product.arcs.items);
  grid_free(&marks);
  buchi_close(&buchi);
}

/* A goal that is cut short does not stop the rest, since one of them may yet settle the matter. */
static enum cut pursue_all(struct product product, const struct negation *negation,
                           struct path *lasso) {
  enum cut cut = CUT_NONE;
  for (size_t i = 0; i < negation->goals.count && cut != CUT_TIME; i++) {
    pursue(product, negation, negation->goals.items[i], lasso);
    cut = product.effort->cut == CUT_NONE ? cut : product.effort->cut;
    product.effort->cut = CUT_NONE;
  }
  return lasso->edges.count > 0 ? CUT_NONE : cut;
}

enum cut ltl_check(const struct graph *graph, struct ltl_world *world, const struct ltl *formula,
                   const struct allowance *allowance, struct path *lasso) {
  struct effort effort = {.allowance = allowance};
  struct negation negation;
  struct letters letters = {0};
  struct walker walker = {0};
  *lasso = (struct path){0};
  (void)progress_begin_counting("steps of the search for a cycle", UINT64_MAX);
  if (negation_make(&negation, formula, &effort) &&
      letters_read(&letters, graph, world, &negation) &&
      effort_got_memory(&effort, walker_open(&walker, graph)))
    effort.cut = pursue_all((struct product){&effort, world, &walker, .letters = &letters},
                            &negation, lasso);
  progress_end();
  walker_close(&walker);
  letters_free(&letters);
  negation_free(&negation);
  return effort.cut;
}
