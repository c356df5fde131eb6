/* Explores a model together with its specs, and turns their failures into claims. */
#include "tools/rebeca/spec_verdicts.h"

#include <stdlib.h>

#include "tools/rebeca/watched.h"

/* A spec that has failed often goes on to gather entries without end. */
enum { AMPLE_STATES = 20000 };

struct inquiry {
  struct graph graph;
  struct verification *verification;
  const struct model_specs *specs;
  struct rebeca_subject *subject;
  struct watched_system watched;
  struct walker walker;
};

/* A checker that has seen the whole run knows its actors' names. False if memory ran out. */
static bool word_mishap(const struct inquiry *inquiry, struct tale *tale, size_t wanted) {
  struct watch watch;
  if (watch_open(&watch, &inquiry->subject->system, inquiry->specs, true)) {
    for (size_t i = 0; i < tale->chapters.count; i++)
      narrate(&watch.narrator, &tale->chapters.items[i]);
    if (tale->ends_at_rest)
      watch_finish(&watch);
    size_t spec;
    for (struct finding *finding; (finding = watch_take_violation(&watch, &spec)); free(finding)) {
      if (spec != wanted || tale->mishap.kind)
        continue;
      tale->mishap = (struct mishap){.kind = finding->report.kind, .span = finding->span};
      vd__text_add(&tale->mishap.message, finding->report.message);
      if (finding->path)
        vd__text_printf(&tale->mishap.message, ", in %s", finding->path);
    }
  }
  watch_close(&watch);
  return tale->mishap.kind != NULL;
}

/* The same. */
static bool tell_failure(struct inquiry *inquiry, size_t spec, struct claim *claim) {
  struct path path = {0};
  struct tale tale = {0};
  const bool is_told = walker_find_failure(&inquiry->walker, (check_id)spec, &path) &&
                       watched_tell(&tale, &inquiry->walker, &path, spec) &&
                       word_mishap(inquiry, &tale, spec) &&
                       rebeca_subject_tell(inquiry->subject, &tale, claim);
  tale_free(&tale);
  free(path.edges.items);
  return is_told;
}

static bool owes(const struct inquiry *inquiry, state_index state, size_t spec) {
  const struct state_store *store = &inquiry->graph.store;
  return watched_owes(&inquiry->watched,
                      key_part(store_key(store, state), store->packing.berths[STANDING_PART]),
                      spec);
}

static enum cut visit(struct inquiry *inquiry, state_index state) {
  return walker_visit(&inquiry->walker, state)
             ? allowance_check(inquiry->verification->allowance, 0)
             : CUT_MEMORY;
}

/* Whether some cycle has an open obligation in every state. It strips the states that owe of those
 * that none of the others leads to, and only a cycle leaves any. */
static enum cut look_for_endless_debt(struct inquiry *inquiry, size_t spec, bool *is_found) {
  const state_index count = graph_state_count(&inquiry->graph);
  const edge_array *edges = &inquiry->walker.edges;
  uint32_t *entries = calloc((size_t)count + 1, sizeof *entries);
  state_index *stripped = calloc((size_t)count + 1, sizeof *stripped);
  size_t owing_count = 0;
  size_t stripped_count = 0;
  enum cut cut = entries && stripped ? CUT_NONE : CUT_MEMORY;
  for (state_index state = 0; cut == CUT_NONE && state < count; state++) {
    if (!owes(inquiry, state, spec))
      continue;
    owing_count++;
    cut = visit(inquiry, state);
    for (size_t i = 0; i < edges->count; i++)
      entries[edges->items[i].target]++;
  }
  for (state_index state = 0; cut == CUT_NONE && state < count; state++)
    if (entries[state] == 0 && owes(inquiry, state, spec))
      stripped[stripped_count++] = state;
  for (size_t next = 0; cut == CUT_NONE && next < stripped_count; next++) {
    cut = visit(inquiry, stripped[next]);
    for (size_t i = 0; i < edges->count; i++)
      if (--entries[edges->items[i].target] == 0 && owes(inquiry, edges->items[i].target, spec))
        stripped[stripped_count++] = edges->items[i].target;
  }
  *is_found = cut == CUT_NONE && stripped_count < owing_count;
  free(entries);
  free(stripped);
  return cut;
}

