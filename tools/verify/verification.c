/* Turns a graph's failures into claims. */
#include "tools/verify/verification.h"

#include <stdlib.h>

/* A small model is explored whole even after a failure, so that every claim gets its verdict. */
enum { AMPLE_STATES = 1000000 };

void verification_doubt(struct verification *verification, const char *reason) {
  if (verification->doubt.length == 0)
    vd__text_add(&verification->doubt, reason);
}

void verification_add_claim(struct verification *verification, struct claim claim) {
  claim.has_counterexample = claim.verdict == VD_EXIT_VIOLATION;
  if (claim.has_counterexample && verification->is_tentative) {
    claim.verdict = VD_EXIT_INCONCLUSIVE;
    vd__text_clear(&verification->doubt);
    verification_doubt(verification,
                       "the real environment may not allow the component's counterexample");
  }
  if (ARRAY_PUSH(&verification->claims, claim))
    return;
  verification->lacks_memory = true;
  claim_free(&claim);
}

bool inquest_tell(const struct inquest *inquest, check_id check, struct claim *claim) {
  struct path path = {0};
  claim->story.is_shortest = true;
  const bool is_told =
      inquest->walker && walker_find_failure(inquest->walker, check, &path) &&
      inquest->subject->tell(inquest->subject, inquest->walker, &path, check, claim);
  free(path.edges.items);
  return is_told;
}

void inquest_decide(const struct inquest *inquest, check_id check, const char *name,
                    bool is_property) {
  struct claim claim = {name, is_property, inquest->is_whole ? VD_EXIT_PASS : VD_EXIT_INCONCLUSIVE,
                        .subject = inquest->subject->name};
  if (graph_has_failed(&inquest->graph, check)) {
    claim.verdict = VD_EXIT_VIOLATION;
    if (!inquest_tell(inquest, check, &claim)) {
      claim.verdict = VD_EXIT_INCONCLUSIVE;
      verification_doubt(inquest->verification,
                         cut_reason(allowance_blame(inquest->verification->allowance)));
    }
  }
  verification_add_claim(inquest->verification, claim);
}

void verification_explore(struct verification *verification, struct subject *subject) {
  struct inquest inquest = {.verification = verification, .subject = subject};
  struct graph *graph = &inquest.graph;
  struct walker walker = {0};
  graph_explore(graph, subject->space,
                (struct graph_options){verification->threads, verification->allowance,
                                       subject->decisive_checks, AMPLE_STATES,
                                       .is_decided = verification_verdict(verification) ==
                                                     VD_EXIT_VIOLATION});
  if (graph_can_be_walked(graph) && walker_open(&walker, graph))
    inquest.walker = &walker;
  const enum cut cut = graph->cut == CUT_NONE && !inquest.walker ? CUT_MEMORY : graph->cut;
  if (cut != CUT_NONE)
    verification_doubt(verification, cut_reason(cut));
  inquest.is_whole = cut == CUT_NONE && !has_gaps(subject, graph);
  struct extent extent = {
      subject->name, {graph_state_count(graph), graph->transition_count}, subject->levels};
  if (cut != CUT_NONE && verification->glimpsed.states > extent.size.states)
    extent.size = verification->glimpsed;
  verification->glimpsed = (struct size){0};
  verification->lacks_memory |= !ARRAY_PUSH(&verification->extents, extent);
  subject->conclude(subject, &inquest);
  walker_close(&walker);
  graph_free(graph);
}

void verification_give_up(struct verification *verification, const struct subject *subject,
                          enum cut cut) {
  const struct extent extent = {subject->name, .levels = subject->levels};
  verification->lacks_memory |= !ARRAY_PUSH(&verification->extents, extent);
  verification_doubt(verification, cut_reason(cut));
  verification_add_claim(
      verification,
      (struct claim){"every claim", .verdict = VD_EXIT_INCONCLUSIVE, .subject = subject->name});
}

void verification_free(struct verification *verification) {
  for (size_t i = 0; i < verification->claims.count; i++)
    claim_free(&verification->claims.items[i]);
  free(verification->claims.items);
  free(verification->extents.items);
  vd__text_free(&verification->doubt);
  vd__text_free(&verification->remarks);
  vd__text_free(&verification->error);
  vd__text_free(&verification->trace);
}

vd_exit_status verification_verdict(const struct verification *verification) {
  vd_exit_status verdict = VD_EXIT_PASS;
  for (size_t i = 0; i < verification->claims.count && verdict != VD_EXIT_VIOLATION; i++)
    if (verification->claims.items[i].verdict != VD_EXIT_PASS)
      verdict = verification->claims.items[i].verdict;
  return verdict;
}
