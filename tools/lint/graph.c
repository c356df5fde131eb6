/* Works out which states of a spec lead to which. */
#include "tools/lint/graph.h"

static void add_transition(void *context, const struct statement *statement) {
  bool *row = context;
  if (statement->kind == STATEMENT_TRANSITION)
    row[statement->state->index] = true;
}

static void add_transitions(struct linter *linter, struct graph *graph) {
  const struct automaton *automaton = linter->automaton;
  bool *common = lint_allocate(linter, graph->count);
  for (size_t i = 0; i < automaton->handlers.count; i++) {
    const struct handler *handler = automaton->handlers.items[i];
    visit_statements(handler->routine.body, add_transition,
                     handler->state ? graph->leads + handler->state->index * graph->count : common);
  }
  for (size_t i = 0; i < graph->count; i++) {
    const struct state *state = &automaton->states.items[i];
    bool *row = graph->leads + i * graph->count;
    if (state->is_final) /* It is left before any handler can run. */
      continue;
    if (state->otherwise.handler)
      visit_statements(state->otherwise.handler->routine.body, add_transition, row);
    for (size_t j = 0; j < graph->count; j++)
      row[j] |= common[j];
  }
}

static void flood(const struct graph *graph, size_t state, bool is_forwards, bool *marks) {
  if (marks[state])
    return;
  marks[state] = true;
  for (size_t other = 0; other < graph->count; other++)
    if (graph->leads[is_forwards ? state * graph->count + other : other * graph->count + state])
      flood(graph, other, is_forwards, marks);
}

void mark_origins(const struct graph *graph, size_t state, bool *marks) {
  flood(graph, state, false, marks);
}

const struct graph *build_graph(struct linter *linter) {
  const size_t count = linter->automaton->states.count;
  struct graph *graph = LINT_NEW(linter, struct graph, count, lint_allocate(linter, count * count),
                                 lint_allocate(linter, count), lint_allocate(linter, count));
  add_transitions(linter, graph);
  flood(graph, 0, true, graph->is_reached);
  for (size_t i = 0; i < count; i++)
    if (linter->automaton->states.items[i].is_final)
      mark_origins(graph, i, graph->can_end);
  return graph;
}
