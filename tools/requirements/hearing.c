/* Decides requirements on the fly, on one graph that grows as they need it. */
#include <stdlib.h>

#include "tools/lts/mu/solver.h"
#include "tools/requirements/observer.h"
#include "tools/requirements/requirements.h"

/* An observer's search goes on so far after a violation, to settle its other outcomes. */
enum { AMPLE_STATES = 100000 };

struct hearing {
  struct graph graph;
  struct walker walker;
  struct subject *subject;
  struct verification *verification;
};

/* `is_sure` if no step that is missing could change it. The subject says why those are. */
static void settle(struct hearing *hearing, struct claim *claim, enum cut cut, bool holds,
                   bool is_sure) {
  if (cut != CUT_NONE)
    verification_doubt(hearing->verification, cut_reason(cut));
  const bool is_known =
      cut == CUT_NONE && (is_sure || !has_gaps(hearing->subject, &hearing->graph));
  claim->verdict = !is_known ? VD_EXIT_INCONCLUSIVE : holds ? VD_EXIT_PASS : VD_EXIT_VIOLATION;
}

static void tell(struct hearing *hearing, const struct path *path, struct claim *claim) {
  if (claim->verdict != VD_EXIT_INCONCLUSIVE && path->edges.count > 0 &&
      !hearing->subject->tell(hearing->subject, &hearing->walker, path, NO_CHECK, claim))
    settle(hearing, claim, allowance_blame(hearing->verification->allowance), false, false);
}

static void decide_property(struct hearing *hearing, const struct requirement *requirement) {
  struct claim claim = {requirement->property->name, true, .subject = hearing->subject->name};
  struct effort effort = {.allowance = hearing->verification->allowance, .cut = hearing->graph.cut};
  struct solution solution = {0};
  if (effort.cut == CUT_NONE)
    (void)solve(requirement->equations, &hearing->walker, &effort, &solution);
  settle(hearing, &claim, effort.cut, solution.holds, false);
  tell(hearing, &solution.path, &claim);
  claim.mishap =
      (struct mishap){"property", solution.span, solution.message, .values = solution.values};
  solution.message = solution.values = (struct text){0};
  solution_free(&solution);
  verification_add_claim(hearing->verification, claim);
}

/* One observer's search. */
struct watching {
  struct graph graph;
  struct hearing *hearing;
  struct observation observation;
  struct walker walker;
  enum cut cut;
};

/* Leaves the walker at its end. */
static bool find_run(struct watching *watching, check_id check, struct path *path) {
  const struct state_store *store = &watching->graph.store;
  if (!walker_find_failure(&watching->walker, check, path))
    return false;
  for (size_t i = 0; i < path->edges.count; i++) {
    state_index *target = &path->edges.items[i].target;
    *target = key_part(store_key(store, *target), store->packing.berths[MODEL_PART]);
  }
  return true;
}

/* An outcome that is reached settles a claim, whatever else is not known. */
static void decide_outcome(struct watching *watching, const struct state *state,
                           struct claim claim) {
  const struct locals *observer = watching->observation.observer;
  const check_id check = outcome_check(observer->spec, state);
  const bool is_reached = watching->walker.graph && graph_has_failed(&watching->graph, check);
  const bool is_blind = graph_has_failed(&watching->graph, OBSERVER_MISSTEP);
  struct path path = {0};
  const enum cut cut = !is_reached                        ? watching->cut
                       : find_run(watching, check, &path) ? CUT_NONE
                                                          : CUT_MEMORY;
  settle(watching->hearing, &claim, cut, is_reached == (state->outcome == OUTCOME_ACCEPT),
         is_reached);
  if (is_blind && !is_reached)
    claim.verdict = VD_EXIT_INCONCLUSIVE;
  claim.story.is_shortest = true;
  tell(watching->hearing, &path, &claim);
  claim.mishap = (struct mishap){state->outcome == OUTCOME_ACCEPT ? "accept" : "reject",
                                 state->span, .spec = observer->spec->name};
  vd__text_printf(&claim.mishap.message, "%s %s %s", observer->name,
                  is_reached ? "reaches" : "can never reach", state->name);
  free(path.edges.items);
  verification_add_claim(watching->hearing->verification, claim);
}

