/* Turns a graph's failures and lassos into claims. */
#include "tools/rebeca/verdicts.h"

#include <stdlib.h>

#include "tools/rebeca/expander.h"

/* A small model is explored whole even after a failure, so that every claim gets its verdict. */
enum { AMPLE_STATES = 1000000 };

const char *cut_reason(enum cut cut) {
  static const char *const reasons[] = {
      [CUT_TIME] = "the time ran out; raise --time",
      [CUT_MEMORY] = "the memory ran out; raise --max-memory",
      [CUT_SIZE] = "there are too many states, or a formula is too large",
      [CUT_ENOUGH] = "the search ended soon after the first violation",
  };
  return reasons[cut];
}

void verification_doubt(struct verification *verification, const char *reason) {
  if (verification->doubt.length == 0)
    vd__text_add(&verification->doubt, reason);
}

static bool has_failed(const struct graph *graph, check_id check) {
  return graph->failed_at && graph->failed_at[check] != NO_LEVEL;
}

/* False if memory ran out. */
static bool tell_failure(struct walker *walker, check_id check, struct tale *tale) {
  struct path path = {0};
  const bool is_told =
      walker && walker_find_failure(walker, check, &path) && tale_make(tale, walker, &path, check);
  free(path.edges.items);
  return is_told;
}

/* A step that fails has no successor, so what might have followed it is not known. */
static void look_for_gaps(struct verification *verification, struct walker *walker) {
  const struct graph *graph = &verification->graph;
  struct tale tale = {0};
  if (graph->cut != CUT_NONE)
    verification_doubt(verification, cut_reason(graph->cut));
  if (has_failed(graph, system_limit_check(verification->system)) &&
      verification->doubt.length == 0) {
    if (tell_failure(walker, system_limit_check(verification->system), &tale)) {
      vd__span_locate(&verification->doubt, tale.mishap.span);
      vd__text_printf(&verification->doubt, ": %s", vd__text_string(&tale.mishap.message));
    }
    verification_doubt(verification, cut_reason(CUT_MEMORY));
  }
  if (has_failed(graph, CHECK_OVERFLOW) || has_failed(graph, CHECK_ASSERTION) ||
      has_failed(graph, CHECK_FAULT))
    verification_doubt(verification, "nothing is explored beyond a step that fails");
  tale_free(&tale);
}

void verification_add_claim(struct verification *verification, struct claim claim) {
  claim.has_counterexample = claim.verdict == VD_EXIT_VIOLATION;
  if (claim.has_counterexample && verification->system->is_component) {
    claim.verdict = VD_EXIT_INCONCLUSIVE;
    vd__text_clear(&verification->doubt);
    verification_doubt(verification,
                       "the real environment may not allow the component's counterexample");
  }
  if (ARRAY_PUSH(&verification->claims, claim))
    return;
  verification->lacks_memory = true;
  tale_free(&claim.tale);
}

static void decide_check(struct verification *verification, struct walker *walker, check_id check,
                         const char *name, vd_exit_status otherwise) {
  struct claim claim = {name, check >= FIRST_PROPERTY_CHECK, .verdict = otherwise};
  if (has_failed(&verification->graph, check)) {
    const bool is_told = tell_failure(walker, check, &claim.tale);
    claim.verdict = is_told ? VD_EXIT_VIOLATION : VD_EXIT_INCONCLUSIVE;
    if (!is_told)
      verification_doubt(verification, cut_reason(CUT_MEMORY));
  }
  verification_add_claim(verification, claim);
}

