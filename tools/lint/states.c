/* Warns of a state that nothing leads to, and of an obligation that cannot be met or timed. */
#include "tools/lint/linter.h"

struct graph {
  size_t count;
  bool *leads; /* a row for each state, and a last one for the handlers that apply in all */
  bool *row;   /* of the handler being visited */
};

static void add_transition(void *context, const struct statement *statement) {
  const struct graph *graph = context;
  if (statement->kind == STATEMENT_TRANSITION)
    graph->row[statement->state->index] = true;
}

static void add_handler(struct graph *graph, const struct handler *handler, size_t row) {
  graph->row = graph->leads + row * graph->count;
  visit_statements(handler->routine.body, add_transition, graph);
}

static struct graph build_graph(struct linter *linter) {
  const struct automaton *automaton = linter->automaton;
  const size_t count = automaton->states.count;
  struct graph graph = {.count = count, .leads = lint_allocate(linter, (count + 1) * count)};
  for (size_t i = 0; i < automaton->handlers.count; i++) {
    const struct handler *handler = automaton->handlers.items[i];
    add_handler(&graph, handler, handler->state ? handler->state->index : count);
  }
  for (size_t i = 0; i < count; i++)
    if (automaton->states.items[i].otherwise.handler)
      add_handler(&graph, automaton->states.items[i].otherwise.handler, i);
  return graph;
}

static bool leads(const struct graph *graph, size_t from, size_t to) {
  return graph->leads[from * graph->count + to] || graph->leads[graph->count * graph->count + to];
}

/* Marks the state, and all that it leads to, or all that lead to it. */
static void flood(const struct graph *graph, size_t state, bool is_forwards, bool *marks) {
  if (marks[state])
    return;
  marks[state] = true;
  for (size_t other = 0; other < graph->count; other++)
    if (is_forwards ? leads(graph, state, other) : leads(graph, other, state))
      flood(graph, other, is_forwards, marks);
}

static void check_clock(struct linter *linter) {
  if (!linter->spec->is_for_logs || linter->unit->clock != CLOCK_KIND_NONE)
    return;
  for (size_t i = 0; i < linter->automaton->obligations.count; i++) {
    const struct span deadline = linter->automaton->obligations.items[i]->deadline_span;
    if (deadline.source)
      warn(linter, "clock", deadline, "this deadline can never pass: no event has a `time` field");
  }
}

void check_states(struct linter *linter) {
  const struct state *states = linter->automaton->states.items;
  const struct graph graph = build_graph(linter);
  bool *is_reached = lint_allocate(linter, graph.count);
  bool *can_rest = lint_allocate(linter, graph.count);
  flood(&graph, 0, true, is_reached);
  for (size_t i = 0; i < graph.count; i++)
    if (!states[i].obligation)
      flood(&graph, i, false, can_rest);
  for (size_t i = 0; i < graph.count; i++) {
    if (!is_reached[i])
      warn(linter, "unreachable", states[i].span, "nothing leads from `%s` to the state `%s`",
           states[0].name, states[i].name);
    else if (!can_rest[i])
      warn(linter, "stuck", states[i].span,
           "`%s` is pending and leads to no state that is not, so it always ends in a violation",
           states[i].name);
  }
  check_clock(linter);
}
