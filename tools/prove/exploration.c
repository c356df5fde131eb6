/* A state is the number of a configuration, and each result before RESULT_CUT is a check. */
#include <stdlib.h>

#include "tools/prove/steps.h"

struct automaton_space {
  struct space space;
  struct expander expander;
  struct maker maker;
};

static void check_obligations(struct maker *maker) {
  const struct configuration *source = &maker->source;
  maker->exploration->has_rested |= source->census.inputs > 0;
  for (size_t i = 0; i < source->census.watcher_count; i++) {
    const struct watcher watcher = source->watchers[i];
    const bool is_own = is_judged(maker, watcher);
    if (!(is_own || has_passed(maker, watcher.spec)) ||
        !maker->world->states.items[watcher.state].owes)
      continue;
    step_begin(maker, 0);
    if (step_mishap(maker)) {
      watcher_word_debt(maker->world, spec_of_watcher(maker, watcher), watcher.state,
                        &maker->mishap);
      vd__text_add(&maker->mishap.message, ", with all at rest");
    }
    step_fail(maker, is_own ? RESULT_VIOLATION : RESULT_BROKEN_PART);
  }
}

/* While class specs take a turn, nothing else happens. */
static void make_successors(struct maker *maker) {
  if (maker->plan->checks_maps)
    check_images(maker);
  const bool is_restless = make_standins_steps(maker);
  if (maker->source.census.busy)
    return;
  if (!make_reactions(maker) && !is_restless)
    check_obligations(maker);
  make_inputs(maker);
}

static void expand(struct expander *expander, const part_value *parts, struct successors *out) {
  struct maker *maker = &CONTAINER_OF(expander, struct automaton_space, expander)->maker;
  maker->out = out;
  maker->first_successor = out->count;
  maker->world->runner.labours = 0;
  if (!parts) {
    maker->source.census = (struct census){0};
    make_starts(maker);
  } else if (maker->transition_count > maker->plan->most_transitions) {
    successors_fail(out, RESULT_TOO_LARGE);
  } else {
    configuration_load(&maker->configurations, parts[0], &maker->source);
    make_successors(maker);
  }
  out->has_given_up |= maker->world->lacks_memory;
}

/* There is one, which is part of the space. */
static struct expander *open_expander(struct space *space) {
  return &CONTAINER_OF(space, struct automaton_space, space)->expander;
}

static size_t count_parts(const struct space *space) {
  (void)space;
  return 1;
}

static part_value greatest(const struct space *space, size_t part) {
  (void)space;
  (void)part;
  return UINT32_MAX;
}

/* Each state on the path is expanded again, and the step that it takes is put in words. */
static bool tell(struct maker *maker, const struct graph *graph, enum result check) {
  struct claim *claim = &maker->exploration->claim;
  struct walker walker;
  struct path path = {0};
  state_index state = NO_STATE;
  bool has_memory = walker_open(&walker, graph) && walker_find_failure(&walker, check, &path);
  maker->claim = claim;
  claim->story.is_shortest = claim->story.starts_with_event = true;
  for (size_t i = 0; has_memory && i <= path.edges.count; i++) {
    const bool is_last = i == path.edges.count;
    maker->wanted_label = is_last ? NO_LABEL : path.edges.items[i].label;
    maker->wanted_check = is_last ? check : NO_CHECK;
    has_memory = walker_visit(&walker, state);
    state = is_last ? state : path.edges.items[i].target;
  }
  free(path.edges.items);
  walker_close(&walker);
  return has_memory && claim->mishap.kind;
}

static enum result find_result(const struct graph *graph) {
  enum result result = 0;
  while (result < RESULT_CUT && !graph_has_failed(graph, result))
    result++;
  return result == RESULT_CUT && graph->cut == CUT_NONE ? RESULT_PASS : result;
}

void explore_component(struct world *world, const struct plan *plan, struct allowance *allowance,
                       struct exploration *exploration) {
  struct plan telling = *plan;
  struct automaton_space automaton = {
      {RESULT_CUT, open_expander, count_parts, .greatest = greatest},
      {.expand = expand},
      {world, &telling, .exploration = exploration}};
  struct graph graph;
  *exploration = (struct exploration){0};
  graph_explore(&graph, &automaton.space,
                (struct graph_options){1, allowance, .decisive_checks = RESULT_VIOLATION + 1});
  exploration->result = find_result(&graph);
  exploration->cut = graph.cut;
  exploration->size = (struct size){graph_state_count(&graph), graph.transition_count};
  telling.most_transitions = UINT64_MAX;
  if (exploration->result < RESULT_TOO_LARGE && exploration->result != RESULT_NULL &&
      !(graph_can_be_walked(&graph) && tell(&automaton.maker, &graph, exploration->result))) {
    exploration->result = RESULT_CUT;
    exploration->cut = CUT_MEMORY;
  }
  graph_free(&graph);
  alphabet_free(&automaton.maker.configurations);
  vd__text_free(&automaton.maker.words);
  mishap_free(&automaton.maker.mishap);
}