static void decide_formula(struct verification *verification, struct walker *walker,
                           const struct named_formula *formula, struct allowance *allowance,
                           vd_exit_status otherwise) {
  const struct graph *graph = &verification->graph;
  struct claim claim = {formula->name, true, .verdict = otherwise};
  struct path lasso = {0};
  enum cut cut = graph->cut;
  if (cut == CUT_NONE && walker) {
    struct rebeca_expander *expander = rebeca_expander_of(walker->expansion.expander);
    struct ltl_world *world = &expander->observer.world;
    expander->observer.has_atom_faulted = false;
    world->process_count = (uint32_t)(graph->store.packing.part_count / 2);
    cut = ltl_check(graph, world, formula->formula, allowance, &lasso);
    if (expander->observer.has_atom_faulted) {
      claim.verdict = VD_EXIT_INCONCLUSIVE;
      lasso.edges.count = 0;
      verification_doubt(verification, "a formula divides by zero or has an index out of range");
    }
  }
  if (cut == CUT_NONE && lasso.edges.count > 0) {
    cut = tale_make(&claim.tale, walker, &lasso, NO_CHECK) ? CUT_NONE : CUT_MEMORY;
    claim.verdict = VD_EXIT_VIOLATION;
    claim.tale.mishap = (struct mishap){.kind = "ltl", .span = formula->span};
    vd__quote_source(&claim.tale.mishap.message, formula->span);
    vd__text_add(&claim.tale.mishap.message, " fails on a fair run");
  }
  if (cut != CUT_NONE) {
    claim.verdict = VD_EXIT_INCONCLUSIVE;
    verification_doubt(verification, cut_reason(cut));
  }
  free(lasso.edges.items);
  verification_add_claim(verification, claim);
}

/* `walker` is NULL if the graph cannot be walked. */
static void decide_all(struct verification *verification, struct walker *walker,
                       struct allowance *allowance) {
  const struct system *system = verification->system;
  const struct properties *properties = &system->model->properties;
  look_for_gaps(verification, walker);
  if (!walker)
    verification_doubt(verification, cut_reason(CUT_MEMORY));
  const vd_exit_status otherwise =
      verification->doubt.length > 0 ? VD_EXIT_INCONCLUSIVE : VD_EXIT_PASS;
  if (!system->options.allows_deadlock && !system->is_component)
    decide_check(verification, walker, CHECK_DEADLOCK, "no deadlock", otherwise);
  if (!system->options.allows_overflow && !system->is_component)
    decide_check(verification, walker, CHECK_OVERFLOW, "no overflow", otherwise);
  decide_check(verification, walker, CHECK_ASSERTION, "no failed assertion", otherwise);
  decide_check(verification, walker, CHECK_FAULT, "no run-time error", otherwise);
  for (check_id i = 0; i < properties->assertions.count; i++)
    decide_check(verification, walker, FIRST_PROPERTY_CHECK + i,
                 properties->assertions.items[i].name, otherwise);
  for (size_t i = 0; i < properties->formulas.count; i++)
    decide_formula(verification, walker, &properties->formulas.items[i], allowance, otherwise);
}

void verification_run(struct verification *verification, struct system *system,
                      struct verification_options options) {
  *verification = (struct verification){.system = system};
  graph_explore(&verification->graph, &system->space,
                (struct graph_options){options.threads, &options.allowance,
                                       system_limit_check(system), AMPLE_STATES});
  struct walker walker = {0};
  const bool can_walk =
      graph_can_be_walked(&verification->graph) && walker_open(&walker, &verification->graph);
  decide_all(verification, can_walk ? &walker : NULL, &options.allowance);
  walker_close(&walker);
}

void verification_free(struct verification *verification) {
  for (size_t i = 0; i < verification->claims.count; i++)
    tale_free(&verification->claims.items[i].tale);
  free(verification->claims.items);
  vd__text_free(&verification->doubt);
  vd__text_free(&verification->trace);
  graph_free(&verification->graph);
}

vd_exit_status verification_verdict(const struct verification *verification) {
  vd_exit_status verdict = VD_EXIT_PASS;
  for (size_t i = 0; i < verification->claims.count && verdict != VD_EXIT_VIOLATION; i++)
    if (verification->claims.items[i].verdict != VD_EXIT_PASS)
      verdict = verification->claims.items[i].verdict;
  return verdict;
}