static bool has_subject(const struct inquiry *inquiry, size_t spec) {
  const struct system *system = &inquiry->subject->system;
  const struct protocol *subject = inquiry->specs->unit->specs[spec].subject;
  for (rebec_slot slot = 1; subject && slot <= system->rebec_count; slot++)
    if (protocol_of_class(&inquiry->specs->schema, system->residents[slot]->class) == subject)
      return true;
  return !subject;
}

static bool has_seen_nothing(const struct inquiry *inquiry, size_t spec) {
  return inquiry->specs->unit->specs[spec].automaton->handlers.count > 0 &&
         vd__checker_tally(inquiry->watched.watch.checker, spec)->events == 0;
}

static void doubt_spec(struct verification *verification, const char *name, const char *reason) {
  if (verification->doubt.length == 0)
    vd__text_printf(&verification->doubt, "%s %s", name, reason);
}

/* `is_whole` is false if some of the model's runs are not known. */
static void decide(struct inquiry *inquiry, size_t spec, bool can_walk, bool is_whole) {
  struct verification *verification = inquiry->verification;
  struct claim claim = {inquiry->specs->unit->specs[spec].name, true,
                        .verdict = VD_EXIT_INCONCLUSIVE, .story.is_shortest = true};
  enum cut cut = can_walk || inquiry->graph.cut != CUT_NONE ? inquiry->graph.cut : CUT_MEMORY;
  bool owes_for_ever = false;
  if (can_walk && inquiry->graph.failed_at[spec] != NO_LEVEL) {
    claim.verdict = VD_EXIT_VIOLATION;
    cut = tell_failure(inquiry, spec, &claim) ? CUT_NONE : CUT_MEMORY;
    claim.verdict = cut == CUT_NONE ? VD_EXIT_VIOLATION : VD_EXIT_INCONCLUSIVE;
  } else if (cut == CUT_NONE && is_whole) {
    cut = look_for_endless_debt(inquiry, spec, &owes_for_ever);
    if (owes_for_ever)
      doubt_spec(
          verification, claim.name,
          "has obligations open all the way round a loop, and they are checked only at rest");
    else if (!has_subject(inquiry, spec))
      doubt_spec(verification, claim.name, "is about a class that has no rebec");
    else if (cut == CUT_NONE)
      claim.verdict = VD_EXIT_PASS;
  }
  claim.is_unused = claim.verdict == VD_EXIT_PASS && has_seen_nothing(inquiry, spec);
  if (cut != CUT_NONE)
    verification_doubt(verification, cut_reason(cut));
  verification_add_claim(verification, claim);
}

void verification_add_specs(struct verification *verification, struct rebeca_subject *subject,
                            const struct model_specs *specs) {
  const size_t count = specs->unit->spec_count;
  const bool is_whole = verification->doubt.length == 0;
  struct inquiry inquiry = {.verification = verification, .specs = specs, .subject = subject};
  if (watched_open(&inquiry.watched, &subject->system, specs))
    graph_explore(
        &inquiry.graph, &inquiry.watched.space,
        (struct graph_options){1, verification->allowance, count, .ample_states = AMPLE_STATES});
  const bool can_walk =
      graph_can_be_walked(&inquiry.graph) && walker_open(&inquiry.walker, &inquiry.graph);
  for (size_t spec = 0; spec < count; spec++)
    decide(&inquiry, spec, can_walk, is_whole);
  verification->watched_state_count = graph_state_count(&inquiry.graph);
  walker_close(&inquiry.walker);
  graph_free(&inquiry.graph);
  watched_close(&inquiry.watched);
}