static void report_misstep(struct watching *watching) {
  struct hearing *hearing = watching->hearing;
  const struct locals *observer = watching->observation.observer;
  struct claim claim = {observer->name, true, VD_EXIT_VIOLATION, .subject = hearing->subject->name};
  struct path path = {0};
  if (!find_run(watching, OBSERVER_MISSTEP, &path) ||
      !ARRAY_PUSH(&path.edges, watching->observation.missteps_edge)) {
    settle(hearing, &claim, CUT_MEMORY, false, false);
  } else {
    const struct misstep *misstep = misstep_of(observer->missteps, watching->observation.misstep);
    misstep_word(misstep, &claim.mishap);
    if (misstep->kind == MISSTEP_UNBOUNDED)
      vd__diagnose(&hearing->verification->error, misstep->span,
                   vd__text_string(&claim.mishap.message));
    tell(hearing, &path, &claim);
    verification_doubt(hearing->verification, BEYOND_A_FAILURE);
  }
  free(path.edges.items);
  verification_add_claim(hearing->verification, claim);
}

/* Every outcome may have been reached, and a step that fails still lie further on. */
static void report_unfinished(struct watching *watching) {
  struct hearing *hearing = watching->hearing;
  struct claim claim = {watching->observation.observer->name, true,
                        .subject = hearing->subject->name};
  settle(hearing, &claim, watching->cut, false, false);
  verification_add_claim(hearing->verification, claim);
}

static const char *name_outcome(struct arena *names, const struct locals *observer,
                                const struct state *state) {
  struct text text = {0};
  vd__text_printf(&text, "%s %s %s", observer->name,
                  state->outcome == OUTCOME_ACCEPT ? "reaches" : "never reaches", state->name);
  const char *name = text.failed ? NULL : vd__arena_string(names, text.bytes, text.length);
  vd__text_free(&text);
  return name ? name : observer->name;
}

static void remark_on_domain(struct verification *verification, const struct misstep *misstep) {
  struct mishap mishap;
  misstep_word(misstep, &mishap);
  vd__text_printf(&verification->remarks, "; %s", vd__text_string(&mishap.message));
  mishap_free(&mishap);
}

static void decide_observer(struct hearing *hearing, struct locals *observer, struct arena *names) {
  const struct automaton *automaton = observer->spec->automaton;
  struct watching watching = {.hearing = hearing,
                              .observation = {&hearing->walker, .observer = observer}};
  observation_open(&watching.observation);
  if (hearing->graph.cut == CUT_NONE)
    graph_explore(&watching.graph, &watching.observation.space,
                  (struct graph_options){1, hearing->verification->allowance,
                                         FIRST_OUTCOME_CHECK + automaton->states.count,
                                         .ample_states = AMPLE_STATES});
  watching.cut = hearing->graph.cut != CUT_NONE ? hearing->graph.cut : watching.graph.cut;
  if (hearing->graph.cut == CUT_NONE && graph_can_be_walked(&watching.graph) &&
      !walker_open(&watching.walker, &watching.graph))
    hearing->verification->lacks_memory = true;
  else if (watching.walker.graph && graph_has_failed(&watching.graph, OBSERVER_MISSTEP))
    report_misstep(&watching);
  else if (watching.cut != CUT_NONE && watching.cut != CUT_ENOUGH)
    report_unfinished(&watching);
  for (size_t i = 0; !hearing->verification->lacks_memory && i < automaton->states.count; i++) {
    const struct state *state = &automaton->states.items[i];
    if (state->outcome != OUTCOME_NONE)
      decide_outcome(&watching, state,
                     (struct claim){name_outcome(names, observer, state), true,
                                    .subject = hearing->subject->name});
  }
  if (watching.observation.left_out)
    remark_on_domain(hearing->verification, watching.observation.left_out);
  if (hearing->verification->error.length == 0)
    vd__text_add(&hearing->verification->error, vd__text_string(&watching.observation.error));
  walker_close(&watching.walker);
  graph_free(&watching.graph);
  observation_close(&watching.observation);
}

void requirements_decide(struct requirements *requirements, struct subject *subject,
                         struct verification *verification) {
  struct hearing hearing = {.subject = subject, .verification = verification};
  graph_begin(&hearing.graph, subject->space, verification->allowance);
  if (hearing.graph.cut == CUT_NONE && !walker_open(&hearing.walker, &hearing.graph))
    hearing.graph.cut = CUT_MEMORY;
  for (size_t i = 0; i < requirements->list.count; i++) {
    const struct requirement *requirement = &requirements->list.items[i];
    if (requirement->property)
      decide_property(&hearing, requirement);
    for (size_t j = 0; requirement->observers && j < requirement->observers->parties.count; j++)
      decide_observer(&hearing, &requirement->observers->parties.items[j].process->locals,
                      &requirements->names);
  }
  verification->glimpsed =
      (struct size){graph_state_count(&hearing.graph), hearing.graph.transition_count};
  walker_close(&hearing.walker);
  graph_free(&hearing.graph);
}
